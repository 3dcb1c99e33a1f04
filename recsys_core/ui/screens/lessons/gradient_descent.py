"""Lesson 4."""

import streamlit as st

from recsys_core.figures.lessons import loss_curves, loss_surface
from recsys_core.lessons import MOST_EPOCHS, Path, descend, film_table, read_problem
from recsys_core.ui.screens.lessons.controls import pick_number
from recsys_core.ui.screens.lessons.editor import Editor
from recsys_core.ui.screens.lessons.formulas import show_formula, vector
from recsys_core.ui.screens.lessons.lesson import TUTORIAL, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View

_FILMS = Editor("films", film_table)
_RATES = 0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 1.2
_RULES = {"epochs": "A set number", "tolerance": "Until it settles"}


def _show(view: View) -> None:
    left, right = (column.container(gap="xsmall") for column in st.columns(2, gap="medium"))
    with left:
        problem = _FILMS.edit(view, read_problem)
        rate = pick_number(view, "rate", "Learning rate (α)", _RATES, 0.1)
        with st.container(horizontal=True):
            if view.choice("stop", "How many epochs", _RULES) == "epochs":
                epochs, tolerance = view.slider("epochs", "Epochs", 1, 50, 15), 0.0
            else:
                label = "Moves less than (ε)"
                epochs, tolerance = MOST_EPOCHS, pick_number(view, "tolerance", label, (0.001, 0.01, 0.1), 0.01)
        paths = {
            name: descend(problem, rate, name == "Stochastic", epochs, tolerance) for name in ("Full", "Stochastic")
        }
        start, first = paths["Full"].points[:2]
        show_formula(
            r"w&\leftarrow w+\alpha\cdot\operatorname{mean}_i\,(r_i-w\cdot h_i)\,h_i\quad\text{(first full step)}",
            rf"&={vector(start, 0)}+{rate:g}\cdot{vector((first - start) / rate)}={vector(first)}",
        )
    with right:
        points = {name: path.points for name, path in paths.items()}
        chart(loss_surface(problem.loss, problem.best, points, 360), "Both paths over the loss surface", "surface")
        chart(loss_curves({name: path.losses for name, path in paths.items()}, 150), "The loss by epoch", "losses")
    outcomes = [f"{name} {_outcome(path, tolerance)}." for name, path in paths.items()]
    left.text("\n".join([*outcomes, f"The lowest possible loss is {problem.loss(problem.best):.2f}."]))


def _outcome(path: Path, tolerance: float) -> str:
    if path.ending == "diverged":
        return "diverged: its steps overshoot, and the loss grows"
    how = "settled" if path.ending == "tolerance" else "had not settled" if tolerance else "stopped"
    return f"{how} after epoch {path.epochs}, at a loss of {path.losses[-1]:.2f}"


LESSON = Lesson(
    "Gradient descent",
    "Learning is walking downhill on the squared error. Here the films are known, and we look for one viewer's two "
    "tastes. A full step averages the pull of all ratings; a stochastic step follows just one, and is far cheaper.",
    _FILMS,
    _show,
    "Slide α from crawling to diverging: which path breaks first? Then stop when it settles, and compare a tiny α, "
    "which can stop short of the bottom, with 0.6, at which the stochastic path never comes to rest.",
    f"{TUTORIAL}; the films' numbers are our own",
)
