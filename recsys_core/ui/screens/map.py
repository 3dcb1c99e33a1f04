"""The taste map, beside the panel of one item or one user."""

from functools import partial

import numpy as np
import streamlit as st

from recsys_core.data import narrowed
from recsys_core.evaluation import Run
from recsys_core.explain import Plane, list_of, person, prospects, similar_items, similar_users, why
from recsys_core.figures import Spotlight, taste_map
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.charts import clickable_chart
from recsys_core.ui.widgets.lists import (
    Filters,
    choose_categories,
    ranked_rows,
    show_filters,
    show_nothing_left,
    show_similar,
    tested_rows,
)
from recsys_core.ui.widgets.map import (
    choose_axes,
    choose_plane,
    has_few_users,
    person_spotlight,
    select_point,
    show_key,
    titled,
)
from recsys_core.ui.widgets.rows import choose_row, show_rows, style_rows
from recsys_core.ui.widgets.text import aside, heading
from recsys_core.ui.widgets.why import show_reason

_NEIGHBOURS, _LISTED, _PROSPECTS = 10, 6, 10


def show_map(visit: Visit, run: Run) -> None:
    view, train, words = visit.view, run.trial.train, run.words
    style_rows()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        item = view.pick(
            "item", f"Find {words.an_item}", train.items, train.item_counts, on_change=view.set, args=("person", None)
        )
        user = view.pick(
            "person", f"Find a {words.user}", train.users, train.user_counts, width=180,
            on_change=view.set, args=("item", None),
        )  # fmt: skip
        axes = choose_axes(run, view)
        options = st.popover("Options", icon=":material/filter_list:")
    with st.container(horizontal=True, width=320) if axes == "factors" else options:
        plane = choose_plane(run, view, axes)
    with options:
        show_users = view.toggle("show_users", f"Show {words.users}", has_few_users(run))
        colourable = bool(train.items.members) and not plane.regions
        by_category = colourable and view.toggle("colour", "Colour by category", True)
        filters = Filters(choose_categories(view, train.items))

    picture, panel = st.columns([65, 35], gap="medium")
    with panel:
        if user is not None:
            item, spotlight = None, _user_panel(visit, run, plane, user, filters)
        else:
            item = _best_known(run) if item is None else item
            spotlight = _item_panel(visit, run, plane, item, filters)
    with picture:
        figure = taste_map(
            plane, train, words, spotlight, show_users=show_users, by_category=by_category, pannable=True, height=600
        )
        clickable_chart(figure, "The taste map", "map", partial(select_point, view, visit.workspace))
        st.caption(_how_to_read(run, plane))
    if item is not None and run.model.informed_items[item]:
        _show_prospects(visit, run, item)
    show_key(run, plane)


def _best_known(run: Run) -> int:
    counts, allowed = run.trial.train.item_counts, run.trial.test.allowed
    return int(np.argmax(counts if allowed is None else counts * allowed))


def _how_to_read(run: Run, plane: Plane) -> str:
    words, known = run.words, np.count_nonzero(run.trial.train.item_counts)
    text = f"{words.items.title()} that the model finds alike lie close. Click any dot to see its neighbours."
    if plane.titles:
        text += " They are measured with all that the model knows, so in two directions some look far away."
    if (drawn := len(plane.drawn(run.trial.train))) < known:
        text += f" These are the {drawn:,} best-known; search finds the rest."
    return text


def _item_panel(visit: Visit, run: Run, plane: Plane, item: int, filters: Filters) -> Spotlight:
    items, words = run.model.items, run.words
    heading(f"Nearest to “{items.labels[item]}”")
    if not run.model.informed_items[item]:
        st.info(f"All rows of this {words.item} were kept for testing, so the model has no place or neighbours for it.")
        return Spotlight()
    show_filters(visit.view, filters)
    allowed = narrowed(run.trial.test.allowed, items.in_categories(filters.categories))
    others, similarities = similar_items(run.model, item, _NEIGHBOURS, allowed)
    show_similar(items, others, similarities, words.item)
    if len(others):
        st.caption("A likeness of 1 is as alike as can be.")
    return Spotlight(items.labels[item], item=item, listed=others.tolist(), captions=("", f"Nearest {words.items}"))


def _user_panel(visit: Visit, run: Run, plane: Plane, user: int, filters: Filters) -> Spotlight:
    model, words = run.model, run.words
    name, table = person(model, user, words), list_of(run, user, _LISTED, model.items.in_categories(filters.categories))
    heading(f"The list of {name}")
    show_filters(visit.view, filters)
    if table.empty:
        show_nothing_left(run)
    else:
        show_rows(tested_rows(run, user, table))
    heading(f"Nearest in taste to {name}")
    show_similar(model.users, *similar_users(model, user, 4), words.user, numbered=False)
    return person_spotlight(run, plane, user, table)


def _show_prospects(visit: Visit, run: Run, item: int) -> None:
    model, words, liked, allowed = run.model, run.words, run.trial.goal.liked, run.trial.test.allowed
    st.subheader("Who would like it?", anchor=False)
    if allowed is not None and not allowed[item]:
        st.caption(f"A rule keeps this {words.item} off every list.")
        return
    table = prospects(model, run.trial.split.data, item, _PROSPECTS, liked)
    if table.empty:
        st.caption(f"Every {words.user} has it already.")
        return
    aside(f"The best prospects for “{model.items.labels[item]}”, of those who do not have it anywhere in the data.")
    table["name"] = [titled(person(model, user, words), run) for user in table.index]
    left, right = st.columns([65, 35], gap="medium")
    with left:
        user = choose_row(ranked_rows(table), table.index.tolist(), visit.view, "prospect", owner=item)
    with right:
        show_reason(why(model, user, item, liked), table["name"][user])
