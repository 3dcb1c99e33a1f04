"""A score built up from its terms."""

from collections.abc import Sequence

import plotly.graph_objects as go

from recsys_core.figures import style


def waterfall(steps: Sequence[tuple[str, float]], total_label: str) -> go.Figure:
    labels, values = [label for label, _ in steps], [value for _, value in steps]
    digits = 2 if max(map(abs, values), default=0) >= 0.1 else 3
    trace = {
        "type": "waterfall",
        "orientation": "h",
        "y": list(range(len(steps) + 1)),
        "x": [*values, 0],
        "measure": ["relative"] * len(steps) + ["total"],
        "text": [f"{value:+z.{digits}f}" for value in values] + [f"<b>{sum(values):z.{digits}f}</b>"],
        "textposition": "auto",
        "textangle": 0,
        "cliponaxis": False,
        "constraintext": "inside",
        "hovertext": style.literals([*labels, total_label]),
        "hoverinfo": "text",
        "increasing": {"marker": {"color": style.RAISES}},
        "decreasing": {"marker": {"color": style.LOWERS}},
        "totals": {"marker": {"color": style.VALUES[-1][1], "line": {"color": style.MODEL, "width": 1}}},
        "connector": {"line": {"color": style.YARDSTICK, "width": 1}},
    }
    axis = style.named_axis([*labels, total_label], 38, autorange="reversed")
    margin = {"l": 8, "r": 44, "t": 4, "b": 8}
    return style.figure([trace], height=64 + 28 * len(steps), yaxis=axis, xaxis={"fixedrange": True}, margin=margin)
