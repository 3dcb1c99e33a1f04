"""Controls that several lessons have."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

import streamlit as st

from recsys_core.data import Dataset, IdMap
from recsys_core.lessons import places_of
from recsys_core.ui.widgets.view import View

_PAUSE_SECONDS = 0.45
# Play takes ever longer strides, as ever less changes: a share of the steps so far, but so many frames at most.
_STRIDE_DIVISOR, _MOST_FRAMES = 8, 150


def pick_row(view: View, name: str, label: str, ids: IdMap, default: int) -> int:
    """The position of a person or an item. It is chosen by its place in the table: no typed name enters the address."""
    places = places_of(ids)
    options = dict(zip(places, ids.labels, strict=True))
    return places.index(view.choice(name, label, options, st.selectbox, default if default in places else places[-1]))


def pick_cell(view: View, data: Dataset, person: int, film: int) -> tuple[int, int]:
    return pick_row(view, "person", "Person", data.users, person), pick_row(view, "film", "Film", data.items, film)


def pick_number(view: View, name: str, label: str, values: Sequence[float], default: float, **more: Any) -> float:
    return float(view.choice(name, label, {value: f"{value:g}" for value in values}, st.select_slider, default, **more))


def stepper(view: View, label: str, strides: Mapping[str, int], most: int, default: int) -> int:
    """How many steps to show: a button for each stride, Play, and a slider to go back and forth."""
    view.tie("steps", default, int, lambda steps: 0 <= steps <= most)
    count = int(view.get("steps"))
    view.set("playing", playing := view.get("playing", False) and count < most)

    def advance(stride: int) -> None:
        view.set("steps", min(view.get("steps") + stride, most))

    def play_or_pause() -> None:
        view.set("playing", not playing)
        if view.get("steps") == most and not playing:
            view.set("steps", 0)

    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with row:
        for title, stride in strides.items():
            st.button(title, on_click=advance, args=(stride,), disabled=count == most)
        title, icon = ("Pause", "pause") if playing else ("Play", "play_arrow")
        st.button(title, icon=f":material/{icon}:", type="primary", on_click=play_or_pause, key=view.key("play"))
        st.space("xxsmall")
        _step_slider(view, label, most, count)

    drawn = False

    @st.fragment(run_every=_PAUSE_SECONDS)
    def tick() -> None:
        if drawn and view.get("playing"):  # by the timer, not by the page
            advance(max(most // _MOST_FRAMES, view.get("steps") // _STRIDE_DIVISOR))
            st.rerun()

    if playing:
        with row.container(width=1):
            tick()
        drawn = True
    else:  # or every frame would enter the browser's history
        view.carry("steps", str(count))
    return count


def _step_slider(view: View, label: str, most: int, count: int) -> None:
    """A count that the slider did not set gets a new slider: messages under way still carry the old one's value."""
    name, at = view.get("slider", ("", None))
    if at != count:
        view.set("slider", (name := f"slider/{uuid4().hex}", count))  # one entry, since a click can cut a run short

    def dragged() -> None:
        steps, is_current = view.get(name), view.get("slider", ("", None))[0] == name
        if is_current:
            view.set("slider", (name, steps))
        # After a run that was cut short, Streamlit may report a change of an old slider that nobody moved.
        if is_current or steps not in (None, count):
            view.set("steps", steps)

    st.slider(label, 0, most, count, key=view.key(name), on_change=dragged, label_visibility="collapsed")
