"""Buttons for the files that are made of a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from recsys_core.errors import DataError
from recsys_core.evaluation import Recipe, Run
from recsys_core.exports import changed_in_csv, csv_bytes, excel_bytes, sizes
from recsys_core.limits import Cost, app_limits
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.download import QUICK, download_button
from recsys_core.ui.widgets.text import aside
from recsys_core.workspace import Project

FORMATS: dict[sizes.Format, str] = {"xlsx": "Excel", "csv": "CSV"}


def offer_table(
    visit: Visit, run: Run, form: sizes.Format, stem: str, table_of: Callable[[Run], pd.DataFrame], size: sizes.Size
) -> None:
    refusal, make = size.refusal(form, app_limits()), partial(_spreadsheet, stem, form, table_of)
    offer(visit, run, f"{stem}.{form}", f"{stem}.{form}", make, size.cost(form), disabled=bool(refusal))
    if refusal and size.refusal("csv", app_limits()):
        st.warning(f"{refusal} Ask for less, or use the Python script on your own computer.")
    elif refusal:
        st.caption(f":material/info: {refusal} Take the CSV instead.")


def offer(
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


def show_csv_changes(run: Run, form: sizes.Format) -> None:
    if form == "csv" and (changed := run.derived(_changed_ids)):
        others = f", and {len(changed) - 1:,} more likewise," if len(changed) > 1 else ""
        aside(
            f"In a CSV file the id “{changed[0][:40]}” is written “'{changed[0][:40]}”{others} so that no spreadsheet "
            "runs it as a formula. The Excel file keeps every id as it is."
        )


def _changed_ids(run: Run) -> list[str]:
    return [*changed_in_csv(run.model.users.ids), *changed_in_csv(run.model.items.ids)]


def _spreadsheet(
    stem: str, form: sizes.Format, table_of: Callable[[Run], pd.DataFrame], project: Project, name: str
) -> bytes:
    table = table_of(project.runs[name])
    return csv_bytes(table) if form == "csv" else excel_bytes({stem.replace("_", " ").capitalize(): table})
