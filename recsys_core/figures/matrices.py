"""Tables drawn as coloured cells."""

from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import plotly.graph_objects as go

from recsys_core.explain import Window
from recsys_core.figures import style
from recsys_core.figures.cell_text import cell_text

NUMBERS_UP_TO = 12  # columns; with more, numbers do not fit in the cells
_ROW_OF_TYPE = 340  # the letters in a row times their size, as fits a phone
_TICK_ROOM, _LETTER = 22, 0.5  # pixels, and the width of a small letter in font sizes
_LEVEL_NAMES, _OVERHANG, _HALF_CELL = 220, 76, 8  # pixels, as on a phone


def _width(label: object) -> float:
    """In small letters, once cut as on an axis."""
    return sum(2 if east_asian_width(one) in "WF" else 1.25 if one.isupper() else 1 for one in str(label)[:20])


def _numbers(values: np.ndarray, spec: str) -> list[list[str]]:
    return [["" if np.isnan(value) else format(value, spec) for value in row] for row in values.tolist()]


def _cells(values: np.ndarray, text: list[list[str]], low: float, high: float, scale: Any) -> list[dict[str, Any]]:
    limits = {"zmin": low if high > low else high - 1, "zmax": high, "colorscale": scale, "showscale": False}
    heatmap = {"type": "heatmap", "z": values, "xgap": 1, "ygap": 1, "hoverinfo": "skip", **limits}
    if values.shape[1] > NUMBERS_UP_TO:
        return [heatmap]
    letters = values.shape[1] * max(len(cell) for row in text for cell in row)
    return [heatmap, cell_text(heatmap, text, int(np.clip(_ROW_OF_TYPE / max(letters, 1), 8, 13)))]


def _slant(length: float) -> float:
    """In radians: as flat as lets the last column's name, of so many pixels, end within the picture."""
    return float(np.arccos(min(np.cos(np.pi / 4), _OVERHANG / length)))


def _grid(traces: list[dict[str, Any]], rows: Sequence[Any] | Any, columns: Sequence[Any] | Any) -> go.Figure:
    row_height = int(np.clip(340 / len(rows), 15, 44))
    font = {"size": 12 if len(rows) <= 20 and len(columns) <= 20 else 10}
    row_name, column_name = (_LETTER * font["size"] * max(1, *map(_width, names)) for names in (rows, columns))
    angle = 0 if len(columns) * column_name <= _LEVEL_NAMES else _slant(column_name)
    slant = {"tickangle": -round(np.degrees(angle)), "ticklabeloverflow": "allow", "automargin": False}
    x_axis = style.named_axis(columns, 20, side="top", tickfont=font, range=[-0.5, len(columns) - 0.5], **slant)
    y_axis = style.named_axis(rows, 20, tickfont=font, range=[len(rows) - 0.5, -0.5], automargin=False)
    # Fixed room for the names keeps the rows of two matrices level, and spares the browser a second drawing.
    margin = {
        "l": _TICK_ROOM + row_name,
        "r": max(8, column_name * np.cos(angle) - _HALF_CELL) if angle else 8,
        "t": 28 + column_name * np.sin(angle),
        "b": 4,
    }
    height = int(margin["t"]) + 4 + row_height * len(rows)
    layout = {"xaxis": x_axis, "yaxis": y_axis, "margin": margin, "showlegend": False, "dragmode": False}
    # With no limit to the distance, the whole of a cell belongs to the point at its middle.
    return style.figure(traces, "", "", height, hovermode="closest", hoverdistance=-1, **layout)


def _hover(rows: Any, columns: Any, notes: list[list[str]], positions: np.ndarray | None = None) -> dict[str, Any]:
    """Undrawn points over the cells: a heatmap itself reports no clicks."""
    y, x = np.indices((len(rows), len(columns))).reshape(2, -1)
    row_names, column_names = style.literals(rows), style.literals(columns)
    text = [f"{row_names[r]}<br>{column_names[c]}<br>{notes[r][c]}" for r, c in zip(y, x, strict=True)]
    points = {"x": x, "y": y, "hovertext": text, "hoverinfo": "text"}
    if positions is not None:
        points["customdata"] = positions.tolist()
    return {"type": "scatter", "mode": "none", "hoverlabel": {"bgcolor": style.MODEL}, **points}


