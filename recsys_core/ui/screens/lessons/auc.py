"""Lesson 6."""

from functools import partial

import streamlit as st

from recsys_core.figures.lessons import roc_staircase, verdict_grid
from recsys_core.lessons import count, read_scores, score_table
from recsys_core.ui.screens.lessons.editor import Editor
from recsys_core.ui.screens.lessons.formulas import show_formula
from recsys_core.ui.screens.lessons.lesson import LECTURE, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View

_FIRST_SHOWN = "third"  # the one with a lost pair
_SCORES = Editor("scores", partial(score_table, _FIRST_SHOWN))
_EXAMPLES = {"first": "Example 1", "second": "Example 2", "third": "Example 3", "level": "All level"}
_OUTCOMES = {1: "won", 0: "tied", -1: "lost"}


def _show(view: View) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        example = view.choice("example", "Start from", _EXAMPLES, default=_FIRST_SHOWN, label_visibility="collapsed")
        if example != view.get("filled_from", _FIRST_SHOWN):
            view.set("filled_from", example)
            _SCORES.fill(score_table(example))
        result = count(_SCORES.edit(view, read_scores))
        rows, columns = ([f"{name} ({score:g})" for name, score in side] for side in (result.clicked, result.others))
        text = [[_OUTCOMES[outcome] for outcome in row] for row in result.outcomes.tolist()]
        grid = verdict_grid(result.outcomes, text, rows, columns, max(190, 60 + 32 * len(rows)))
        chart(grid, "Each clicked album against each unclicked one", "pairs")
    with right.container(gap="xsmall"):
        chart(roc_staircase(result.roc, result.auc, len(rows), len(columns), 350), "The ROC staircase", "roc")
        won, tied = result.pairs(1), result.pairs(0)
        credit = rf"{won}\text{{ won}}" + (rf"+\frac12\cdot{tied}\text{{ tied}}" if tied else "")
        pairs = rf"{len(rows)}\times{len(columns)}\text{{ pairs}}"
        show_formula(rf"\mathrm{{AUC}}=\frac{{{credit}}}{{{pairs}}}=\mathbf{{{result.auc:.3g}}}")
        st.text("Walk down the ranking: up for a clicked album, right for an unclicked one. Each box is one pair.")


LESSON = Lesson(
    "AUC",
    "Set each clicked album against each unclicked one: the pair is won if the clicked album scores higher. "
    "AUC is the share of pairs won, and also the area under the staircase. Only the order of the scores matters.",
    _SCORES,
    _show,
    "Examples 1 and 2 have different scores and the same AUC. Change one score in example 3 to win the lost pair, "
    "then find scores that give 0.",
    LECTURE,
    "The lecture gives a tie nothing. Here it gets half, so that a model with no opinion scores 0.5, as guessing does. "
    "Example 3 has the lecture's order, with scores of our own.",
)
