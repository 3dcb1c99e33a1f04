"""The files that can be made of a run."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from recsys_core.evaluation import Recipe, Run
from recsys_core.explain import baskets_of, can_be_grouped
from recsys_core.exports import (
    ControlGroup,
    ListOptions,
    SavedRun,
    factor_table,
    measure_table,
    related_lists,
    report_bytes,
    script_text,
    settings_bytes,
    sizes,
    together_table,
    top_lists,
)
from recsys_core.limits import Cost
from recsys_core.models import FactorModel
from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.goal import show_goal
from recsys_core.ui.widgets.groups import offer_groups
from recsys_core.ui.widgets.lists import list_filters
from recsys_core.ui.widgets.never import never_recommend, show_fee_suggestion, show_rules
from recsys_core.ui.widgets.offer import FORMATS, offer, offer_table, show_csv_changes
from recsys_core.ui.widgets.save_project import save_project_button
from recsys_core.workspace import Project, origin_of

_LONGEST_LIST = 100
_REFITTED = (
    "For these lists the model is trained again on all the rows, with none hidden for testing, so they can differ "
    "from those on other pages."
)
_CONTROL_PERCENTS = {0: "None", 10: "10%", 20: "20%", 50: "50%"}
_LAST_CONTROL_SEED = 9999


def show_report(visit: Visit, run: Run) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            st.markdown("**A report to pass on**")
            st.caption(
                "Whether to personalise, on what evidence and for whom, in plain words, with the charts behind it. "
                "One file that opens in any browser, offline too, and prints."
            )
        offer(visit, run, "Report", "report.html", _report, type="primary")


def choose_format(visit: Visit) -> sizes.Format:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Tables download as", width="content")
        return visit.view.choice("format", "Format", FORMATS, label_visibility="collapsed")


def show_lists(visit: Visit, run: Run, form: sizes.Format) -> None:
    words = run.words
    show_csv_changes(run, form)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Lists to use", anchor=False)
        with st.container(horizontal=True, width="content"):  # on a phone they move to the next line together
            never_recommend(visit, run)
            with st.popover("List options", icon=":material/filter_list:"):
                options = _list_options(visit, run)
    show_goal(visit, run)
    show_fee_suggestion(visit, run)
    show_rules(run)
    if run.verdict.lists.outcome == "worse":
        st.warning(
            f"In the test, this run's lists did worse than {run.verdict.lists.against}. Compare finds a better one."
        )
    narrowed = " Only the chosen categories are offered." if options.categories else ""
    grid = st.grid(2, min_column_width=280)
    with grid.card(f"The top {options.length} for every {words.user}"):
        _show_top_lists(visit, run, form, options, narrowed)
    with grid.card(f"Related {words.items} for every {words.item}"):
        _describe(f"Up to {options.length} each, for a shelf of “you may also like”.{narrowed}")
        size = sizes.related_lists_size(run, options)
        offer_table(visit, run, form, "related_items", partial(_related_lists, options), size)
    if (baskets := run.trial.derived(baskets_of)) is not None:
        with grid.card(f"In the same orders, for every {words.item}"):
            _describe(f"Up to {options.length} each, with orders, share and lift. Coincidences are left out.{narrowed}")
            size = sizes.together_size(run, baskets, options.length)
            offer_table(visit, run, form, "bought_together", partial(_together, options), size)
    if can_be_grouped(run.trial.split.data):
        with grid.card(f"The group of every {words.user}"):
            _describe("The groups by taste that the Taste map describes.")
            offer_groups(visit, run, form)
    if not run.trial.split.too_small:
        st.caption(_REFITTED)


def _list_options(visit: Visit, run: Run) -> ListOptions:
    view, goal = visit.view, run.trial.goal
    length = view.slider("per_list", "Length", 1, _LONGEST_LIST, 10)
    categories, repeats = list_filters(view, run.model.items)
    why = f"Send these {run.words.users} nothing, and compare afterwards: only that shows what the lists add."
    percent, seed = view.choice("control", "Control group", _CONTROL_PERCENTS, help=why), 0
    if percent:
        tie = view.tie("control_seed", 0, int, lambda seed: 0 <= seed <= _LAST_CONTROL_SEED)
        seed = st.number_input("Seed of the control group", 0, _LAST_CONTROL_SEED, **tie)
        view.carry("control_seed", str(seed))
    control = ControlGroup(percent / 100, seed)
    return ListOptions(length, tuple(categories), repeats or goal.repeats, goal.rules, goal.liked, control)


def _show_top_lists(visit: Visit, run: Run, form: sizes.Format, options: ListOptions, narrowed: str) -> None:
    owned = "What they already have may come again." if options.repeats else "Nobody is offered what they already have."
    share = options.control.share
    control = f" About {share:.0%} are marked “control”: send them nothing." if share else ""
    _describe(f"With ids, names and a reason for each. {owned}{narrowed}{control}")
    row_per_user = visit.view.toggle("row_per_user", f"One row per {run.words.user}, for a mail tool")
    options = replace(options, row_per_user=row_per_user)
    offer_table(visit, run, form, "recommendations", partial(_top_lists, options), sizes.top_lists_size(run, options))


def show_numbers(visit: Visit, run: Run, form: sizes.Format) -> None:
    st.subheader("The numbers", anchor=False)
    grid = st.grid(3, min_column_width=220)
    with grid.card("Measures"):
        _describe("Every figure of the test, beside its yardstick.")
        offer_table(visit, run, form, "measures", measure_table, sizes.Size(10, 7, 200, Cost(0, 0)))
    if isinstance(run.model, FactorModel):
        for side, noun in (("user", run.words.user), ("item", run.words.item)):
            with grid.card(f"{noun.title()} factors"):
                _describe(f"The numbers that describe each {noun}, learnt from all the rows.")
                offer_table(visit, run, form, f"{side}_factors", partial(_factors, side), sizes.factors_size(run, side))
    link_to("matrix", "The predicted matrix downloads from its own page")


def show_recipe(visit: Visit, run: Run) -> None:
    _describe("The settings file brings this run back here. The script repeats it in Python. Neither holds your rows.")
    with st.container(horizontal=True):
        offer(visit, run, "Settings file", "tastemap_settings.json", _settings)
        offer(visit, run, "Python script", "tastemap_run.py", _script)


def show_project(visit: Visit) -> None:
    held = "every run" if visit.project.sample else "your upload, its item names, how it was read and every run"
    _describe(f"One file with {held}. Drop it on the Data page, here or on any other Tastemap, to carry on.")
    save_project_button(visit.workspace, visit.project)


def _describe(text: str) -> None:
    """It takes a card's spare height, so that the buttons of neighbouring cards line up."""
    st.container(height="stretch").caption(text)


def _top_lists(options: ListOptions, run: Run) -> pd.DataFrame:
    return top_lists(run.derived(Run.refit), options)


def _related_lists(options: ListOptions, run: Run) -> pd.DataFrame:
    return related_lists(run.derived(Run.refit), options)


def _together(options: ListOptions, run: Run) -> pd.DataFrame:
    baskets = run.trial.derived(baskets_of)
    assert baskets is not None
    return together_table(run.trial.split.data, baskets, options)


def _factors(side: str, run: Run) -> pd.DataFrame:
    model = run.derived(Run.refit)
    assert isinstance(model, FactorModel)
    return factor_table(model, side)


def _report(project: Project, name: str) -> bytes:
    return report_bytes(project.runs[name], _saved(project, name), project.data.receipt)


def _settings(project: Project, name: str) -> bytes:
    return settings_bytes(_saved(project, name))


def _script(project: Project, name: str) -> bytes:
    return script_text(_saved(project, name)).encode()


def _saved(project: Project, name: str) -> SavedRun:
    return SavedRun(name, origin_of(project), Recipe.of(project.runs[name]))
