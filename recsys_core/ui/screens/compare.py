"""Several runs of one split, side by side."""

from itertools import cycle

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.algorithms import ALGORITHMS
from recsys_core.evaluation import BASELINE, BESTSELLERS, LIST_LENGTH, MEASURES, Run, differing_settings, leaderboard
from recsys_core.explain import example_user, hidden_items, top_list
from recsys_core.figures import DISTINCT, interval_bars, overlaid_curves
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.text import lead
from recsys_core.ui.widgets.view import View


def _any(runs: dict[str, Run]) -> Run:
    return next(iter(runs.values()))


def has_every_algorithm(runs: dict[str, Run]) -> bool:
    suitable = {name for name, algorithm in ALGORITHMS.items() if algorithm.accepts(_any(runs).trial.train.kind)}
    return suitable <= {run.algorithm.name for run in runs.values()}


def show_leaderboard(runs: dict[str, Run], view: View) -> None:
    trial = _any(runs).trial
    offered = {name: MEASURES[name].label for run in runs.values() for name in run.intervals}
    if not offered:
        st.info(
            "No hidden row of this split concerns a user and an item that were in training, so nothing can be ranked."
        )
        return
    finding = st.container()
    measure = view.choice("by", "Order by", offered, st.pills)
    table = leaderboard(runs, measure)
    intervals = {name: runs[name].intervals[measure] for name in table["Run"] if measure in runs[name].intervals}
    yardsticks = {name for name, run in runs.items() if run.algorithm.is_yardstick}
    title, result = (BASELINE, trial.baseline) if measure == "rmse" else (BESTSELLERS, trial.bestsellers)
    best = next(iter(intervals))
    level = [
        name for name, one in intervals.items() if one.low <= intervals[best].high and one.high >= intervals[best].low
    ]
    with finding:
        close = f" The intervals of {len(level) - 1} more overlap with its own." if len(level) > 1 else ""
        lead(trial.split.describe() if trial.split.too_small else f"{best} has the best {offered[measure]}.{close}")
    if result and title not in intervals:
        intervals, yardsticks = intervals | {title: result.intervals[measure]}, yardsticks | {title}
    chart(interval_bars(intervals, measure, yardsticks), "Each run's result with its 95% interval")
    config = {label: st.column_config.TextColumn(help=MEASURES[name].definition) for name, label in offered.items()}
    config["Run"] = st.column_config.TextColumn(width=200)
    st.dataframe(table, hide_index=True, column_config=config, height="content")
    st.caption(f"On the test rows, with lists of {LIST_LENGTH}. ± is the 95% interval from resampling users.")


def show_curves(runs: dict[str, Run]) -> None:
    trial, colours = _any(runs).trial, dict(zip(runs, cycle(DISTINCT), strict=False))
    curves = {name: run.curve for name, run in runs.items() if run.curve and not trial.split.too_small}
    if not curves:
        st.info("None of these runs has a held-out curve: that takes a method with epochs, and enough data to split.")
        return
    grid = st.grid(2, min_column_width=380)
    for measure in ("auc", "rmse"):
        if drawn := {
            name: curve for name, curve in curves.items() if np.isfinite(getattr(curve[-1].validation, measure))
        }:
            with grid.card(f"{MEASURES[measure].label} by epoch", help=MEASURES[measure].definition):
                chart(overlaid_curves(drawn, measure, trial.watched_yardsticks, colours), "Held-out curves of the runs")
    st.caption(
        "Methods that are worked out in one step have no curve."
        + " AUC is taken on a sample of users." * trial.watched[1].sampled
    )


def show_settings(runs: dict[str, Run]) -> None:
    table = differing_settings(runs)
    if table.empty:
        st.info("Train a second run to see what sets the two apart.")
    else:
        st.dataframe(table.T.rename_axis("Run"), height="content")


def show_lists(runs: dict[str, Run], view: View) -> None:
    split, words = _any(runs).trial.split, _any(runs).words
    typical = example_user(_any(runs))
    user = view.pick("user", words.user.title(), split.train.users, split.train.user_counts, typical, width=260)
    assert user is not None
    hidden, columns = hidden_items(split, user), {}
    for name, run in runs.items():
        listed = top_list(run.model, user, LIST_LENGTH)
        columns[name] = pd.Series(
            np.where(listed.index.isin(hidden), "✓ ", "") + listed["name"].to_numpy(object), listed["rank"]
        )
    config = {name: st.column_config.TextColumn(width=210) for name in columns}
    st.dataframe(pd.DataFrame(columns).rename_axis("#"), height="content", column_config=config, placeholder="")
    st.caption("✓ marks what they really chose and the models were not told.")
