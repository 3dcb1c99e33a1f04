"""The curves of the lessons on ranking: ROC, the smooth stand-in for a step, AUC in training, the prior, a search."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from scipy.special import expit, log_expit

from recsys_core.figures import style
from recsys_core.figures.lessons.slide import dots, slide
from recsys_core.figures.style import line


def roc_staircase(roc: tuple[np.ndarray, np.ndarray], auc: float, clicked: int, others: int, height: int) -> go.Figure:
    """Grid lines cut the square into one box for each pair."""
    area = {"fill": "tozeroy", "fillcolor": style.translucent(style.MODEL, 0.25), "hoverinfo": "skip"}
    traces = [
        line(*roc, f"Area {auc:.3g}", style.MODEL, **area),
        line([0, 1], [0, 1], "Guessing", style.YARDSTICK, "dot"),
    ]
    x_axis, y_axis = (
        {"tickvals": np.linspace(0, 1, count + 1), "ticktext": list(range(count + 1)), "range": [-0.02, 1.02]}
        | {"showgrid": True, "gridcolor": style.translucent(style.YARDSTICK, 0.5), "zeroline": False}
        for count in (others, clicked)
    )
    return slide(traces, "Unclicked albums passed", "Clicked albums found", height, xaxis=x_axis, yaxis=y_axis)


def smoothed_step(margin: float | None, height: int) -> go.Figure:
    reach = max(4, abs(margin or 0) + 0.5)
    x = np.linspace(-reach, reach, 81)
    traces = [
        line([-reach, 0, 0, reach], [0, 0, 1, 1], "Step", style.YARDSTICK),
        line(x, expit(x), "σ", style.DISTINCT[4]),
        line(x, log_expit(x), "ln σ", style.DISTINCT[6]),
    ]
    if margin is not None:
        traces.append(dots([margin] * 2, [expit(margin), log_expit(margin)], style.PERSON, 11))
    y_axis = {"range": [min(-2, (margin or 0) - 0.5), 1.2], "dtick": 1, "hoverformat": ".2f"}
    legend = {"orientation": "v", "x": 1, "xanchor": "right", "y": 0, "bgcolor": "rgba(0,0,0,0)"}
    return slide(traces, "Lead x of the clicked album", "", height, yaxis=y_axis, legend=legend)


def auc_climb(auc: Mapping[int, float], height: int) -> go.Figure:
    steps, values = list(auc), list(auc.values())
    last = max(steps[-1], 10)
    traces = [
        line([0, last], [0.5, 0.5], "Guessing", style.YARDSTICK, "dot"),
        line(steps, values, "Training AUC", style.TRAINING),
        dots(steps[-1:], values[-1:], style.TRAINING, 10),
    ]
    y_axis = {"range": [min(0.3, *values) - 0.05, 1.05], "dtick": 0.25, "hoverformat": ".2f"}
    return slide(traces, "Triples drawn", f"Training AUC {values[-1]:.2f}", height, yaxis=y_axis, showlegend=False)


def prior_bell(regularization: float, learnt: np.ndarray, height: int) -> go.Figure:
    """A Gaussian of variance 1/λ, scaled to a height of one, over the numbers that were learnt under it."""
    x = np.linspace(-1, 1, 81) * max(8, float(np.abs(learnt).max()))
    area = {"fill": "tozeroy", "fillcolor": style.translucent(style.YARDSTICK, 0.2), "hoverinfo": "skip"}
    traces = [
        line(x, np.exp(-regularization * x**2 / 2), "Prior", style.YARDSTICK, **area),
        dots(learnt, 0 * learnt + 0.15, style.MODEL, 12, "line-ns-open"),
    ]
    return slide(traces, "", "", height, yaxis={"visible": False, "range": [0, 1.1]}, showlegend=False)


def search_scores(texts: Sequence[str], by_meaning: np.ndarray, by_matching: np.ndarray) -> go.Figure:
    """From the top in the order given."""
    places = list(range(len(texts)))
    bars = {"type": "bar", "orientation": "h", "x": by_meaning, "y": places, "marker": {"color": style.MODEL}}
    traces = [
        bars | {"name": "Vectors", "hovertemplate": "%{x:.2f}"},
        dots(by_matching, places, style.YARDSTICK, 11, "diamond", name="Word matching", marker_line={"width": 1}),
    ]
    y_axis = style.named_axis(texts, 36, range=[len(texts) - 0.5, -0.5])
    x_axis = {"range": [min(0, by_meaning.min()) - 0.05, 1.05], "dtick": 0.5}
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return slide(traces, "", "", 66 + 20 * max(len(texts), 3), xaxis=x_axis, yaxis=y_axis, legend=legend)
