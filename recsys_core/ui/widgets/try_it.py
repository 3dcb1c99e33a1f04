"""A list for somebody new, which follows each like and dismissal."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.data import Dataset, narrowed
from recsys_core.evaluation import Run
from recsys_core.explain import list_of, map_of, varied
from recsys_core.models import History, Model
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.lists import Filters, ranked_rows
from recsys_core.ui.widgets.map import showpieces
from recsys_core.ui.widgets.picks import Picks, carry_picks, picks_of, values_of
from recsys_core.ui.widgets.rows import Row, show_row


class You(NamedTuple):
    picks: Picks
    model: Model  # its view of you
    table: pd.DataFrame  # your list


def meet_you(visit: Visit, run: Run, length: int, filters: Filters | None = None) -> You:
    train, (categories, repeats) = run.trial.train, filters or Filters([])
    picks = picks_of(visit.view, train)
    model = run.model.adopt(History.of(train, picks.values, picks.dismissed))
    welcome = ~np.isin(np.arange(len(train.items)), list(picks.dismissed))
    table = list_of(run, 0, length, narrowed(welcome, train.items.in_categories(categories)), repeats, model)
    if not carry_picks(visit.view, picks, train) and visit.project.sample:
        st.warning(
            "These picks are too many for a link, so the address does not carry them.", icon=":material/link_off:"
        )
    return You(picks, model, table)


def show_questions(visit: Visit, run: Run, you: You, count: int) -> None:
    train, words, picks = run.trial.train, run.words, you.picks
    wanted = visit.view.pick(
        "search", "Search", train.items, train.item_counts, placeholder=f"Search all {words.items}",
        label_visibility="collapsed", icon=":material/search:",
    )  # fmt: skip
    suggested = varied(map_of(run).items, train.item_counts * showpieces(run))
    offered, answered = dict.fromkeys(([] if wanted is None else [wanted]) + suggested.tolist()), set(picks.items)
    with st.container(gap=None):
        for n, item in enumerate([item for item in offered if item not in answered][:count]):
            row = Row(train.items.labels[item], "" if train.item_counts[item] else "The model has never seen it")
            _answerable(picks, train, item, row, "offer", n, you.model.predicts_ratings)


def show_your_list(run: Run, you: You) -> None:
    if you.table.empty:
        st.caption(f"No {run.words.item} that fits is left to offer.")
    with st.container(gap=None, key="your_list"):
        for n, (item, row) in enumerate(zip(you.table.index.tolist(), ranked_rows(you.table), strict=True)):
            _answerable(you.picks, run.trial.train, item, row, "list", n, stars=False)


def _answerable(picks: Picks, data: Dataset, item: int, row: Row, place: str, number: int, stars: bool) -> None:
    key = f"{place}/{item}/{picks.changes}"
    low, high = data.scale or (1.0, 1.0)
    # On a scale of half stars, one star is still 1.
    values = np.arange(1.0, 6) if high == 5 and 0 <= low <= 1 else np.linspace(low, high, 5)

    def answered() -> None:
        if (answer := st.session_state[key]) is not None:
            picks.give(item, float(values[answer]) if stars else float(high) if answer else None)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap=None, key=f"row-{place}-{number}"):
        show_row(row)
        st.feedback("stars" if stars else "thumbs", key=key, on_change=answered)


def show_picks(you: You) -> None:
    picks, data = you.picks, you.model.train
    if not picks.items:
        return
    if unseen := sum(not data.item_counts[item] for item in picks.items):
        st.caption(f"The model has never seen {unseen} of your picks, and cannot use them.")
    rated = data.kind == "ratings" and (you.model.predicts_ratings or picks.origin is not None)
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
    st.button(
        "Use their history",
        on_click=picks.restart,
        args=(user, values_of(train, user)),
        disabled=user is None,
        help="Then remove something to ask “what if?”",
    )
