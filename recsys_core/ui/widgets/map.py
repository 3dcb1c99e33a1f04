"""The taste map and what is read off it."""

import streamlit as st

from recsys_core.evaluation import Run
from recsys_core.explain import Plane, axis_ends, factor_plane, principal_plane
from recsys_core.figures import ITEM
from recsys_core.models import FactorModel
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import Workspace


def default_plane(run: Run) -> Plane:
    return run.derived(_default_plane)


def _default_plane(run: Run) -> Plane:
    model = run.model
    if isinstance(model, FactorModel) and model.factor_count == 2:
        return factor_plane(model, 0, 1)
    return principal_plane(model)


def choose_plane(run: Run, view: View) -> Plane:
    model = run.model
    if not isinstance(model, FactorModel) or model.factor_count < 2:
        return default_plane(run)
    few = model.factor_count == 2
    if (
        view.choice(
            "axes", "Axes", {"pca": "Widest view (PCA)", "factors": "Two factors"}, default="factors" if few else "pca"
        )
        == "pca"
    ):
        return principal_plane(model) if few else default_plane(run)
    factors = {number: f"Factor {number}" for number in range(1, model.factor_count + 1)}
    across, up = view.choice("x", "Across", factors, st.selectbox), view.choice("y", "Up", factors, st.selectbox, 2)
    return factor_plane(model, across - 1, up - 1)


def select_point(view: View, workspace: Workspace, point: str) -> None:
    """Puts a clicked point into the search box of its side."""
    side, position = map(int, point.split(":"))
    data = workspace.project.data
    labels = (data.items if side == ITEM else data.users).labels
    if position < len(labels):  # the data may have been freed since the map was drawn
        view.set("item", labels[position] if side == ITEM else None)
        view.set("person", None if side == ITEM else labels[position])


def show_axis_ends(run: Run, plane: Plane) -> None:
    ends = [side for axis in (0, 1) for side in axis_ends(plane.items[:, axis], run.trial.train.item_counts)]
    grid = st.grid(4, min_column_width=150)
    titles = ("west: Left", "east: Right", "south: Bottom", "north: Top")
    for title, items in zip(titles, ends, strict=True):
        with grid.container(gap="xxsmall"):
            st.markdown(f"**:material/{title} end**")
            st.text("\n".join("• " + run.model.items.labels[items]))
