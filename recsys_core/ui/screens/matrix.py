"""What goes with a window of the matrix: its file, and the factors or similarities behind it."""

import numpy as np
import streamlit as st

from recsys_core.data import Words, listed
from recsys_core.explain import Window, window
from recsys_core.exports import csv_bytes
from recsys_core.figures import signed_matrix
from recsys_core.models import FactorModel, Model, NeighbourModel
from recsys_core.ui.widgets.charts import chart
from recsys_core.workspace import Project

_SHOWN_FACTORS = 4


def window_csv(size: int, users: np.ndarray, items: np.ndarray, project: Project, name: str) -> bytes:
    return csv_bytes(window(project.runs[name], size, users, items).to_frame().reset_index(allow_duplicates=True))


def show_insides(model: Model, shown: Window, words: Words) -> None:
    if isinstance(model, FactorModel):
        _show_factors(model, shown, words)
    elif isinstance(model, NeighbourModel):
        _show_similarities(model, shown, words)


def _show_factors(model: FactorModel, shown: Window, words: Words) -> None:
    count = min(model.factor_count, _SHOWN_FACTORS)
    names = [f"Factor {number + 1}" for number in range(count)]
    st.subheader("The factors behind it", anchor=False)
    part = f" These are the strongest {count} of {model.factor_count}." if count < model.factor_count else ""
    st.caption(f"A score is its row of W times its column of Hᵀ, plus any biases{_time(model, words)}.{part}")
    w, h = model.user_factors[shown.users, :count], model.item_factors[shown.items, :count]
    st.markdown(f"**W** · {words.users}")
    chart(signed_matrix(w, shown.user_labels, names), "The users' factors")
    st.markdown(f"**Hᵀ** · {words.items}")
    chart(signed_matrix(h.T, names, shown.item_labels), "The items' factors")


def _time(model: Model, words: Words) -> str:
    if (timing := model.timing) is None:
        return ""
    terms = {f"the {words.item}'s trend": timing.trend, f"the {words.user}'s own past": timing.reorder}
    used = [term for term, values in terms.items() if values is not None]
    return f", and then adjusted for {listed(used)}" if used else ""


def _show_similarities(model: NeighbourModel, shown: Window, words: Words) -> None:
    rows, labels = (shown.users, shown.user_labels) if model.by_users else (shown.items, shown.item_labels)
    similarities = model.similarity.table(rows)[:, rows].toarray()
    np.fill_diagonal(similarities, np.nan)
    st.subheader(f"How alike the {words.users if model.by_users else words.items} are", anchor=False)
    dropped = " Negative ones count as 0." if model.algorithm.positive_only and model.predicts_ratings else ""
    st.caption(f"The similarities that weigh each neighbour.{dropped}")
    chart(signed_matrix(similarities, labels, labels), "The similarity matrix")
