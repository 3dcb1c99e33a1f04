"""Measures by epoch and by setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from recsys_core.evaluation import MEASURES, Candidate, CurvePoint, Tuning, declared_text
from recsys_core.figures import style
from recsys_core.figures.style import figure, line


def _band(x: Sequence[Any], y: np.ndarray, margin: np.ndarray, colour: str) -> dict[str, Any]:
    outline = {"x": [*x, *x[::-1]], "y": [*(y + margin), *(y - margin)[::-1]], "mode": "none"}
    fill = {"fill": "toself", "fillcolor": style.translucent(colour, 0.18)}
    return {"type": "scatter", **outline, **fill, "hoverinfo": "skip", "showlegend": False}


def _yardstick(measure: str, yardsticks: Mapping[str, tuple[str, float]], last_epoch: int) -> list[dict[str, Any]]:
    if measure not in yardsticks:
        return []
    title, value = yardsticks[measure]
    return [line([1, last_epoch], [value] * 2, title, style.YARDSTICK, "dash")]


def learning_curve(
    curve: Sequence[CurvePoint],
    measure: str,
    yardsticks: Mapping[str, tuple[str, float]],
    last_epoch: int,
    height: int = 300,
) -> go.Figure:
    """`measure` is "auc" or "rmse"."""
    epochs, traces = [point.epoch for point in curve], _yardstick(measure, yardsticks, last_epoch)
    for side, name, colour in (("training", "Training", style.TRAINING), ("validation", "Held out", style.HIDDEN)):
        readings = [getattr(point, side) for point in curve]
        values = np.array([getattr(reading, measure) for reading in readings])
        if np.isfinite(values).any():
            traces.append(line(epochs, values, name, colour, mode="lines+markers", marker={"size": 4}))
            if measure == "auc" and side == "validation":
                traces.insert(0, _band(epochs, values, np.array([one.auc_margin for one in readings]), colour))
    return figure(traces, "Epoch", MEASURES[measure].label, height, hovermode="x unified", yaxis={"hoverformat": ".3f"})


def overlaid_curves(
    curves: Mapping[str, Sequence[CurvePoint]],
    measure: str,
    yardsticks: Mapping[str, tuple[str, float]],
    colours: Mapping[str, str],
) -> go.Figure:
    """The held-out curve of each run."""
    traces = [
        line(
            [p.epoch for p in curve],
            [getattr(p.validation, measure) for p in curve],
            style.literal(name),
            colours[name],
        )
        for name, curve in curves.items()
    ]
    traces += _yardstick(measure, yardsticks, max(curve[-1].epoch for curve in curves.values()))
    axis = {"type": "log", "tickvals": [digit * 10**power for power in range(4) for digit in (1, 2, 5)]}
    return figure(traces, "Epoch", f"Held-out {MEASURES[measure].label}", 360, xaxis=axis)


def sweep_curve(tuning: Tuning) -> go.Figure:
    (name,), candidates, label = tuning.varied, tuning.candidates, MEASURES[tuning.measure].label
    declared, values = tuning.best.algorithm.declared()[name], [one.algorithm.settings[name] for one in candidates]
    trace = line(
        list(range(len(values))), [one.score for one in candidates], f"{label} ± {tuning.spread}", style.HIDDEN
    )
    trace |= {"mode": "lines+markers", "error_y": {"array": [one.margin for one in candidates], "thickness": 1}}
    axis = style.named_axis([declared_text(value, declared.choices) for value in values])
    return figure([trace], declared.label, f"{label} on {tuning.rows}", 360, xaxis=axis, showlegend=True)


def grid_heatmap(candidates: Sequence[Candidate], names: Sequence[str], measure: str) -> go.Figure:
    """Darker is better. Cells that could not be trained stay empty."""
    across, up = (sorted({getattr(one.algorithm, name) for one in candidates}) for name in names)
    scores = np.full((len(up), len(across)), np.nan)
    for one in candidates:
        x, y = (getattr(one.algorithm, name) for name in names)
        scores[up.index(y), across.index(x)] = one.score
    trace = {
        "type": "heatmap",
        "z": scores,
        "text": [["" if np.isnan(score) else f"{score:.3f}" for score in row] for row in scores],
        "texttemplate": "%{text}",
        "colorscale": style.VALUES,
        "reversescale": MEASURES[measure].lower_is_better,
        "colorbar": {"title": {"text": MEASURES[measure].label}, "thickness": 12},
        "hoverinfo": "text",
        "xgap": 2,
        "ygap": 2,
    }
    x_title, y_title = (candidates[0].algorithm.declared()[name].label for name in names)
    x_axis, y_axis = (style.named_axis([declared_text(value) for value in values]) for values in (across, up))
    return figure([trace], x_title, y_title, 380, xaxis=x_axis, yaxis=y_axis)


def search_progress(candidates: Sequence[Candidate], measure: str) -> go.Figure:
    scores, tries = np.array([one.score for one in candidates]), np.arange(len(candidates)) + 1
    best = (np.fmin if MEASURES[measure].lower_is_better else np.fmax).accumulate(scores)
    traces = [
        line([1, max(len(scores), 2)], [scores[0]] * 2, "Defaults", style.YARDSTICK, "dash"),
        line(tries, scores, "Tried", style.HIDDEN, mode="markers"),
        line(tries, best, "Best so far", style.MODEL, line_shape="hv"),
    ]
    return figure(traces, "Attempt", f"Validation {MEASURES[measure].label}", 360)
