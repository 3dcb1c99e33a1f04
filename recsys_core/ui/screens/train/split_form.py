"""The choice of what to test on, and of what the lists are for."""

from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from recsys_core.data import FEWEST_ROWS, METHODS, Dataset, SplitPlan, with_period
from recsys_core.evaluation import Goal
from recsys_core.ui.widgets.binding import Binding
from recsys_core.ui.widgets.goal import goal_labels, has_two_goals, repeats_sentence


def choose_ground(controls: Binding, data: Dataset, plan: SplitPlan, goal: Goal) -> tuple[SplitPlan, Goal]:
    """Starts from the given ones. Raises DataError for a number out of range."""
    if len(data) < FEWEST_ROWS and not plan.start and data.given_test is None:
        return plan, goal
    aim = st.container()
    with st.expander("What to test on"):
        methods = [name for name, one in METHODS.items() if one.suits(data) or name == plan.method]
        method = st.radio(
            "Test on",
            methods,
            format_func=lambda name: METHODS[name].label,
            label_visibility="collapsed",
            **controls.tie("split", plan.method),
        )
        st.caption(
            METHODS[method].summary
            + ("" if data.given_test is not None else " A ready-made test file goes on the Data page.")
        )
        start = plan if method == plan.method else with_period(data, replace(plan, method=method))
        with st.grid(2, min_column_width=140):
            values = {name: _field(controls, name, getattr(start, name)) for name in METHODS[method].fields}
            if data.scale:
                help = "A lower rating is neither a choice nor a find. Left empty, every rating counts."
                tie = controls.tie("hit_from", goal.liked)
                liked = st.number_input(
                    "A like is rated", value=None, step=0.5, format="%g", placeholder="anything", help=help, **tie
                )
                goal = replace(goal, liked=liked)
    plan = SplitPlan(method, **values)
    if not (plan.declared.by_time and has_two_goals(data, plan, goal)):
        return plan, replace(goal, repeats=False)
    labels, tie = goal_labels(data), controls.tie("repeats", goal.repeats)
    repeats = aim.segmented_control(
        "What lists may offer",
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        help=repeats_sentence(data),
        **tie,
    )
    return plan, replace(goal, repeats=bool(repeats))


def _field(controls: Binding, name: str, start: Any) -> Any:
    if name == "start":
        return st.date_input(
            "First day of the test",
            min_value=date.min,
            max_value=date.max,
            format="YYYY-MM-DD",
            **controls.tie(name, date.fromisoformat(start) if start else date.today()),
        )
    label, help = {
        "test": ("Test share", "For the final figures."),
        "validation": ("Validation share", "For the curves and for tuning."),
        "seed": ("Split seed", None),
        "days": ("Days", "The length of the test, and of the period before it on which choices are made."),
    }[name]
    value = st.number_input(
        label, step=0.05 if isinstance(start, float) else 1, help=help, **controls.tie(f"split_{name}", start)
    )
    return round(value, 6)
