"""Several runs of one split, side by side."""

from itertools import cycle

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.evaluation import (
    LIST_LENGTH,
    MEASURES,
    Run,
    Submission,
    differing_settings,
    leaderboard,
    sought,
    winner_sentence,
)
from recsys_core.explain import example_user, hidden_items, list_of
from recsys_core.figures import DISTINCT, interval_bars, overlaid_curves
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.text import lead
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import free_name


def _any(runs: dict[str, Run]) -> Run:
    return next(iter(runs.values()))


def show_leaderboard(runs: dict[str, Run], submissions: dict[str, Submission], view: View) -> None:
    entries: dict[str, Run | Submission] = {**runs, **{free_name(name, runs): one for name, one in submissions.items()}}
    trial, held_out = _any(runs).trial, not _any(runs).trial.split.too_small
    offered = {
        name: MEASURES[name].label
        for name in dict.fromkeys(["ndcg", *MEASURES])
        if MEASURES[name].per_user and any(name in run.result.summary for run in entries.values())
    }
    if not offered:
        st.info(
            "No test row of this split concerns a user and an item that were in training, so nothing can be ranked."
        )
        return
    finding = st.container()
    measure = view.choice("by", "Order by", offered, st.pills)
    table = leaderboard(entries, measure)
    with finding:
        lead(winner_sentence(entries, measure))
    intervals = {
        name: one
        for name in table["Run"]
        if (one := entries[name].result.interval(measure)) and np.isfinite(one.estimate)
    }
    yardsticks, rival = {name for name, run in runs.items() if run.algorithm.is_yardstick}, trial.yardstick(measure)
    missing = rival and all(run.algorithm != rival.algorithm for run in runs.values())
    if rival and missing and (interval := rival.result.interval(measure)):
        title = free_name(rival.title, intervals)
        intervals, yardsticks = intervals | {title: interval}, yardsticks | {title}
    chart(interval_bars(intervals, measure, yardsticks), "Each run's result with its 95% interval")
    config = {one.label: st.column_config.TextColumn(help=one.defined(held_out)) for one in MEASURES.values()}
    config["Run"] = st.column_config.TextColumn(width=220)
    config["Seconds"] = st.column_config.NumberColumn(format="%.2f")
    st.dataframe(table, hide_index=True, column_config=config, height="content")
    rows = "test" if held_out else "training"
    st.caption(f"On the {rows} rows, with lists of {LIST_LENGTH}. ± is the 95% interval from resampling users.")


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
        + (" AUC is taken on a sample of users." if trial.rehearsal.watched[1].sampled else "")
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
    hidden, columns = hidden_items(_any(runs).trial, user), {}
    for name, run in runs.items():
        listed = list_of(run, user, LIST_LENGTH)
        columns[name] = pd.Series(
            np.where(listed.index.isin(hidden), "✓ ", "") + listed["name"].to_numpy(object), listed["rank"]
        )
    config = {name: st.column_config.TextColumn(width=210) for name in columns}
    st.dataframe(pd.DataFrame(columns).rename_axis("#"), height="content", column_config=config, placeholder="")
    if not split.too_small:
        st.caption(f"✓ marks {sought(_any(runs).trial)}, unknown to the models.")
