"""What a visitor has liked, rated and dismissed, and how a link carries it."""

from dataclasses import dataclass, field

import streamlit as st

from recsys_core.data import Dataset
from recsys_core.ui.widgets.view import View

_LONGEST_IN_A_LINK = 2000  # characters; proxies refuse addresses of 8,000, and escaping lengthens them
_DISMISSED, _REMOVED = "no", "out"


@dataclass
class Picks:
    """By item position. Small enough to live in the session, so it outlasts an eviction."""

    values: dict[int, float] = field(default_factory=dict)
    dismissed: set[int] = field(default_factory=set)
    origin: int | None = None  # the user whose history they began as
    changes: int = 0  # part of each control's key, so that the controls come back blank

    def give(self, item: int, value: float | None) -> None:
        """None dismisses the item."""
        self.forget([item])
        if value is None:
            self.dismissed.add(item)
        else:
            self.values[item] = value

    def forget(self, items: list[int]) -> None:
        gone = set(items)
        self.values = {item: value for item, value in self.values.items() if item not in gone}
        self.dismissed, self.changes = self.dismissed - gone, self.changes + 1

    def restart(self, origin: int | None = None, values: dict[int, float] | None = None) -> None:
        self.forget(self.items)
        self.origin, self.values = origin, dict(values or {})

    @property
    def items(self) -> list[int]:
        return [*self.values, *sorted(self.dismissed)]


def values_of(data: Dataset, user: int | None) -> dict[int, float]:
    """A user's history, without what they sent back."""
    if user is None:
        return {}
    rows = data.rows_of(user)
    kept = ~data.returned[rows]
    return dict(zip(data.item[rows][kept].tolist(), data.value[rows][kept].tolist(), strict=True))


def picks_of(view: View, data: Dataset) -> Picks:
    picks: Picks = st.session_state.setdefault(view.key("picks"), Picks())
    origin, entries = view.take("history"), view.take("picks")
    if origin or entries:
        try:
            _read_link(picks, data, origin, entries)
        except (ValueError, KeyError):
            picks.restart()
            st.warning("The link's picks do not fit this data, and were ignored.", icon=":material/link_off:")
    return picks


def _read_link(picks: Picks, data: Dataset, origin: str | None, entries: str | None) -> None:
    user, (low, high) = data.users.index.get_loc(origin) if origin else None, data.scale or (1e-9, 1e9)
    picks.restart(user, values_of(data, user))
    for one, mark in (entry.rsplit(":", 1) for entry in (entries.split("|") if entries else [])):
        item = data.items.index.get_loc(one)
        if mark == _REMOVED:
            picks.forget([item])
        elif mark == _DISMISSED or low <= float(mark) <= high:
            picks.give(item, None if mark == _DISMISSED else float(mark))
        else:
            raise ValueError(mark)


def carry_picks(view: View, picks: Picks, data: Dataset) -> bool:
    """A history travels as its user's id and the changes to it. False if even that is too long for a link."""
    texts = {origin: _changes(picks, data, origin) for origin in (None, picks.origin)}
    origin = min(texts, key=lambda one: len(texts[one]))
    if len(texts[origin]) > _LONGEST_IN_A_LINK:
        return False
    view.carry("history", "" if origin is None else data.users.ids[origin])
    view.carry("picks", texts[origin])
    return True


def _changes(picks: Picks, data: Dataset, origin: int | None) -> str:
    before = values_of(data, origin)
    marks = {item: _REMOVED for item in before if item not in picks.values}
    marks |= {item: f"{value:g}" for item, value in picks.values.items() if before.get(item) != value}
    marks |= dict.fromkeys(sorted(picks.dismissed), _DISMISSED)
    return "|".join(f"{data.items.ids[item]}:{mark}" for item, mark in marks.items())
