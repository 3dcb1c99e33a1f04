"""Lesson 3."""

import streamlit as st

from recsys_core.figures import waterfall
from recsys_core.figures.lessons import rating_grid
from recsys_core.lessons import as_matrix, filling, parts, read_ratings, stages
from recsys_core.ui.screens.lessons.controls import pick_cell
from recsys_core.ui.screens.lessons.editor import RATINGS
from recsys_core.ui.screens.lessons.formulas import factor, number, show_formula
from recsys_core.ui.screens.lessons.lesson import TUTORIAL, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View

_STAGES = {1: "The average", 2: "\\+ person", 3: "\\+ film", 4: "\\+ tastes"}
_SYMBOLS = r"\mu", "b_u", "b_i", r"w_u\cdot h_i"


def _show(view: View) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        data = RATINGS.edit(view, read_ratings)
        with st.container(horizontal=True, wrap=False):
            user, item = pick_cell(view, data, 2, 4)
    with right:
        count = view.choice("terms", "Build up to", _STAGES, default=4, label_visibility="collapsed")
        picture, sentence = st.container(), st.container()
        models = stages(data, view.toggle("learn_mean", "Learn μ by gradient too, as the tutorial does"))
    values, filled = parts(models[-1], user, item)[:count], [filling(model) for model in models[:count]]
    users, items, predictions = data.users.labels, data.items.labels, filled[-1].predictions
    with picture:
        grid = rating_grid(predictions, as_matrix(data), users, items, [(user, item)], 330)
        chart(grid, "Every prediction, from the terms so far", "grid")
    errors = " → ".join(f"{stage.known_error:.2f}" for stage in filled)
    sentence.text(f"Error on the known ratings (dots): {errors}")
    with left.container(gap=None):
        labels = (
            "Average rating",
            f"{users[user]}'s generosity",
            f"{items[item]}'s reputation",
            "How their tastes match",
        )
        figure = waterfall(list(zip(labels, values, strict=False)), "Prediction")
        figure.update_traces(textposition="outside", constraintext="none", textfont_size=14)
        chart(figure.update_yaxes(tickfont_size=14), "The terms of one prediction", "terms")
        terms = "+".join(rf"\underset{{{symbol}}}{{{factor(v)}}}" for symbol, v in zip(_SYMBOLS, values, strict=False))
        show_formula(rf"\hat r_{{ui}}={terms}=\mathbf{{{number(predictions[user, item])}}}")


LESSON = Lesson(
    "Biases",
    "Much of a rating is not taste: some people are generous, and some films please everybody. "
    "So start from the average, add a bias for the person and one for the film, and leave the factors only the rest.",
    RATINGS,
    _show,
    "Go back to the average and add one term at a time: a person's bias moves a whole row, a film's a whole column. "
    "Then give Steve 5 for everything and see which term takes it up.",
    TUTORIAL,
    "The tutorial starts each bias at a raw average, which counts the average three times in the first prediction. "
    "Here the biases start at zero.",
)
