"""Lesson 2."""

import numpy as np
import streamlit as st

from recsys_core.data import Dataset, listed
from recsys_core.figures import style
from recsys_core.figures.lessons import Move, Points, product_grid, rating_grid, taste_plane
from recsys_core.lessons import (
    Update,
    as_matrix,
    filling,
    not_in_print,
    read_ratings,
    replay,
    three_fillings,
    tutorial_mf,
)
from recsys_core.ui.screens.lessons.controls import stepper
from recsys_core.ui.screens.lessons.editor import RATINGS
from recsys_core.ui.screens.lessons.formulas import factor, number, show_formula, vector
from recsys_core.ui.screens.lessons.lesson import TUTORIAL, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View

_FIRST_EPOCHS = 7  # by then the points have left the origin, and single steps are still large
_PARTS = {"random": "Random start", "printed": "Printed factors", "svd": "Beside SVD and PCA"}
_METHODS = {
    "mf": ("Factorisation", "skips the blanks"),
    "svd": ("SVD", "takes a blank for 0"),
    "pca": ("PCA", "takes a blank for the film's average"),
}


def _show(view: View) -> None:
    left, right = (column.container(gap="xsmall") for column in st.columns(2, gap="medium"))
    with left:
        data = RATINGS.edit(view, read_ratings)
    with right:
        restart = {"on_change": view.forget, "args": ("steps",)}
        part = view.choice("part", "Part", _PARTS, label_visibility="collapsed", wrap=False, **restart)
    if part == "svd":
        with right:
            _explain_blanks(data)
        _show_fillings(data)
        return
    with left:
        most, first = tutorial_mf(data).epochs * len(data), 0 if part == "printed" else _FIRST_EPOCHS * len(data) + 1
        steps = stepper(view, "Updates so far", {"One update": 1, "One epoch": len(data)}, most, first)
        model, update = replay(data, steps, part == "printed")
        filled, users, items = filling(model), data.users.labels, data.items.labels
        chosen = [(update.user, update.item)] if update else []
        grid = product_grid(model.w, model.h, filled.predictions, as_matrix(data), users, items, chosen)
        chart(grid, "The factors W and H, and their product", "product")
        st.text(f"After {steps:,} updates the error on the known ratings (dots) is {filled.known_error:.2f}.")
        if part == "printed" and (added := not_in_print(data)):
            st.text(f"Not in the tutorial, and so started at random: {listed(added)}.")
    with right:
        moves = list(map(Move, update.before, update.after, (style.PERSON, style.MODEL))) if update else []
        groups = [Points(users, model.w, style.PERSON, "diamond"), Points(items, model.h, style.MODEL)]
        chart(taste_plane(groups, moves, 330), "People and films in the plane of the two tastes", "plane")
        if update:
            _show_update(data, update)
        else:
            st.text(f"No update yet. The guess for {users[-1]} and {items[0]} is a row of W times a column of Hᵀ:")
            product = rf"{vector(model.w[-1])}\cdot{vector(model.h[0])}"
            show_formula(rf"w\cdot h={product}={number(filled.predictions[-1, 0])}")


def _show_update(data: Dataset, update: Update) -> None:
    algorithm, error = tutorial_mf(data), update.rating - update.guess_before
    st.text(
        f"{data.users.labels[update.user]} gave {data.items.labels[update.item]} {update.rating:g}. "
        f"The guess moved from {update.guess_before:z.2f} to {update.guess_after:z.2f}."
    )
    rate, penalty = f"{algorithm.learning_rate:g}", f"{algorithm.regularization:g}"
    (w, h), (new_w, new_h) = map(vector, update.before), map(vector, update.after)
    show_formula(
        rf"e&=r-w\cdot h={update.rating:g}-{factor(update.guess_before)}={number(error)}",
        rf"w&\mathrel{{+}}={rate}\,(e\,h-{penalty}\,w):\;{w}\to{new_w}",
        rf"h&\mathrel{{+}}={rate}\,(e\,w-{penalty}\,h):\;{h}\to{new_h}",
    )


def _explain_blanks(data: Dataset) -> None:
    st.markdown("SVD and PCA need a full table, so they invent values for the blanks and then fit those as if true.")
    error = r"(r_{ui}-w_u\cdot h_i)^2"
    show_formula(
        rf"\sum_{{{len(data)}\text{{ known}}}}{error}&\quad\text{{against}}\quad"
        rf"\sum_{{\text{{all }}{np.prod(data.shape)}}}{error}"
    )


def _show_fillings(data: Dataset) -> None:
    ratings, panels = as_matrix(data), st.grid(3, min_column_width=300)
    blanks = [(row, column) for row, column in np.argwhere(np.isnan(ratings)).tolist()]
    for name, filled in three_fillings(data).items():
        with panels.container(gap="xxsmall"):
            st.markdown("**{}** {}".format(*_METHODS[name]))
            names = data.users.labels, data.items.labels
            grid = rating_grid(filled.predictions, ratings, *names, blanks, 70 + 36 * len(ratings))
            chart(grid, "{} {}".format(*_METHODS[name]), name)
            guesses = f"Its guesses for the blanks (framed) average {filled.mean_of_blanks:z.2f}. " if blanks else ""
            st.text(f"{guesses}On the known ratings it is off by {filled.known_error:.2f}.")


LESSON = Lesson(
    "Hidden tastes",
    "Two numbers for each person (W) and two for each film (H) can stand in for the whole table: Φ\u00a0≈\u00a0W·Hᵀ. "
    "Each update looks at one known rating and nudges that person and that film to shrink the error.",
    RATINGS,
    _show,
    "Press Play and watch each person swing towards the films they like. Nobody told the model what the two tastes "
    "mean: can you name them?",
    TUTORIAL,
    "The printed factors had not finished learning: choose them and press Play to see their error fall. "
    "The tutorial draws each rating at random, while here they take turns. The diagonal of an SVD holds singular "
    "values, which the tutorial calls eigenvalues.",
)
