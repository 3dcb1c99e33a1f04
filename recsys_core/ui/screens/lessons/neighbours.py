"""Lesson 1."""

import streamlit as st

from recsys_core.data import listed
from recsys_core.figures.lessons import similarity_grid
from recsys_core.lessons import Vote, as_matrix, read_ratings, vote
from recsys_core.ui.screens.lessons.controls import pick_cell
from recsys_core.ui.screens.lessons.editor import RATINGS
from recsys_core.ui.screens.lessons.formulas import factor, number, show_formula
from recsys_core.ui.screens.lessons.lesson import TUTORIAL, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View


def _show(view: View) -> None:
    table, controls = st.columns(2, gap="medium")
    with table:
        data = RATINGS.edit(view, read_ratings)
    with controls:
        with st.container(horizontal=True, wrap=False):
            user, item = pick_cell(view, data, 3, 0)
        k = view.slider("k", "Neighbours who get a say (k)", 1, 4, 2)
        if (real := as_matrix(data)[user, item]) >= 0:
            st.caption(f"This cell is known to be {real:g}, which has shaped the similarities: it is no fair test.")
    sides = {"user_knn": "From similar people", "item_knn": "From similar films"}
    for column, (algorithm, title) in zip(st.columns(2, gap="medium"), sides.items(), strict=True):
        with column.container(gap="xsmall"):
            _show_vote(title, vote(algorithm, data, user, item, k))


def _show_vote(title: str, result: Vote) -> None:
    st.markdown(f"**{title}: {result.prediction:.2f}**")
    chosen = [(result.row, term.position) for term in result.neighbours]
    figure = similarity_grid(result.similarities, result.names, chosen, max(190, 55 + 26 * len(result.names)))
    chart(figure, f"{title}: Pearson similarities, with the neighbours framed", title)
    average = f"{result.names[result.row]}'s average"
    if not result.neighbours:
        st.text(f"No neighbour has a defined similarity, so {average} is all there is to go on.")
        return
    votes = "+".join(rf"{factor(term.weight)}\cdot{factor(term.value)}" for term in result.neighbours)
    weights = "+".join(number(abs(term.weight)) for term in result.neighbours)
    show_formula(rf"{number(result.average)}+\frac{{{votes}}}{{{weights}}}=\mathbf{{{number(result.prediction)}}}")
    st.text(
        f"{average}, moved by {listed([f'{term.term} ({term.contribution:+z.2f})' for term in result.neighbours])}."
    )


LESSON = Lesson(
    "Neighbours",
    "To guess a rating, ask the most similar people who saw the film, or the most similar films that the person saw. "
    "Each neighbour's vote is its similarity times how far its rating lies from its own average.",
    RATINGS,
    _show,
    "Choose Joe and Forrest Gump. Joe's only neighbours have the opposite taste, so their love of it counts against "
    "it. And as everybody rated that film alike, its similarities to other films are undefined and count as 0.",
    TUTORIAL,
    "For Steve and Titanic the tutorial prints 1.36, which is the fraction before Steve's average is added. "
    "Its 2.73, and its −0.005 between Joe and Steve, come from rounding on the way.",
)
