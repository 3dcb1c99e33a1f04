"""The files that can be made of a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from recsys_core.errors import DataError
from recsys_core.evaluation import Recipe, Run
from recsys_core.exports import (
    ListOptions,
    SavedRun,
    csv_bytes,
    excel_bytes,
    factor_table,
    measure_table,
    related_lists,
    report_bytes,
    script_text,
    settings_bytes,
    sizes,
    top_lists,
)
from recsys_core.limits import Cost, app_limits
from recsys_core.models import FactorModel
from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.download import QUICK, download_button
from recsys_core.ui.widgets.goal import show_goal
from recsys_core.ui.widgets.lists import list_filters
from recsys_core.ui.widgets.save_project import save_project_button
from recsys_core.workspace import Project, origin_of

_LONGEST_LIST = 100
_REFITTED = (
    "For these lists the model is trained again on all the rows, with none hidden for testing, so they can differ "
    "from those on other pages."
)
_FORMATS: dict[sizes.Format, str] = {"xlsx": "Excel", "csv": "CSV"}


def show_report(visit: Visit, run: Run) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            st.markdown("**A report to pass on**")
            st.caption(
                f"The verdict, the charts, three example {run.words.users} and the data's receipt, in one file "
                "that opens in any browser, offline too."
            )
        _offer(visit, run, "Report", "report.html", _report, type="primary")


def choose_format(visit: Visit) -> sizes.Format:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Tables download as", width="content")
        return visit.view.choice("format", "Format", _FORMATS, label_visibility="collapsed")


def show_lists(visit: Visit, run: Run, form: sizes.Format) -> None:
    view, words = visit.view, run.words
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Lists to use", anchor=False)
        with st.popover("List options", icon=":material/filter_list:"):
            length = view.slider("per_list", "Length", 1, _LONGEST_LIST, 10)
            categories, repeats = list_filters(view, run.model.items)
    show_goal(visit, run)
    repeats = repeats or run.trial.goal.repeats
    options = ListOptions(length, tuple(categories), repeats, run.trial.goal.rules)
    narrowed = " Only the chosen categories are offered." if categories else ""
    if run.verdict.lists.outcome == "worse":
        st.warning(
            f"In the test, this run's lists did worse than {run.verdict.lists.against}. Compare finds a better one."
        )
    grid = st.grid(2, min_column_width=280)
    with grid.card(f"The top {length} for every {words.user}"):
        owned = "What they already have may come again." if repeats else "Nobody is offered what they already have."
        _describe(f"With ids, names and a reason for each. {owned}{narrowed}")
        _offer_table(
            visit, run, form, "recommendations", partial(_top_lists, options), sizes.top_lists_size(run, options)
        )
    with grid.card(f"Related {words.items} for every {words.item}"):
        _describe(f"Up to {length} each, for a shelf of “you may also like”.{narrowed}")
        size = sizes.related_lists_size(run, options)
        _offer_table(visit, run, form, "related_items", partial(_related_lists, options), size)
    caption = "A reason is supporting evidence; Rankings shows how a score is worked out."
    st.caption(caption if run.trial.split.too_small else f"{_REFITTED} {caption}")


def show_numbers(visit: Visit, run: Run, form: sizes.Format) -> None:
    st.subheader("The numbers", anchor=False)
    grid = st.grid(3, min_column_width=220)
    with grid.card("Measures"):
        _describe("Every figure of the test, beside its yardstick.")
        _offer_table(visit, run, form, "measures", measure_table, sizes.Size(10, 7, 200, Cost(0, 0)))
    if isinstance(run.model, FactorModel):
        for side, noun in (("user", run.words.user), ("item", run.words.item)):
            with grid.card(f"{noun.title()} factors"):
                _describe(f"The numbers that describe each {noun}, learnt from all the rows.")
                _offer_table(
                    visit, run, form, f"{side}_factors", partial(_factors, side), sizes.factors_size(run, side)
                )
    link_to("matrix", "The predicted matrix downloads from its own page")


def show_recipe(visit: Visit, run: Run) -> None:
    _describe("The settings file brings this run back here. The script repeats it in Python. Neither holds your rows.")
    with st.container(horizontal=True):
        _offer(visit, run, "Settings file", "tastemap_settings.json", _settings)
        _offer(visit, run, "Python script", "tastemap_run.py", _script)


def show_project(visit: Visit) -> None:
    held = "every run" if visit.project.sample else "your upload, its item names, how it was read and every run"
    _describe(f"One file with {held}. Drop it on the Data page, here or on any other Tastemap, to carry on.")
    save_project_button(visit.workspace, visit.project)


def _describe(text: str) -> None:
    """It takes a card's spare height, so that the buttons of neighbouring cards line up."""
    st.container(height="stretch").caption(text)


def _offer_table(
    visit: Visit, run: Run, form: sizes.Format, stem: str, table_of: Callable[[Run], pd.DataFrame], size: sizes.Size
) -> None:
    refusal, make = size.refusal(form, app_limits()), partial(_spreadsheet, stem, form, table_of)
    _offer(visit, run, f"{stem}.{form}", f"{stem}.{form}", make, size.cost(form), disabled=bool(refusal))
    if refusal and size.refusal("csv", app_limits()):
        st.warning(f"{refusal} Ask for less, or use the Python script on your own computer.")
    elif refusal:
        st.caption(f":material/info: {refusal} Take the CSV instead.")


def _offer(
    visit: Visit,
    run: Run,
    label: str,
    file_name: str,
    make: Callable[[Project, str], bytes],
    cost: Cost = QUICK,
    **more: Any,
) -> None:
    recipe = Recipe.of(run)

    def make_for_run(project: Project) -> bytes:
        if (name := project.name_of(recipe)) is None:
            raise DataError("The run for this download was freed. Redo it from the Train page.")
        return make(project, name)

    download_button(visit.workspace, visit.project, label, file_name, make_for_run, cost, **more)


def _spreadsheet(
    stem: str, form: sizes.Format, table_of: Callable[[Run], pd.DataFrame], project: Project, name: str
) -> bytes:
    table = table_of(project.runs[name])
    return csv_bytes(table) if form == "csv" else excel_bytes({stem.replace("_", " ").capitalize(): table})


def _top_lists(options: ListOptions, run: Run) -> pd.DataFrame:
    return top_lists(run.derived(Run.refit), options)


def _related_lists(options: ListOptions, run: Run) -> pd.DataFrame:
    return related_lists(run.derived(Run.refit), options)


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
