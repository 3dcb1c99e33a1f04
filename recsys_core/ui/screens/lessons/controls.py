"""Controls that several lessons have."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from recsys_core.data import Dataset
from recsys_core.ui.widgets.view import View

_PAUSE_SECONDS = 0.45


def pick_row(view: View, name: str, label: str, names: Sequence[str] | Any, default: int) -> int:
    """By position, so that a name that the visitor typed never enters the address."""
    return int(view.choice(name, label, dict(enumerate(names)), st.selectbox, min(default, len(names) - 1)))


def pick_cell(view: View, data: Dataset, person: int, film: int) -> tuple[int, int]:
    user = pick_row(view, "person", "Person", data.users.labels, person)
    return user, pick_row(view, "film", "Film", data.items.labels, film)


def pick_number(view: View, name: str, label: str, values: Sequence[float], default: float, **more: Any) -> float:
    return float(view.choice(name, label, {value: f"{value:g}" for value in values}, st.select_slider, default, **more))


def stepper(view: View, label: str, strides: Mapping[str, int], most: int, default: int) -> int:
    """How many steps to show: a button for each stride, Play, and a slider to go back and forth."""

    def advance(stride: int) -> None:
        view.set("steps", min(view.get("steps") + stride, most))

    def play_or_pause() -> None:
        view.set("playing", not view.get("playing"))
        if view.get("playing") and view.get("steps") == most:
            view.set("steps", 0)

    view.set("playing", view.get("playing", False) and view.get("steps", default) < most)
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with row:
        for title, stride in strides.items():
            st.button(title, on_click=advance, args=(stride,), disabled=view.get("steps", default) == most)
        title, icon = ("Pause", "pause") if view.get("playing") else ("Play", "play_arrow")
        st.button(title, icon=f":material/{icon}:", type="primary", on_click=play_or_pause, key=view.key("play"))
        st.space("xxsmall")
        count = view.slider("steps", label, 0, most, default, label_visibility="collapsed")

    drawn = False

    @st.fragment(run_every=_PAUSE_SECONDS)
    def tick() -> None:
        if drawn:  # by the timer, not by the page
            # Ever longer strides, as ever less changes.
            advance(max(most // 150, view.get("steps") // 8))
            st.rerun()

    if view.get("playing"):
        del view.parameters["steps"]  # or every frame would enter the browser's history
        with row.container(width=1):
            tick()
        drawn = True
    return count
