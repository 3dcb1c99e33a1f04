"""Paths over a loss surface, and the loss along them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from recsys_core.figures import style
from recsys_core.figures.lessons.slide import dots, slide

_COLOURS = style.DISTINCT[4], style.DISTINCT[6]


def loss_surface(
    loss: Callable[[np.ndarray], np.ndarray], best: np.ndarray, paths: Mapping[str, np.ndarray], height: int
) -> go.Figure:
    """The frame depends on the start and the lowest point alone, so a path that diverges is seen to leave it."""
    start = next(iter(paths.values()))[0]
    middle, reach = (start + 2 * best) / 3, max(float(np.abs(best - start).max()), 1)
    x, y = (np.linspace(centre - reach, centre + reach, 41) for centre in middle)
    surface = {
        "type": "contour",
        "x": x,
        "y": y,
        "z": np.sqrt(loss(np.stack(np.meshgrid(x, y), -1))),  # the root spaces the rings evenly
        "colorscale": [[0, style.translucent(style.YARDSTICK, 0)], [1, style.translucent(style.YARDSTICK, 0.12)]],
        "line": {"color": style.translucent(style.YARDSTICK, 0.5)},
        "ncontours": 16,
        "showscale": False,
        "hoverinfo": "skip",
    }
    traces = [surface]
    for (name, points), colour, size in reversed(list(zip(paths.items(), _COLOURS, (8, 4), strict=True))):
        drawn: dict[str, Any] = {
            "mode": "lines+markers",
            "marker": {"size": size},
            "line_width": size / 3,
            "hoverinfo": "skip",
        }
        traces.append(style.line(points[:, 0], points[:, 1], name, colour, **drawn))
    traces += [
        dots([start[0]], [start[1]], style.PERSON, 14, name="Start"),
        dots([best[0]], [best[1]], style.MODEL, 14, "x", name="Lowest point"),
    ]
    x_axis, y_axis = ({"range": [side[0], side[-1]], "showgrid": False, "zeroline": False} for side in (x, y))
    return slide(traces, "Taste for action", "Taste for romance", height, xaxis=x_axis, yaxis=y_axis)


def loss_curves(losses: Mapping[str, np.ndarray], height: int) -> go.Figure:
    traces = [
        style.line(np.arange(len(values)), np.maximum(values, 1e-6), name, colour)
        for (name, values), colour in zip(losses.items(), _COLOURS, strict=True)
    ]
    y_axis = {"type": "log", "hoverformat": ".3g", "exponentformat": "power", "nticks": 4, "minorloglabels": "none"}
    return slide(traces, "Epoch", "Loss", height, yaxis=y_axis, showlegend=False, hovermode="x unified")
