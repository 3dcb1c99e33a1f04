"""One meaning for each colour, safe for colour-blind eyes and legible on light and dark pages."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

MODEL = "#2F86D0"  # the model, its items and its scores
YARDSTICK = "#8E8E93"  # bestsellers, the baseline, chance
TRAINING = "#009E73"  # rows that the model has seen
HIDDEN = "#E69F00"  # held-out rows
PERSON = "#CC79A7"  # users, and you
RAISES, LOWERS = MODEL, "#D55E00"
VALUES = [[0, "#E3EEF8"], [0.6, "#8CC0E8"], [0.75, "#2A74B5"], [1, "#0B3D75"]]  # ratings and scores, low to high
SIGNED = [[0, LOWERS], [0.5, "#F2F2F2"], [1, RAISES]]  # factors and similarities
# For things that have no meaning but to differ: categories, runs.
DISTINCT = [
    "#3D8FD1",
    "#E0A030",
    "#2FA58A",
    "#D9622B",
    "#8A6FDF",
    "#66C4E8",
    "#A5A022",
    "#A8584F",
    "#5C7C99",
    "#C9B98A",
]
# The page fills in its own fonts and colours. Streamlit's whole template would be copied for each figure.
_TEMPLATE = {
    "data": {"scatter": [{"type": "scatter", "marker": {"line": {"width": 0}}}]},
    "layout": {"colorway": DISTINCT},
}


def literal(text: object, most: int = 200) -> str:
    """Plotly reads labels as HTML, so a visitor's text must be escaped. Long text is cut."""
    text = str(text)
    return html.escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def literals(texts: Iterable[object], most: int = 200) -> list[str]:
    return [literal(text, most) for text in texts]


def named_axis(labels: Sequence[object] | Any, most: int = 28, **more: Any) -> dict[str, Any]:
    """Names on positions 0, 1, 2…, so that ids such as 007 are not read as numbers and cut names may repeat."""
    ticks = {"tickmode": "array", "tickvals": list(range(len(labels))), "ticktext": literals(labels, most)}
    return {**ticks, "showgrid": False, "zeroline": False, "automargin": True, "fixedrange": True, **more}


def figure(traces: Sequence[Any], x: str = "", y: str = "", height: int = 320, **layout: Any) -> go.Figure:
    """Axis titles are our own text. `xaxis` and `yaxis` in `layout` are merged with them."""
    defaults = {
        "template": _TEMPLATE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
    }
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": title}, "automargin": True, **layout.get(axis, {})}
    # Plotly's checks take as long as all the rest of a chart, so the tests make them instead.
    return go.Figure(list(traces), defaults | layout, _validate=False)


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", **more: Any) -> dict[str, Any]:
    style = {"color": colour, "dash": dash, "width": 2.5 if dash == "solid" else 1.8}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **more}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
