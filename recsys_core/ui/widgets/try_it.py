"""A list for somebody new, which follows each like and dismissal."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.data import Dataset, narrowed
from recsys_core.evaluation import Run
from recsys_core.explain import top_list, varied
from recsys_core.figures import Spotlight, taste_map
from recsys_core.models import History, Model
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.map import default_plane
from recsys_core.ui.widgets.view import View

_OFFERED = 6
_LISTED = 8
_MOST_IN_A_LINK = 100


@dataclass
class Picks:
    """By item position. Small enough to live in the session, so it outlasts an eviction."""

    values: dict[int, float] = field(default_factory=dict)
    dismissed: set[int] = field(default_factory=set)
    changes: int = 0  # part of each control's key, so that the controls come back blank

    def give(self, item: int, value: float | None) -> None:
        """None dismisses the item."""
        self.forget([item])
        if value is None:
            self.dismissed.add(item)
        else:
            self.values[item] = value

    def forget(self, items: list[int]) -> None:
        self.values = {item: value for item, value in self.values.items() if item not in items}
        self.dismissed, self.changes = self.dismissed - set(items), self.changes + 1

    @property
    def items(self) -> list[int]:
        return [*self.values, *sorted(self.dismissed)]


def picks_of(view: View, data: Dataset) -> Picks:
    picks = st.session_state.setdefault(view.key("picks"), Picks())
    if linked := view.take("picks"):
        low, high = data.scale or (1e-9, 1e9)
        try:
            for one, value in (entry.rsplit(":", 1) for entry in linked.split("|")):
                if value != "no" and not low <= float(value) <= high:
                    raise ValueError(value)
                picks.give(data.items.index.get_loc(one), None if value == "no" else float(value))
        except (ValueError, KeyError):
            picks.forget(picks.items)
            st.warning("The link's picks do not fit this data, and were ignored.", icon=":material/link_off:")
    return picks


def _carry(view: View, picks: Picks, data: Dataset) -> None:
    if len(picks.items) > _MOST_IN_A_LINK:
        return
    marks = {item: f"{value:g}" for item, value in picks.values.items()} | dict.fromkeys(picks.dismissed, "no")
    view.carry("picks", "|".join(f"{data.items.ids[item]}:{mark}" for item, mark in marks.items()))


def show_try_it(
    visit: Visit, run: Run, allowed: np.ndarray | None = None, repeats: bool = False
) -> tuple[Model, list[int]]:
    """Returns the model's view of you, and your list."""
    train, words, picks = run.trial.train, run.words, picks_of(visit.view, run.trial.train)
    you = run.model.adopt(History.of(train, picks.values, picks.dismissed))
    allowed, repeats = narrowed(allowed, run.trial.test.allowed), repeats or run.trial.goal.repeats
    if picks.dismissed:
        allowed = np.ones(len(train.items), bool) if allowed is None else allowed.copy()
        allowed[list(picks.dismissed)] = False
    listed = top_list(you, 0, _LISTED, allowed, repeats)
    _carry(visit.view, picks, train)

    plane = default_plane(run)
    asking, answer = st.columns(2, gap="medium")
    with asking:
        st.markdown(f"**{'Rate' if you.predicts_ratings else 'Like'} a few {words.items}**")
        wanted = visit.view.pick(
            "search", "Search", train.items, train.item_counts, placeholder=f"Search all {words.items}",
            label_visibility="collapsed", icon=":material/search:",
        )  # fmt: skip
        offered = [
            item
            for item in dict.fromkeys([wanted, *varied(plane.items, train.item_counts).tolist()])
            if item is not None
        ]
        with st.container(gap="xxsmall"):
            for item in [item for item in offered if item not in picks.items][:_OFFERED]:
                _row(picks, train, item, train.items.labels[item], "offer", you.predicts_ratings)
        _show_picks(picks, train, you.predicts_ratings)
    with answer:
        personal = bool(you.informed_users[0])
        st.markdown("**Your list**" if personal else "**Your list** · a fallback until you pick something")
        with st.container(gap="xxsmall", key="your_list"):
            for item, row in listed.iterrows():
                notes = [f"{row['predicted']:.1f}"] if you.predicts_ratings else []
                notes += ["fallback"] if personal and row["fallback"] else []
                _row(picks, train, item, " · ".join([f"{row['rank']}. {row['name']}", *notes]), "list", False)
    return you, listed.index.tolist()


def show_your_map(visit: Visit, run: Run, you: Model, height: int) -> None:
    train, plane, picks = run.trial.train, default_plane(run), picks_of(visit.view, run.trial.train)
    spotlight = Spotlight(list(picks.values)[-12:], [], plane.place(you) if you.informed_users[0] else None, "You")
    look: dict[str, Any] = {"show_users": False, "by_category": False, "height": height, "most_items": 300}
    figure = taste_map(plane, train, run.words, spotlight, **look)
    chart(figure.update_layout(showlegend=False, xaxis_title=None, yaxis_title=None), "You on the taste map")


def _row(picks: Picks, data: Dataset, item: Any, text: str, place: str, stars: bool) -> None:
    key = f"{place}/{item}/{picks.changes}"
    low, high = data.scale or (1.0, 1.0)
    # On a scale of half stars, one star is still 1.
    values = np.arange(1.0, 6) if high == 5 and 0 <= low <= 1 else np.linspace(low, high, 5)

    def answered() -> None:
        if (answer := st.session_state[key]) is not None:
            picks.give(item, float(values[answer]) if stars else float(high) if answer else None)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(text, width="stretch")
        st.feedback("stars" if stars else "thumbs", key=key, on_change=answered)


def _show_picks(picks: Picks, data: Dataset, rated: bool) -> None:
    if not picks.items:
        return
    if unseen := sum(not data.item_counts[item] for item in picks.items):
        st.caption(f"{unseen} of your picks had all their rows hidden for testing, so this model cannot use them.")
    marks = {item: f"{value:g} · " if rated else "" for item, value in picks.values.items()}
    labels = {marks.get(item, "Not for me: ") + data.items.labels[item]: item for item in picks.items}
    key = f"picked/{picks.changes}"
    st.multiselect(
        f"Your picks ({len(labels):,}). Remove one to see the list without it.",
        list(labels),
        list(labels),
        key=key,
        on_change=lambda: picks.forget([item for label, item in labels.items() if label not in st.session_state[key]]),
        wrap=True,
    )


def start_from_user(visit: Visit, run: Run) -> None:
    """A control that replaces the picks with an existing user's history."""
    train, picks = run.trial.train, picks_of(visit.view, run.trial.train)
    user = visit.view.pick("as", f"Start from a {run.words.user}", train.users, train.user_counts)
    history = {}
    if user is not None:
        history = dict(
            zip(train.item[train.rows_of(user)].tolist(), train.value[train.rows_of(user)].tolist(), strict=True)
        )

    def copy() -> None:
        picks.forget(picks.items)
        picks.values = history

    st.button("Use their history", on_click=copy, disabled=user is None, help="Then remove something to ask “what if?”")
