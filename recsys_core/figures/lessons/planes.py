"""Named points in a plane: people and items, or words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from recsys_core.figures import style
from recsys_core.figures.lessons.slide import TYPE_SIZE, dots, slide

_WIDTH = 420  # pixels, as on a laptop; the browser does not tell
_LETTER, _LINE = 0.52 * TYPE_SIZE, TYPE_SIZE + 3
# Where a label may go, nearest first: to which side of its point, and how many lines up.
_SPOTS = np.array([(side, lines) for lines in sorted(range(-14, 15), key=abs) for side in (1, -1)])


class Points(NamedTuple):
    names: Sequence[str] | Any
    at: np.ndarray  # points × 2
    colour: str
    symbol: str = "circle"


class Move(NamedTuple):
    before: np.ndarray
    after: np.ndarray
    colour: str


def _label_centres(points: np.ndarray, names: Sequence[str], size: np.ndarray) -> np.ndarray:
    """In pixels. Each label takes the nearest spot inside the picture that covers no point and no earlier label."""
    centres, halves = list(points), [np.array([5.0, 5.0])] * len(points)
    for point, name in zip(points, names, strict=True):
        half = np.array([_LETTER * len(name) / 2 + 2, _LINE / 2])
        spots = point + _SPOTS * [half[0] + 8, _LINE]
        clashes = (np.abs(spots[:, None] - np.array(centres)) < half + np.array(halves) - 0.1).all(2).sum(1)
        outside = ((spots < half) | (spots > size - half)).any(1)
        centres.append(spots[np.argmin(clashes + 5 * outside)])
        halves.append(half)
    return np.array(centres[len(points) :])


def _labelled(groups: Sequence[Points], low: np.ndarray, high: np.ndarray, size: np.ndarray) -> list[dict[str, Any]]:
    names = [name[:20] for group in groups for name in group.names]
    at, scale = np.concatenate([group.at for group in groups]), size / (high - low)
    centres = _label_centres((at - low) * scale, names, size) / scale + low
    # A label is tied at its near end, so that it keeps clear of its point at any width of the picture.
    sides = np.sign(centres[:, 0] - at[:, 0])
    ends = np.column_stack([at[:, 0] + sides * 8 / scale[0], centres[:, 1]])
    ties = np.stack([at, ends, at * np.nan], 1).reshape(-1, 2)
    texts = {"text": style.literals(names), "textposition": np.where(sides > 0, "middle right", "middle left")}
    return [
        style.line(ties[:, 0], ties[:, 1], "", style.translucent(style.YARDSTICK, 0.8), line_width=1, hoverinfo="skip"),
        *(dots(at[:, 0], at[:, 1], colour, 18 if symbol == "star" else 11, symbol) for _, at, colour, symbol in groups),
        dots(ends[:, 0], ends[:, 1], style.YARDSTICK, 1, mode="text", textfont={"size": TYPE_SIZE}) | texts,
    ]


def taste_plane(groups: Sequence[Points], moves: Sequence[Move], height: int) -> go.Figure:
    """Both axes have one scale, as angles carry the meaning. A moved vector is drawn, with an arrow for its move."""
    every = np.concatenate([*(group.at for group in groups), *([move.before] for move in moves)])
    # Rounded outwards, so that the frame holds still from one step to the next.
    low, high = np.floor(4 * np.minimum(every.min(0), 0) - 0.3) / 4, np.ceil(4 * np.maximum(every.max(0), 0) + 0.3) / 4
    size = np.array([_WIDTH, height - 64])
    half = size * ((high - low) / size).max() / 2
    low, high = (low + high) / 2 - half, (low + high) / 2 + half
    traces = []
    for before, after, colour in moves:
        arrow = {"symbol": "arrow", "angleref": "previous", "size": [0, 12], "standoff": 4}
        x, y = np.column_stack([before, after])
        traces += [
            style.line([0, x[1]], [0, y[1]], "", colour, "dot", hoverinfo="skip"),
            dots(x[:1], y[:1], colour, 11, "circle-open"),
            style.line(x, y, "", colour, mode="lines+markers", marker=arrow, hoverinfo="skip"),
        ]
    axis = {"showgrid": False, "zeroline": True, "zerolinecolor": style.translucent(style.YARDSTICK, 0.5)}
    x_axis, y_axis = (axis | {"range": [low[n], high[n]]} for n in (0, 1))
    traces += _labelled(groups, low, high, size)
    return slide(
        traces, "Taste 1", "Taste 2", height, xaxis=x_axis, yaxis=y_axis | {"scaleanchor": "x"}, showlegend=False
    )


def word_plane(groups: Sequence[Points], height: int) -> go.Figure:
    every = np.concatenate([group.at for group in groups])
    room = np.maximum(np.ptp(every, axis=0), 0.2) * [0.25, 0.14]
    low, high = every.min(0) - room, every.max(0) + room
    x_axis, y_axis = ({"visible": False, "range": [low[n], high[n]]} for n in (0, 1))
    traces = _labelled(groups, low, high, np.array([_WIDTH + 60, height - 16]))
    return slide(traces, "", "", height, xaxis=x_axis, yaxis=y_axis, showlegend=False)
