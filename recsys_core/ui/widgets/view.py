"""Controls that keep their values across pages and, for a sample, carry them in the address."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.data import Dataset, IdMap
from recsys_core.explain import most_active
from recsys_core.workspace import FLAGS, as_text

_MOST_OPTIONS = 10_000
_SEPARATOR = "|"


class View:
    def __init__(self, scope: str, incoming: dict[str, str]) -> None:
        """`incoming` holds a link's values; each is taken out when its control is first drawn."""
        self._scope, self._incoming = scope, incoming
        self.parameters: dict[str, str] = {}

    def key(self, name: str) -> str:
        return f"{self._scope}/{name}"

    def set(self, name: str, value: Any) -> None:
        """From a callback, or before the control is drawn."""
        st.session_state[self.key(name)] = value

    def _prepare(self, name: str, default: Any, parse: Callable[[str], Any], fits: Callable[[Any], bool]) -> Any:
        """Returns the keywords that tie a widget to its value."""
        key = self.key(name)
        if name in self._incoming:
            try:
                value = parse(self._incoming.pop(name))
            except (ValueError, KeyError):
                value = ...
            if value is not ... and fits(value):
                st.session_state[key] = value
            else:
                st.warning(f"The link's value for “{name}” does not fit, and was ignored.", icon=":material/link_off:")
        if key not in st.session_state or not fits(st.session_state[key]):
            st.session_state[key] = default
        return {"key": key, "persist_state": "session"}

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[Any, str],
        widget: Any = st.segmented_control,
        default: Any = None,
        **more: Any,
    ) -> Any:
        """`options` maps values to labels. Only a selectbox shows the labels as plain text."""
        by_text = {as_text(option): option for option in options}
        default = next(iter(options)) if default is None else default
        tie = self._prepare(name, default, by_text.__getitem__, lambda value: value in options)
        more |= {"required": True} if widget in (st.segmented_control, st.pills) else {}
        value = widget(label, list(options), format_func=options.get, **tie, **more)
        self.parameters[name] = as_text(value)
        return value

    def toggle(self, name: str, label: str, default: bool = False, **more: Any) -> bool:
        tie = self._prepare(name, default, FLAGS.__getitem__, lambda _: True)
        value = st.toggle(label, **tie, **more)
        self.parameters[name] = as_text(value)
        return value

    def slider(self, name: str, label: str, low: int, high: int, default: int, **more: Any) -> int:
        value = st.slider(label, low, high, **self._prepare(name, default, int, lambda v: low <= v <= high), **more)
        self.parameters[name] = str(value)
        return int(value)

    def several(self, name: str, label: str, options: Sequence[str], **more: Any) -> list[str]:
        tie = self._prepare(name, [], lambda text: text.split(_SEPARATOR), set(options).issuperset)
        values = st.multiselect(label, options, select_all=False, **tie, **more)
        if values:
            self.parameters[name] = _SEPARATOR.join(values)
        return values

    def pick(
        self, name: str, label: str, ids: IdMap, counts: np.ndarray, default: int | None = None, **more: Any
    ) -> int | None:
        """The position of one user or item, searched by name. Without a default it can be left empty."""

        def fits(value: str | None) -> bool:
            return default is None if value is None else find(ids, value) is not None

        start = None if default is None else ids.labels[default]
        if (typed := st.session_state.get(self.key(name))) and not fits(typed):
            st.toast("Nothing in the data has that name or id.", icon=":material/search_off:")
        tie = self._prepare(name, start, lambda one: ids.labels[ids.index.get_loc(one)], fits)
        current = st.session_state[self.key(name)]
        options = _options(ids, counts, [current] if current else [])
        more |= {"index": None, "placeholder": more.get("placeholder", "Search")} if default is None else {}
        value = st.selectbox(label, options, accept_new_options=len(ids) > _MOST_OPTIONS, **tie, **more)
        if (position := None if value is None else find(ids, value)) is not None:
            self.parameters[name] = ids.ids[position]
        return position

    def pick_several(self, name: str, label: str, ids: IdMap, counts: np.ndarray, **more: Any) -> np.ndarray:
        def parse(text: str) -> list[str]:
            return [ids.labels[ids.index.get_loc(one)] for one in text.split(_SEPARATOR)[: more["max_selections"]]]

        tie = self._prepare(name, [], parse, lambda labels: all(find(ids, one) is not None for one in labels))
        options = _options(ids, counts, st.session_state[self.key(name)])
        positions = np.array(
            [find(ids, one) for one in st.multiselect(label, options, select_all=False, **tie, **more)], int
        )
        if len(positions):
            self.parameters[name] = _SEPARATOR.join(ids.ids[positions])
        return positions

    def cell(self, name: str, data: Dataset) -> tuple[int, int] | None:
        """The positions of a user and an item that were `set` by a click."""

        def parse(text: str) -> tuple[int, int]:
            user, item = text.split(_SEPARATOR)
            return data.users.index.get_loc(user), data.items.index.get_loc(item)

        cell = st.session_state[self._prepare(name, None, parse, lambda _: True)["key"]]
        if cell:
            self.parameters[name] = data.users.ids[cell[0]] + _SEPARATOR + data.items.ids[cell[1]]
        return (cell[0], cell[1]) if cell else None

    def carry(self, name: str, text: str) -> None:
        """For state that is no single control."""
        if text:
            self.parameters[name] = text

    def take(self, name: str) -> str | None:
        return self._incoming.pop(name, None)


def _options(ids: IdMap, counts: np.ndarray, chosen: list[str]) -> list[str]:
    """The busiest first. Where there are too many to send, the rest are found by typing a name or an id."""
    labels = ids.labels[most_active(counts + 1, _MOST_OPTIONS)].tolist()
    return labels + [label for label in chosen if label not in labels]


def find(ids: IdMap, text: str) -> int | None:
    for column in (ids.labels, ids.ids):
        if len(found := np.flatnonzero(column == text)):
            return int(found[0])
    return None
