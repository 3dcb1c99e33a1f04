"""Ties widgets to values that outlive a change of page and that a link may set."""

from collections.abc import Callable
from typing import Any, Literal, TypedDict

import streamlit as st


class Tie(TypedDict):
    """The keywords to give a widget."""

    key: str
    persist_state: Literal["session"]


def _anything(_: object) -> bool:
    return True


class Binding:
    """The named values of one group of controls."""

    def __init__(self, scope: str, incoming: dict[str, str] | None = None) -> None:
        """`incoming` holds a link's values; each is taken out when its control is first drawn."""
        self._scope, self._incoming = scope, {} if incoming is None else incoming

    def key(self, name: str) -> str:
        return f"{self._scope}/{name}"

    def get(self, name: str, default: Any = None) -> Any:
        return st.session_state.get(self.key(name), default)

    def set(self, name: str, value: Any) -> None:
        """From a callback, or before the control is drawn."""
        st.session_state[self.key(name)] = value

    def forget(self, name: str) -> None:
        st.session_state.pop(self.key(name), None)

    def forget_all(self) -> None:
        for key in [key for key in st.session_state if str(key).startswith(self.key(""))]:
            del st.session_state[key]

    def take(self, name: str) -> str | None:
        """The link's text for a name, once."""
        return self._incoming.pop(name, None)

    def tie(
        self, name: str, default: Any, parse: Callable[[str], Any] = str, fits: Callable[[Any], bool] = _anything
    ) -> Tie:
        """The value is the link's, else the earlier one, else the default: the first of these that fits."""
        if (linked := self.take(name)) is not None:
            self._set_from_link(name, linked, parse, fits)
        if self.key(name) not in st.session_state or not fits(self.get(name)):
            self.set(name, default)
        return {"key": self.key(name), "persist_state": "session"}

    def _set_from_link(self, name: str, text: str, parse: Callable[[str], Any], fits: Callable[[Any], bool]) -> None:
        try:
            usable = fits(value := parse(text))
        except (ValueError, KeyError):
            usable = False
        if usable:
            self.set(name, value)
        else:
            st.warning(f"The link's value for “{name}” does not fit, and was ignored.", icon=":material/link_off:")
