"""The button that starts a job with the settings above it."""

import math
import time

import streamlit as st

_WANTED_SECONDS = 5  # a visitor who left the page meanwhile must not come back to a surprise


def job_button(label: str, key: str, disabled: bool) -> bool:
    """Streamlit drops a click if another edit cuts the run short before the button, as happens on a busy server.

    So the callback notes the click for the next run to get here. Acting at once, it would miss the last keystroke.
    """
    clicked = f"{key}/clicked"
    now = st.button(
        label, key, type="primary", icon=":material/play_arrow:", disabled=disabled, on_click=_note, args=(clicked,)
    )
    lately = time.monotonic() - st.session_state.pop(clicked, -math.inf) < _WANTED_SECONDS
    return (now or lately) and not disabled


def _note(clicked: str) -> None:
    st.session_state[clicked] = time.monotonic()
