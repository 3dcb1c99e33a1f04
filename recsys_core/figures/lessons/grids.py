"""Small matrices with every number readable, and some cells framed."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from recsys_core.figures import style
from recsys_core.figures.cell_text import cell_text
from recsys_core.figures.lessons.slide import TYPE_SIZE, slide

Cell = tuple[int, int]  # row, column
_GAP = 0.25  # between the factors and their product, in cells


def _cells(values: np.ndarray, scale: Any, low: float, high: float, **place: float) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": values,
        "colorscale": scale,
        "zmin": low,
        "zmax": high,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
        **place,
    }


def _numbers(values: np.ndarray, digits: int) -> list[list[str]]:
    return [["" if np.isnan(v) else f"{v:z.{digits}f}".replace("-", "−") for v in row] for row in values.tolist()]


def _numbered(values: np.ndarray, scale: Any, low: float, high: float, **place: float) -> list[dict[str, Any]]:
    cells = _cells(values, scale, low, high, **place)
    return [cells, cell_text(cells, _numbers(values, 2), TYPE_SIZE)]


def _frames(cells: Iterable[Cell], colour: str, dash: str = "solid") -> list[dict[str, Any]]:
    line = {"color": colour, "width": 3 if dash == "solid" else 2, "dash": dash}
    return [
        {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5, "line": line} for y, x in cells
    ]


def _wrapped(label: str, width: int) -> str:
    lines = textwrap.wrap(label, width, max_lines=3, placeholder="…", break_long_words=False)
    return "<br>".join(style.literals(lines))


def _grid(
    traces: list[dict[str, Any]], rows: Sequence[str], columns: Sequence[str], height: int, before: int = 0, **more: Any
) -> go.Figure:
    """The first `before` rows and columns stand apart, above and to the left of cell (0, 0)."""

    def axis(labels: Sequence[str], most: int) -> dict[str, Any]:
        places = [n - before - (_GAP if n < before else 0) for n in range(len(labels))]
        return style.named_axis(labels, most, tickvals=places, range=[places[0] - 0.55, places[-1] + 0.55], ticks="")

    width = 20 if len(columns) <= 2 else 7 if len(columns) <= 7 else 6
    x_axis = axis(columns, 20) | {"side": "top", "tickangle": 0, "ticktext": [_wrapped(one, width) for one in columns]}
    y_axis = axis(rows, 24)
    y_axis["range"].reverse()
    margin = {"l": 4, "r": 4, "t": 4, "b": 4}
    return slide(traces, "", "", height, xaxis=x_axis, yaxis=y_axis, margin=margin, showlegend=False, **more)


def similarity_grid(values: np.ndarray, names: Sequence[str], chosen: Iterable[Cell], height: int) -> go.Figure:
    cells = _numbered(values, style.SIGNED, -1, 1)
    return _grid(cells, names, names, height, shapes=_frames(chosen, style.PERSON))


def _known(ratings: np.ndarray) -> dict[str, Any]:
    """As on the page of the predicted matrix, a dot marks a cell that the model was shown."""
    y, x = np.nonzero(~np.isnan(ratings))
    marker = {"color": style.TRAINING, "size": 8, "line": {"color": "white", "width": 1}}
    return {"type": "scatter", "mode": "markers", "x": x + 0.38, "y": y - 0.26, "marker": marker, "hoverinfo": "skip"}


def rating_grid(
    predictions: np.ndarray, ratings: np.ndarray, users: Any, items: Any, chosen: Iterable[Cell], height: int
) -> go.Figure:
    cells = _numbered(predictions, style.VALUES, 0, 5)
    return _grid([*cells, _known(ratings)], users, items, height, shapes=_frames(chosen, style.PERSON))


def product_grid(
    w: np.ndarray, h: np.ndarray, product: np.ndarray, ratings: np.ndarray, users: Any, items: Any, chosen: list[Cell]
) -> go.Figure:
    """W on the left and Hᵀ on top, so that a cell lies where its row and its column meet."""
    start, tastes = -2 - _GAP, ["Taste 1", "Taste 2"]
    traces = [
        *_numbered(w, style.SIGNED, -4, 4, x0=start),
        *_numbered(h.T, style.SIGNED, -4, 4, y0=start),
        *_numbered(product, style.VALUES, 0, 5),
        _known(ratings),
    ]
    key = {"x": start + 0.5, "y": start + 0.5, "text": "<b>Hᵀ</b> →<br><b>W</b> ↓", "showarrow": False}
    more = {"shapes": _frames(chosen, style.PERSON), "annotations": [key]}
    return _grid(traces, [*tastes, *users], [*tastes, *items], 120 + 31 * len(users), before=2, **more)


def verdict_grid(
    signs: np.ndarray, text: list[list[str]], rows: Any, columns: Any, height: int, size: int = TYPE_SIZE + 2
) -> go.Figure:
    """Cells that are for (1), against (−1) or undecided (0). `text` must be our own."""
    cells = _cells(signs, style.SIGNED, -1, 1)
    return _grid([cells, cell_text(cells, text, size)], rows, columns, height)


def word_grid(values: np.ndarray, rows: Sequence[str], words: Sequence[str], height: int) -> go.Figure:
    """Too many cells for numbers, which show on hovering instead. Zeros are left as faint as the page."""
    scale = [[0, style.translucent(style.YARDSTICK, 0.12)], [1e-6, style.VALUES[1][1]], [1, "#1F5FA8"]]
    row_names, column_names = style.literals(rows), style.literals(words)
    notes = [
        [f"{row}<br>{column}: {value:.3g}" for column, value in zip(column_names, line, strict=True)]
        for row, line in zip(row_names, values.tolist(), strict=True)
    ]
    cells = _cells(values, scale, 0, float(values.max())) | {
        "hovertext": notes,
        "hoverinfo": "text",
        "xgap": 1,
        "ygap": 1,
    }
    font = {"size": 12}
    x_axis = style.named_axis(words, 12, side="top", tickangle=-90, tickfont=font, ticks="")
    y_axis = style.named_axis(rows, 20, autorange="reversed", tickfont=font, ticks="")
    return slide([cells], "", "", height, xaxis=x_axis, yaxis=y_axis)
