"""Final figures, each beside its yardstick."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from recsys_core.evaluation import LONGEST_LIST, MEASURES, MODEL, Interval, ListQuality, Run
from recsys_core.figures import style
from recsys_core.figures.style import figure, line


def _pair(run: Run) -> list[tuple[ListQuality, str, str, str]]:
    """The run's lists, which it must have, and its yardstick's."""
    ours, yardstick = run.result.lists, run.trial.yardstick("ndcg")
    assert ours and yardstick and yardstick.result.lists
    return [(ours, MODEL, style.MODEL, "solid"), (yardstick.result.lists, yardstick.title, style.YARDSTICK, "dash")]


def roc_curve(run: Run) -> go.Figure:
    traces = [
        line(*lists.roc(), f"{name} (AUC {lists.mean('auc'):.3f})", colour, dash)
        for lists, name, colour, dash in _pair(run)
    ]
    traces.append(line([0, 1], [0, 1], "Guessing", style.YARDSTICK, "dot"))
    share = {"tickformat": ".0%", "range": [-0.01, 1.01]}
    return figure(traces, "Share of unchosen items let in", "Share of chosen items found", xaxis=share, yaxis=share)


def auc_spread(run: Run) -> go.Figure:
    pair = _pair(run)
    values = [lists.per_user("auc") for lists, *_ in pair]
    edges = np.linspace(np.nanmin(np.concatenate([*values, [0.9]])), 1, 26)
    middles, (own, other) = (edges[1:] + edges[:-1]) / 2, (np.histogram(one, edges)[0] for one in values)
    traces = [
        {"type": "bar", "x": middles, "y": own, "name": MODEL, "marker": {"color": style.MODEL}},
        line(middles, other, pair[1][1], style.YARDSTICK, line_shape="hvh"),
    ]
    return figure(traces, "AUC", run.words.users.title(), bargap=0.08, xaxis={"hoverformat": ".2f"})


def against_k(run: Run, measure: str) -> go.Figure:
    lengths = list(range(1, LONGEST_LIST + 1))
    traces = [
        line(lengths, [lists.mean(measure, k) for k in lengths], name, colour, dash)
        for lists, name, colour, dash in _pair(run)
    ]
    axis = {"tickformat": ".1~%", "rangemode": "tozero"}
    return figure(traces, "Length of the list (k)", MEASURES[measure].label, yaxis=axis, hovermode="x unified")


def predicted_against_actual(run: Run) -> go.Figure:
    """For each real rating, or band of ratings, the median prediction with the middle 80% around it."""
    ours, yardstick = run.result.errors, run.trial.yardstick("rmse")
    theirs = yardstick.result.errors if yardstick else None
    assert ours and theirs
    actual = pd.Series(ours.actual)
    group = actual if actual.nunique() <= 21 else pd.cut(actual, 10, labels=False)
    x = actual.groupby(group).mean().to_numpy()
    nudge = 0.012 * (x[-1] - x[0])
    traces = [line(x[[0, -1]], x[[0, -1]], "Perfect", style.YARDSTICK, "dot")]
    for errors, name, colour, shift in ((ours, MODEL, style.MODEL, -1), (theirs, "Baseline", style.YARDSTICK, 1)):
        low, middle, high = pd.Series(errors.predicted).groupby(group).quantile([0.1, 0.5, 0.9]).unstack().to_numpy().T
        spread = {"array": high - middle, "arrayminus": middle - low, "width": 0, "thickness": 2.5}
        marker = {"size": 9, "color": colour}
        traces.append(line(x + shift * nudge, middle, name, colour, mode="markers", marker=marker, error_y=spread))
    return figure(traces, "Real rating", "Predicted rating")


def activity_bars(table: pd.DataFrame, measure: str, x_title: str) -> go.Figure:
    show = MEASURES[measure].show
    traces = [
        {
            "type": "bar",
            "x": list(table.index),
            "y": table[name],
            "text": [show(value) for value in table[name]],
            "name": name,
            "marker": {"color": style.MODEL if name == MODEL else style.YARDSTICK},
            "hoverinfo": "skip",
        }
        for name in table
    ]
    return figure(traces, x_title, MEASURES[measure].label, xaxis={"type": "category"})


def interval_bars(intervals: Mapping[str, Interval], measure: str, yardsticks: set[str]) -> go.Figure:
    """One dot with its 95% interval for each run, in the given order from the top."""
    estimate, low, high = np.array(list(intervals.values())).T
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": estimate,
        "y": list(range(len(intervals))),
        "marker": {"size": 12, "color": [style.YARDSTICK if name in yardsticks else style.MODEL for name in intervals]},
        "error_x": {"array": high - estimate, "arrayminus": estimate - low, "color": style.YARDSTICK, "width": 3},
        "hovertemplate": "%{x:.3f}<extra></extra>",
    }
    better = "lower" if MEASURES[measure].lower_is_better else "higher"
    axis = style.named_axis(list(intervals), 34, range=[len(intervals) - 0.5, -0.5])
    title = f"{MEASURES[measure].label} ({better} is better)"
    return figure([trace], title, "", 80 + 30 * len(intervals), yaxis=axis, xaxis={"showgrid": True})
