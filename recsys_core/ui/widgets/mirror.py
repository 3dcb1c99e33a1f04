"""For a widget that shows a value which the server holds, and may change by itself."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")


def mirror(name: str, shown: Value, on_pick: Callable[[Value], object]) -> dict[str, Any]:
    """The keywords to give the widget. `on_pick` is called only for a visitor's own choice.

    Each message from a browser repeats the values that it shows, which may be out of date when they arrive. With a
    widget of its own for each value, such a repeat is no change.
    """
    key = f"{name}={shown}"
    st.session_state[key] = shown

    def pick() -> None:
        if (picked := st.session_state.get(key, shown)) != shown:
            on_pick(picked)

    return {"key": key, "on_change": pick}