def _frames(mask: np.ndarray, colour: str, width: float = 2, inset: float = 0.43) -> dict[str, Any]:
    y, x = np.nonzero(mask)
    corners = np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]]) * inset
    outline = {"x": (x[:, None] + corners[0]).ravel(), "y": (y[:, None] + corners[1]).ravel()}
    return {
        "type": "scatter",
        "mode": "lines",
        "line": {"color": colour, "width": width},
        "hoverinfo": "skip",
        **outline,
    }


def _corner_dots(mask: np.ndarray) -> dict[str, Any]:
    y, x = np.nonzero(mask)
    marker = {
        "color": style.TRAINING,
        "size": 9 if mask.shape[1] <= NUMBERS_UP_TO else 6,
        "line": {"color": "white", "width": 1},
    }
    shift = 0.32 if mask.shape[1] <= NUMBERS_UP_TO else 0
    return {"type": "scatter", "mode": "markers", "x": x + shift, "y": y - shift, "marker": marker, "hoverinfo": "skip"}


def _window_figure(window: Window, traces: list[dict[str, Any]], notes: list[list[str]]) -> go.Figure:
    positions = np.stack(np.meshgrid(window.users, window.items, indexing="ij"), -1).reshape(-1, 2)
    clickable = _hover(window.user_labels, window.item_labels, notes, positions)
    hidden = _frames(~np.isnan(window.hidden), style.HIDDEN)
    return _grid([*traces, hidden, clickable], window.user_labels, window.item_labels)


def _states(window: Window) -> list[list[str]]:
    def state(known: float, hidden: float) -> str:
        if np.isnan(known):
            return "No data" if np.isnan(hidden) else f"Hidden from the model: {hidden:g}"
        return f"Known: {known:g}"

    return [list(map(state, *rows)) for rows in zip(window.known.tolist(), window.hidden.tolist(), strict=True)]


def known_matrix(window: Window) -> go.Figure:
    values = np.fmax(window.known, window.hidden)
    shade, (low, high) = (values, window.scale) if window.scale else (values * 0 + 0.6, (0, 1))
    return _window_figure(window, _cells(shade, _numbers(values, "g"), low, high, style.VALUES), _states(window))


def _place(place: float) -> str:
    return "" if np.isnan(place) else f"{place:.0f}" if place < 1000 else f"{place / 1000:.0f}k"


def predicted_matrix(window: Window, selected: tuple[int, int] | None = None) -> go.Figure:
    predicted = window.predicted.astype(float)
    if window.is_rank or window.scale is None:
        shade, predicted = -np.log(predicted), np.where(window.offered, predicted, np.nan)
        text = [[_place(place) for place in row] for row in predicted.tolist()]
        cells = _cells(shade, text, shade.min(), 0, style.VALUES)
    else:
        text = _numbers(predicted, ".2f" if predicted.shape[1] <= 6 else ".1f")
        cells = _cells(predicted, text, *window.scale, style.VALUES)
    noun = "Place on their list" if window.is_rank else "Predicted"
    notes = [
        [
            f"Not offered to them<br>{state}" if np.isnan(value) else f"{noun}: {round(value, 2):g}<br>{state}"
            for value, state in zip(*rows, strict=True)
        ]
        for rows in zip(predicted.tolist(), _states(window), strict=True)
    ]
    traces = [*cells, _corner_dots(~np.isnan(window.known))]
    if selected:
        chosen = (window.users == selected[0])[:, None] & (window.items == selected[1])
        traces.append(_frames(chosen, style.PERSON, 4, 0.5))
    return _window_figure(window, traces, notes)


def signed_matrix(values: np.ndarray, rows: Sequence[Any] | Any, columns: Sequence[Any] | Any) -> go.Figure:
    """Factors or similarities: blue above zero, red below."""
    reach, text = float(np.nanmax(np.abs(values), initial=1e-9)), _numbers(values, "z.2f")
    return _grid([*_cells(values, text, -reach, reach, style.SIGNED), _hover(rows, columns, text)], rows, columns)
