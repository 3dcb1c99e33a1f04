"""Drawing figures."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

_CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}


def chart(figure: go.Figure, alt: str, key: str | None = None) -> None:
    st.plotly_chart(figure, config=_CONFIG, key=key, alt=alt)


def clickable_chart(figure: go.Figure, alt: str, key: str, on_click: Callable[[Any], None]) -> None:
    """`on_click` gets the point's customdata before the page is drawn again."""

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if "customdata" in point:
                on_click(point["customdata"])

    st.plotly_chart(figure, config=_CONFIG, key=key, alt=alt, on_select=clicked, selection_mode="points")
