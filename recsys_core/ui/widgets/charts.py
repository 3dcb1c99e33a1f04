"""Drawing figures, saving them as images, and answering taps on them."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from recsys_core.ui.widgets.sources import source
from recsys_core.ui.widgets.unseen import unseen

_CONFIG = {
    "displaylogo": False,
    "displayModeBar": True,  # a finger cannot hover
    "doubleClick": "reset",
    "showTips": False,
    "modeBarButtonsToRemove": ["toImage", "select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}


def equip_charts() -> None:
    """Once a page: gives every chart a toolbar at its side, with a button that saves it."""
    tools = st.components.v2.component(
        "chart_toolbar",
        js=source(__file__, "chart_toolbar.js"),
        css=source(__file__, "chart_toolbar.css"),
        isolate_styles=False,
    )
    with unseen("chart_toolbar"):
        tools()


def preload_charts() -> None:
    """The browser takes most of a second to load Plotly, which it can spend while the visitor waits or reads."""
    unseen("preload").plotly_chart(go.Figure(layout={"template": "none"}), alt="Nothing")


def chart(figure: go.Figure, alt: str, key: str | None = None) -> None:
    """`alt` is also the title and the file name of the saved image."""
    st.plotly_chart(figure, config=_CONFIG, key=key, alt=alt)


def clickable_chart(figure: go.Figure, alt: str, key: str, on_click: Callable[[Any], None]) -> None:
    """`on_click` gets the customdata of the point nearest to a click or a tap, before the page is drawn again."""
    taps = f"{key}/taps"

    def tapped() -> None:
        if (point := st.session_state[taps].get("tap")) is not None:
            on_click(point["customdata"])

    if figure.layout.dragmode is None:
        figure.update_layout(dragmode="pan")  # or a click that slips would zoom in on nothing
    with st.container(gap=None):
        chart(figure, alt, key)
        listener = st.components.v2.component("chart_taps", js=source(__file__, "chart_taps.js"), isolate_styles=False)
        listener(key=taps, on_tap_change=tapped, height=0)
