"""Cross-validation of the runs on screen."""

import pandas as pd
import streamlit as st

from recsys_core.evaluation import MEASURES, USUAL_FOLDS, Run, cross_validated
from recsys_core.exports import csv_bytes
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.screens.compare.tune import MOST_FOLDS
from recsys_core.ui.widgets.job_button import job_button
from recsys_core.ui.widgets.text import lead
from recsys_core.workspace import cross_validate_runs


def show_folds(visit: Visit, runs: dict[str, Run]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        folds = visit.view.slider("folds", "Folds", 2, MOST_FOLDS, USUAL_FOLDS, width=200)
        tables = {
            name: run.derived(cross_validated, folds)
            for name, run in runs.items()
            if run.has_derived(cross_validated, folds)
        }
        if left := [name for name in runs if name not in tables]:
            label = "Cross-validate " + (
                "this run" if len(runs) == 1 else f"{len(left)} of these runs" if tables else "these runs"
            )
            if job_button(label, "cross_validate", disabled=bool(visit.job)):
                cross_validate_runs(visit.workspace, left, folds)
                st.rerun()
    lead(
        f"The rows are dealt at random into {folds} folds. Each run's settings are trained {folds} times, and tested "
        "each time on the fold that was left out. This tests filling in blanks, not the future."
    )
    if not tables:
        return
    summary = {
        name: {
            MEASURES[key].label: f"{MEASURES[key].show(column.mean())} ± {MEASURES[key].show(column.std())}"
            for key, column in table.items()
        }
        for name, table in tables.items()
    }
    order = [one.label for one in sorted(MEASURES.values(), key=lambda one: not one.lower_is_better)]
    shown = pd.DataFrame(summary).reindex(order).dropna(how="all").fillna("–")
    st.dataframe(shown.rename_axis("Mean ± standard deviation"), height="content")
    every = pd.concat(tables, names=["run"]).round(6).reset_index()
    st.download_button(
        "Every fold as CSV", csv_bytes(every), "folds.csv", "text/csv", icon=":material/download:", on_click="ignore"
    )
