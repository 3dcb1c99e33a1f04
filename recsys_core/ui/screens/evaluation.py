"""The measures of a run, each beside its yardstick."""

from functools import partial

import streamlit as st

from recsys_core.data import long_date
from recsys_core.errors import TrainingError
from recsys_core.evaluation import (
    LIST_LENGTH,
    MEASURES,
    PERIODS,
    Period,
    Run,
    beside_yardsticks,
    by_activity,
    by_period,
    deciding_measure,
    newcomers,
)
from recsys_core.figures import quality
from recsys_core.limits import Cost
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.curves import show_curve
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import tasks

_SCORES = ("rmse", "ndcg", "hit_rate", "auc", "coverage")
_UNASKED_SECONDS = 4


def _meaning(run: Run, measure: str) -> str:
    return MEASURES[measure].defined(held_out=not run.trial.split.too_small)


def show_scores(run: Run) -> None:
    summary, grid = run.result.summary, st.grid(4, min_column_width=140)
    for name in [name for name in _SCORES if name in summary][:4]:
        measure, yardstick = MEASURES[name], run.trial.yardstick(name)
        label = f"{measure.label} in the top {LIST_LENGTH}" if name in ("hit_rate", "ndcg") else measure.label
        grid.metric(
            f"{label} (training rows)" if run.trial.split.too_small else label,
            measure.show(summary[name]),
            f"{yardstick.title} {measure.show(yardstick.result.summary[name])}" if yardstick else None,
            delta_color="off",
            delta_arrow="off",
            help=_meaning(run, name),
        )


def show_sections(view: View, run: Run) -> None:
    sections = {"lists": "Top of the list", "auc": "AUC"} if run.result.lists else {}
    sections |= {"ratings": "Ratings"} if run.result.errors else {}
    section = view.choice("section", "Section", sections | {"all": "All measures"}, label_visibility="collapsed")
    if section == "all":
        st.table(beside_yardsticks(run), hide_index=True, border="horizontal")
        st.caption(f"Lists are {LIST_LENGTH} long. {run.trial.split.describe()}")
        return
    grid, users = st.grid(2, min_column_width=340, gap="medium"), run.words.users
    measure = {"lists": "ndcg", "auc": "auc", "ratings": "rmse"}[section]
    if section == "lists":
        for name in ("hit_rate", "precision", "recall"):
            with grid.card(f"{MEASURES[name].label} against k", help=_meaning(run, name)):
                chart(quality.against_k(run, name), f"{MEASURES[name].label} by list length")
    elif run.curve:
        with grid.card(f"{MEASURES[measure].label} by epoch", help=_meaning(run, measure)):
            show_curve(run, measure)
    if section == "auc":
        with grid.card(
            "ROC curve", help="Go down each ranking: how soon do their choices turn up? The area is the AUC."
        ):
            chart(quality.roc_curve(run), "ROC curves of the model and its yardstick")
        with grid.card(f"AUC from {run.words.user} to {run.words.user}"):
            chart(quality.auc_spread(run), f"How AUC is spread over {users}")
    elif section == "ratings":
        with grid.card("Predicted against actual"):
            chart(quality.predicted_against_actual(run), "Predictions for each real rating")
            st.caption("The dot is the median prediction, and the bar holds the middle 80%.")
    with grid.card(f"Light and heavy {users}", help=_meaning(run, measure)):
        activity = f"{run.words.items.title()} per {run.words.user} in training"
        chart(
            quality.activity_bars(by_activity(run, measure), measure, activity),
            f"{MEASURES[measure].label} by activity",
        )


def show_periods(visit: Visit, run: Run) -> None:
    if not run.trial.split.plan.start or visit.job:
        return
    seconds, size = run.algorithm.cost(run.trial.train)
    cost = Cost((PERIODS - 1) * seconds, size)
    st.subheader("Does it hold from one period to the next?", anchor=False)
    if not run.has_derived(by_period):
        if cost.seconds > _UNASKED_SECONDS and not st.button(f"Train it for the {PERIODS - 1} periods before"):
            st.caption(_newcomers(run, *newcomers(run.trial.split)))
            return
        try:
            with st.spinner("Training it for the periods before…"):
                tasks.wait_for(partial(run.derived, by_period), cost)
        except TrainingError as error:
            st.caption(str(error))
            return
    periods = run.derived(by_period)
    grid = st.grid(PERIODS, min_column_width=200)
    for period in periods:
        with grid.container(border=True, gap="xxsmall", height="stretch"):
            _show_period(run, period)
    if len(periods) > 1:
        st.caption(
            "The same settings, each time trained on all that came before. Settings that were chosen on the "
            "period before the last look a little better there than they are."
        )


def _show_period(run: Run, period: Period) -> None:
    measure = MEASURES[deciding_measure(run.algorithm, run.trial.train)]
    colour = {"better": "green", "worse": "orange"}.get(period.outcome, "gray")
    st.markdown(f"**From {long_date(period.start)}** :{colour}-badge[{period.outcome}]")
    rival = (
        f" against {measure.show(period.yardstick_score)} for {period.yardstick.lower()}" if period.yardstick else ""
    )
    st.markdown(f"{measure.label} **{measure.show(period.score)}**{rival}")
    st.caption(_newcomers(run, period.users, period.new_users))


def _newcomers(run: Run, users: int, new_users: int) -> str:
    return f"{new_users:,} of its {users:,} {run.words.users} were new, with no history to learn from."
