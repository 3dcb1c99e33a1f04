"""Lesson 5."""

import streamlit as st

from recsys_core.data import listed
from recsys_core.figures.lessons import verdict_grid
from recsys_core.lessons import pair_counts, preferences, read_clicks
from recsys_core.ui.screens.lessons.controls import pick_row
from recsys_core.ui.screens.lessons.editor import CLICKS
from recsys_core.ui.screens.lessons.formulas import show_formula
from recsys_core.ui.screens.lessons.lesson import LECTURE, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View

_MARKS = {1: "+", -1: "−", 0: "?"}


def _show(view: View) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        clicks = CLICKS.edit(view, read_clicks)
    with right.container(gap="xsmall"):
        user = pick_row(view, "listener", "Who prefers the row's album to the column's?", clicks.users, 0)
        signs, albums = preferences(clicks, user), clicks.items.labels
        marks = [["" if i == j else _MARKS[sign] for j, sign in enumerate(row)] for i, row in enumerate(signs.tolist())]
        chart(verdict_grid(signs, marks, albums, albums, 320, 26), "Which album is preferred to which", "pairs")
        clicked = int(clicks.user_counts[user])
        others = len(albums) - clicked
        pairs = clicked * others
        show_formula(rf"{clicked}\text{{ clicked}}\times{others}\text{{ unclicked}}=\mathbf{{{pairs}}}\text{{ pairs}}")
        if not pairs:
            st.text(f"{clicks.users.labels[user]} clicked {'every' if clicked else 'no'} album: there are no pairs.")
    total = pair_counts(clicks).sum()
    left.markdown(
        f"1. A clicked album beats an unclicked one (+ and −). Pairs: **{pairs}**\n"
        f"2. Two clicked albums have no known order (?). Pairs: **{clicked * (clicked - 1) // 2}**\n"
        f"3. Nor have two unclicked albums (?). Pairs: **{others * (others - 1) // 2}**\n\n"
        f"All listeners together give BPR **{total}** pairs to learn from, out of {len(clicks)} clicks."
    )
    if len(clicks) and (unplayed := list(albums[clicks.item_counts == 0])):
        left.text(f"That leaves out the pairs with {listed(unplayed)}: BPR never draws an album that nobody clicked.")


LESSON = Lesson(
    "Clicks to pairs",
    "Clicks have no stars, and a blank is no dislike: the listener may never have met the album. "
    "So we claim only that a clicked album ranks above an unclicked one, and leave every other pair open.",
    CLICKS,
    _show,
    "Tick and untick Alex's albums. How many clicks give the most pairs? The recommendation lies in the question "
    "marks between unclicked albums, which the model has to settle from other listeners.",
    f"{LECTURE}, whose listener is Alex here; the others are our own",
)
