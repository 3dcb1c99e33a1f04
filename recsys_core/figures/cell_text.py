"""Text on coloured cells, in whichever of black and white stands out more."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_LUMINANCE_OF_RGB = np.array([0.2126, 0.7152, 0.0722])
_GAMMA = 2.2
_EVEN_LUMINANCE = 0.18  # black and white both have a contrast of 4.6 against it


def cell_text(heatmap: dict[str, Any], text: Sequence[Sequence[str]], size: int) -> dict[str, Any]:
    """A trace to lay over `heatmap`, whose own labels would be grey on its middle colours."""
    values = np.asarray(heatmap["z"], float)
    y, x = np.nonzero(~np.isnan(values))
    shares = (values[y, x] - heatmap["zmin"]) / (heatmap["zmax"] - heatmap["zmin"])
    stops, colours = zip(*heatmap["colorscale"], strict=True)
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T / 255
    luminance = _LUMINANCE_OF_RGB @ np.array([np.interp(shares, stops, channel) for channel in channels]) ** _GAMMA
    return {
        "type": "scatter",
        "mode": "text",
        "x": x + heatmap.get("x0", 0),
        "y": y + heatmap.get("y0", 0),
        "text": [text[row][column] for row, column in zip(y.tolist(), x.tolist(), strict=True)],
        "textfont": {"size": size, "color": np.where(luminance > _EVEN_LUMINANCE, "black", "white").tolist()},
        "hoverinfo": "skip",
        "showlegend": False,
    }
