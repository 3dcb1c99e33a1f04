"""The groups that users fall into by taste."""

import html
from functools import partial

import pandas as pd
import streamlit as st

from recsys_core.errors import TrainingError
from recsys_core.evaluation import Run
from recsys_core.explain import Group, firmness, grouping_cost, groups_of
from recsys_core.exports import group_table, sizes
from recsys_core.limits import app_limits
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.offer import offer_table
from recsys_core.workspace import tasks

_SHOWN_ITEMS = 4
_UNQUEUED_SECONDS = 1
_STYLE = """<style>
.group h4 { font-size: 1.1rem; margin: 0; padding: 0; overflow-wrap: anywhere; }
.group p { font-size: 0.875rem; margin: 0.1rem 0 0.4rem; }
.group table { width: 100%; font-size: 0.8rem; border-collapse: collapse; }
.group th { font-weight: 400; opacity: 0.7; text-align: left; }
.group td { overflow-wrap: anywhere; vertical-align: top; }
.group :is(td, th):not(:first-child) { text-align: right; white-space: nowrap; padding-left: 0.6rem; }
</style>"""


def found_groups(run: Run) -> list[Group]:
    """Empty where the data is too small for groups, or the server has no room to find them."""
    cost = grouping_cost(run.trial.split.data)
    if run.trial.has_derived(groups_of) or cost.seconds < _UNQUEUED_SECONDS:
        return run.trial.derived(groups_of)
    try:
        with st.spinner("Finding the groups…"):
            return tasks.wait_for(partial(run.trial.derived, groups_of), cost)
    except TrainingError as error:
        st.caption(str(error))
        return []


def show_groups(visit: Visit, run: Run) -> None:
    if not (groups := found_groups(run)):
        return
    words = run.words
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(f"{len(groups)} groups of {words.users}", anchor=False)

        offer_groups(visit, run, "csv" if sizes.groups_size(run).refusal("xlsx", app_limits()) else "xlsx")
    spend = " Spend is net of returns." if groups[0].spend is not None else ""
    st.caption(f"Found from all the {words.rows} of each {words.user}. {firmness(groups)}{spend}")
    st.html(_STYLE)
    grid = st.grid(3, min_column_width=260)
    for group in groups:
        with grid.container(border=True, height="stretch", gap="xsmall"):
            st.html(_card(group, run))
            if not group.holds:
                st.badge("Changes with the seed", color="orange")


def offer_groups(visit: Visit, run: Run, form: sizes.Format) -> None:
    offer_table(visit, run, form, "groups", _table, sizes.groups_size(run))


def _table(run: Run) -> pd.DataFrame:
    return group_table(run.trial.split.data, run.trial.derived(groups_of))


def _card(group: Group, run: Run) -> str:
    rows = "".join(
        f"<tr><td>{html.escape(label)}</td><td>{inside:.0%}</td><td>{outside:.0%}</td></tr>"
        for label, inside, outside in zip(
            run.model.items.labels[group.items[:_SHOWN_ITEMS]], group.inside, group.outside, strict=False
        )
    )
    verb = "Liked" if run.trial.train.liked_from is not None else run.words.acted.title()
    table = f"<table><tr><th>{verb} by</th><th>them</th><th>others</th></tr>{rows}</table>" if rows else ""
    return f'<div class="group"><h4>{html.escape(group.name)}</h4><p>{group.size_sentence(run.words)}</p>{table}</div>'
