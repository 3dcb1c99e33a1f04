"""What the pictures of all lessons share."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from recsys_core.figures import style

TYPE_SIZE = 14


def slide(traces: Sequence[Any], x: str, y: str, height: int, **layout: Any) -> go.Figure:
    """Large type, and axes that a stray drag or a scrolling thumb cannot move."""
    for axis, text in (("xaxis", x), ("yaxis", y)):
        title = {"text": text, "standoff": 6 if text else 0, "font": {"size": TYPE_SIZE if text else 1}}
        layout[axis] = {"title": title, "tickfont": {"size": TYPE_SIZE - 1}, "fixedrange": True, **layout.get(axis, {})}
    defaults = {"font": {"size": TYPE_SIZE}, "dragmode": False, "legend_font_size": TYPE_SIZE - 1}
    return style.figure(traces, x, y, height, **defaults | layout)


def dots(x: Any, y: Any, colour: str, size: int = 12, symbol: str = "circle", **more: Any) -> dict[str, Any]:
    marker = {"color": colour, "size": size, "symbol": symbol}
    quiet = {"showlegend": "name" in more, "hoverinfo": "skip", "cliponaxis": False}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **quiet, **more}
