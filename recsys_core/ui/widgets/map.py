"""The taste map and what is read off it."""

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.data import likely_fees
from recsys_core.evaluation import Run
from recsys_core.explain import (
    MAPPED_ITEMS,
    NAMED_USERS,
    Plane,
    axis_ends,
    can_be_grouped,
    factor_plane,
    likes,
    map_of,
    person,
    principal_plane,
)
from recsys_core.figures import ITEM, Spotlight, region_colours
from recsys_core.models import FactorModel, Model
from recsys_core.ui.widgets.rows import Card, show_cards
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import Workspace

_MORE_ITEMS = 2000


def widest_plane(run: Run) -> Plane:
    return run.derived(_widest_plane)


def _widest_plane(run: Run) -> Plane:
    return principal_plane(run.model)


def showpieces(run: Run) -> np.ndarray:
    """A mask of the items that may stand for the catalogue: no fees, and nothing that a rule shuts out."""
    return run.derived(_showpieces)


def _showpieces(run: Run) -> np.ndarray:
    goods = ~np.isin(np.arange(len(run.model.items)), likely_fees(run.trial.split.data))
    return goods if run.trial.test.allowed is None else goods & run.trial.test.allowed


def has_few_users(run: Run) -> bool:
    return int(np.count_nonzero(run.trial.train.user_counts)) <= NAMED_USERS


def choose_axes(run: Run, view: View) -> str:
    has_factors = isinstance(run.model, FactorModel) and run.model.factor_count >= 2
    if view.linked("colour") and not view.linked("axes"):
        view.set("axes", "pca")  # links of format 1 name no axes where PCA was all that there was
    options = {"places": "Places", "pca": "PCA"} | ({"factors": "Two factors"} if has_factors else {})
    if can_be_grouped(run.trial.split.data):
        options["groups"] = f"{run.words.user.title()} groups"
    return str(view.choice("axes", "View", options, label_visibility="collapsed"))


def choose_plane(run: Run, view: View, axes: str) -> Plane:
    """Draws the controls that these axes need."""
    model = run.model
    if axes == "pca":
        return widest_plane(run)
    if axes == "factors":
        assert isinstance(model, FactorModel)
        factors = {number: f"Factor {number}" for number in range(1, model.factor_count + 1)}
        across, up = view.choice("x", "Across", factors, st.selectbox), view.choice("y", "Up", factors, st.selectbox, 2)
        return factor_plane(model, across - 1, up - 1)
    known = int(np.count_nonzero(model.train.item_counts))
    if known <= MAPPED_ITEMS:
        return map_of(run)
    sizes = {size: f"{min(size, known):,}" for size in (MAPPED_ITEMS, _MORE_ITEMS)}
    return map_of(run, view.choice("mapped", f"Best-known {run.words.items} to show", sizes))


def person_spotlight(run: Run, plane: Plane, user: int, table: pd.DataFrame, you: Model | None = None) -> Spotlight:
    """A user, or a newcomer, with what they liked and their list."""
    liked, listed = likes(you or run.model, user, run.trial.goal.liked).tolist(), table.index.tolist()
    if you:
        point = plane.place(you) if liked else None
        return Spotlight(
            "You", point=point, liked=liked, listed=listed, captions=("You liked these", "Suggested to you")
        )
    verb = "liked" if run.trial.train.kind == "ratings" else run.words.acted
    name = user_title(run, user)
    return Spotlight(name, user=user, liked=liked, listed=listed, captions=(f"They {verb} these", "Suggested to them"))


def user_title(run: Run, user: int) -> str:
    """For the start of a line. Only our own noun gets the capital."""
    name = person(run.model, user, run.words)
    return name if name == run.model.users.labels[user] else name[0].upper() + name[1:]


def select_point(view: View, workspace: Workspace, point: str) -> None:
    """Puts a clicked point into the search box of its side."""
    side, position = map(int, point.split(":"))
    data = workspace.project.data
    labels = (data.items if side == ITEM else data.users).labels
    if position < len(labels):  # the data may have been freed since the map was drawn
        view.set("item", labels[position] if side == ITEM else None)
        view.set("person", None if side == ITEM else labels[position])


def show_key(run: Run, plane: Plane) -> None:
    """The best-known items of each region, or else those at the ends of each axis."""
    labels, words = run.model.items.labels, run.words
    if plane.regions:
        st.subheader("The places", anchor=False)
        st.caption(f"Each is named after what sets its {words.items} apart. These are its best-known.")
        cards = [
            Card(f"{one.name} · {len(one.items)}", labels[one.items[showpieces(run)[one.items]][:3]], colour)
            for one, colour in zip(plane.regions, region_colours(plane), strict=True)
        ]
        show_cards(cards)
    elif plane.titles:
        ends = [side for axis in (0, 1) for side in axis_ends(plane.items[:, axis], run.trial.train.item_counts)]
        titles = ("← Left end", "→ Right end", "↓ Bottom end", "↑ Top end")
        show_cards([Card(title, labels[items]) for title, items in zip(titles, ends, strict=True)])
