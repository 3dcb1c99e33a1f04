"""The main measures of a run, each with its yardstick."""

import streamlit as st

from recsys_core.evaluation import LIST_LENGTH, MEASURES, Run


def show_scores(run: Run) -> None:
    trial, summary = run.trial, run.result.summary
    grid = st.grid(4, min_column_width=140)
    for name in [name for name in ("rmse", "hit_rate", "ndcg", "auc", "coverage") if name in summary][:4]:
        measure = MEASURES[name]
        title, yardstick = ("Baseline", trial.baseline) if name == "rmse" else ("Bestsellers", trial.bestsellers)
        label = measure.label + f" in the top {LIST_LENGTH}" * (name in ("hit_rate", "ndcg"))
        grid.metric(
            label + " (training rows)" * trial.split.too_small,
            measure.show(summary[name]),
            f"{title} {measure.show(yardstick.summary[name])}" if yardstick else None,
            delta_color="off",
            delta_arrow="off",
            help=measure.definition,
        )
