"""Controls that keep their values across pages and, for a sample, carry them in the address."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.data import Dataset, IdMap
from recsys_core.ui.widgets import id_search
from recsys_core.ui.widgets.binding import Binding
from recsys_core.workspace import FLAGS, as_text

_SEPARATOR = "|"


class View(Binding):
    def __init__(self, scope: str, incoming: dict[str, str]) -> None:
        super().__init__(scope, incoming)
        self.parameters: dict[str, str] = {}

    def linked(self, name: str) -> str | None:
        """The link's text for a name, left for its control to take."""
        return self._incoming.get(name)

    def read_as(self, old: str, name: str) -> None:
        if (text := self.take(old)) is not None:
            self._incoming[name] = text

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
        tie = self.tie(name, default, by_text.__getitem__, lambda value: value in options)
        # The browser holds a choice by its label, and keeps an outdated one unless the value is set again.
        if self.get(f"{name}/labels", labels := hash(tuple(options.items()))) != labels:
            self.set(name, self.get(name))
        self.set(f"{name}/labels", labels)
        more |= {"required": True} if widget in (st.segmented_control, st.pills) else {}
        value = widget(label, list(options), format_func=options.get, **tie, **more)
        self.parameters[name] = as_text(value)
        return value

    def toggle(self, name: str, label: str, default: bool = False, **more: Any) -> bool:
        tie = self.tie(name, default, FLAGS.__getitem__)
        value = st.toggle(label, **tie, **more)
        self.parameters[name] = as_text(value)
        return value

    def slider(self, name: str, label: str, low: int, high: int, default: int, **more: Any) -> int:
        value = st.slider(label, low, high, **self.tie(name, default, int, lambda v: low <= v <= high), **more)
        self.parameters[name] = str(value)
        return int(value)

    def several(self, name: str, label: str, options: Sequence[str], **more: Any) -> list[str]:
        tie = self.tie(name, [], lambda text: text.split(_SEPARATOR), set(options).issuperset)
        values = st.multiselect(label, options, select_all=False, **tie, **more)
        if values:
            self.parameters[name] = _SEPARATOR.join(values)
        return values

    def pick(
        self, name: str, label: str, ids: IdMap, counts: np.ndarray, default: int | None = None, **more: Any
    ) -> int | None:
        """The position of one user or item, searched by name. Without a default it can be left empty."""

        def fits(value: str | None) -> bool:
            return default is None if value is None else id_search.find(ids, value) is not None

        start = None if default is None else ids.labels[default]
        if typed := self.get(name):
            found = _labels_for(ids, counts, [typed])
            if found != [typed]:
                self.set(name, found[0] if found else start)
        tie = self.tie(name, start, lambda one: ids.labels[ids.index.get_loc(one)], fits)
        current = self.get(name)
        options = id_search.options(ids, counts, [current] if current else [])
        more |= {"index": None, "placeholder": more.get("placeholder", "Search")} if default is None else {}
        value = st.selectbox(label, options, accept_new_options=len(ids) > id_search.MOST_OPTIONS, **tie, **more)
        if (position := None if value is None else id_search.find(ids, value)) is not None:
            self.parameters[name] = ids.ids[position]
        return position

    def pick_several(self, name: str, label: str, ids: IdMap, counts: np.ndarray, **more: Any) -> np.ndarray:
        def parse(text: str) -> list[str]:
            return [ids.labels[ids.index.get_loc(one)] for one in text.split(_SEPARATOR)[: more["max_selections"]]]

        tie = self.tie(name, [], parse)
        if (chosen := _labels_for(ids, counts, self.get(name))) != self.get(name):
            self.set(name, chosen)
        if len(ids) > id_search.MOST_OPTIONS:
            more |= {"accept_new_options": True, "placeholder": "Choose, or type any name or id"}
        labels = st.multiselect(label, id_search.options(ids, counts, chosen), select_all=False, **tie, **more)
        positions = np.array([id_search.find(ids, one) for one in labels], int)
        if len(positions):
            self.parameters[name] = _SEPARATOR.join(ids.ids[positions])
        return positions

    def cell(self, name: str, data: Dataset) -> tuple[int, int] | None:
        """The positions of a user and an item that were `set` by a click."""

        def parse(text: str) -> tuple[int, int]:
            user, item = text.split(_SEPARATOR)
            return data.users.index.get_loc(user), data.items.index.get_loc(item)

        self.tie(name, None, parse)
        if cell := self.get(name):
            self.parameters[name] = data.users.ids[cell[0]] + _SEPARATOR + data.items.ids[cell[1]]
        return (cell[0], cell[1]) if cell else None

    def carry(self, name: str, text: str) -> None:
        """For state that is no single control."""
        if text:
            self.parameters[name] = text


def _labels_for(ids: IdMap, counts: np.ndarray, typed: list[str]) -> list[str]:
    """Each once. What matches nothing is dropped, with a word to the visitor."""
    labels = [id_search.label_for(ids, counts, text) for text in typed]
    if None in labels:
        st.toast("Nothing in the data has that name or id.", icon=":material/search_off:")
    return [label for label in dict.fromkeys(labels) if label is not None]
