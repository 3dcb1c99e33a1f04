"""The shape of a data set."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from recsys_core.data import Dataset, Words
from recsys_core.figures import style
from recsys_core.figures.style import figure, line

_HEIGHT = 220
_MOST_BARS = 21
_TAIL_POINTS = 200
_HEAD_SHARE = 0.1
_BINS: dict[str, Any] = {"type": "category", "tickangle": 0, "nticks": 4}


def value_histogram(data: Dataset) -> go.Figure:
    if data.kind == "clicks":
        return _bars(*_doubling_bins(data.value), "Count", "Pairs", style.TRAINING, **_BINS)
    values, counts = np.unique(data.value, return_counts=True)
    if len(values) > _MOST_BARS:
        counts, edges = np.histogram(values, _MOST_BARS - 1, weights=counts)
        values = (edges[1:] + edges[:-1]) / 2
    ticks = {"tickvals": values} if len(values) <= 6 else {}
    return _bars(values, counts, "Rating", "Ratings", style.TRAINING, **ticks)


def activity_histogram(data: Dataset, words: Words) -> go.Figure:
    bins = _doubling_bins(data.user_counts)
    return _bars(*bins, words.items.title(), words.users.title(), style.PERSON, **_BINS)


def long_tail(data: Dataset, words: Words) -> go.Figure:
    order = np.argsort(-data.item_counts, kind="stable")
    # Closer together at the head, where the curve is steep.
    ranks = np.unique(np.geomspace(1, len(order), _TAIL_POINTS).round().astype(int))
    items = order[ranks - 1]
    trace = line(ranks, data.item_counts[items], "", style.MODEL, fill="tozeroy")
    trace |= {"text": style.literals(data.items.labels[items], 50), "hovertemplate": "%{text}: %{y:,}<extra></extra>"}
    return figure([trace], f"{words.items.title()}, best known first", words.users.title(), _HEIGHT, hovermode="x")


def long_tail_sentence(data: Dataset, words: Words) -> str:
    head = max(1, round(len(data.items) * _HEAD_SHARE))
    share = np.sort(data.item_counts)[-head:].sum() / len(data)
    best_known = f"best-known {words.item} has" if head == 1 else f"{head:,} best-known {words.items} have"
    return f"The {best_known} {share:.0%} of the {words.rows}."


def _doubling_bins(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """1, 2, 3–4, 5–8 and so on, since a few counts are far larger than the rest."""
    counts = np.bincount(np.ceil(np.log2(np.maximum(values, 1))).astype(int))
    first, whole = int(np.flatnonzero(counts)[0]), not (values % 1).any()
    labels = []
    for power in range(first, len(counts)):
        low, high = 2**power // 2 + whole, 2**power
        labels.append(f"{high:,}" if low == high else f"{low:,}–{high:,}")
    return labels, counts[first:]


def _bars(x: Any, y: np.ndarray, x_title: str, y_title: str, colour: str, **axis: Any) -> go.Figure:
    trace = {"type": "bar", "x": x, "y": y, "marker": {"color": colour}, "hovertemplate": "%{x}: %{y:,}<extra></extra>"}
    return figure([trace], x_title, y_title, _HEIGHT, xaxis=axis, bargap=0.12)
