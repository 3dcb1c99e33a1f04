"""What the lists are for: things that are new to each person, or anything that they will take."""

from dataclasses import replace

import streamlit as st

from recsys_core.data import Dataset, SplitPlan
from recsys_core.evaluation import MANY_REPEATS, Goal, Run
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.mirror import mirror
from recsys_core.workspace import tasks


def has_two_goals(data: Dataset, plan: SplitPlan, goal: Goal) -> bool:
    """A random split keeps the repeats of a pair together, so it cannot test them."""
    return goal.repeats or (plan.declared.by_time and data.repeat_share >= MANY_REPEATS)


def goal_labels(data: Dataset) -> dict[bool, str]:
    return {False: "New to them", True: f"Anything they will {data.words.act}"}


def repeats_sentence(data: Dataset) -> str:
    words = data.words
    return (
        f"Lately, {data.repeat_share:.0%} of what returning {words.users} {words.acted} was something they had before."
    )


def show_goal(visit: Visit, run: Run) -> None:
    """Changing it trains the selected run's method again."""
    data, goal, workspace = visit.project.data, run.trial.goal, visit.workspace
    if not has_two_goals(data, run.trial.split.plan, goal):
        return

    def change(repeats: bool) -> None:
        tasks.train_for(workspace, replace(goal, repeats=repeats))

    labels = goal_labels(data)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Lists of",
            list(labels),
            format_func=labels.__getitem__,
            required=True,
            **mirror("goal", goal.repeats, change),
            disabled=bool(visit.job),
            label_visibility="collapsed",
        )
        st.caption(repeats_sentence(data))
