"""The taste map, beside the panel of one item or one user."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.data import narrowed
from recsys_core.evaluation import Run
from recsys_core.explain import Plane, baskets_of, list_of, person, prospects, similar_items, similar_users, why
from recsys_core.figures import Spotlight, taste_map
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.audience import audience_download
from recsys_core.ui.widgets.charts import clickable_chart
from recsys_core.ui.widgets.groups import found_groups, show_groups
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
    showpieces,
    user_title,
)
from recsys_core.ui.widgets.rows import Row, choose_row, show_rows, style_rows
from recsys_core.ui.widgets.text import aside, heading
from recsys_core.ui.widgets.together import show_together
from recsys_core.ui.widgets.why import show_reason

_NEIGHBOURS, _LISTED, _LIKE_MINDED, _PROSPECTS, _TYPICAL = 10, 6, 4, 10, 8


def show_map(visit: Visit, run: Run) -> None:
    view, train, words = visit.view, run.trial.train, run.words
    style_rows()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        item = view.pick(
            "item", f"Find {words.an_item}", train.items, train.item_counts, on_change=view.set, args=("person", None)
        )
        user = view.pick(
            "person", f"Find a {words.user}", train.users, train.user_counts, width=160,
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

    def draw(spotlight: Spotlight, width: int = 600) -> None:
        look: dict[str, Any] = {"show_users": show_users, "by_category": by_category, "height": 600, "width": width}
        figure = taste_map(plane, train, words, spotlight, pannable=True, **look)
        clickable_chart(figure, "The taste map", "map", partial(select_point, view, visit.workspace))
        st.caption(_how_to_read(run, plane, bool(spotlight.groups)))

    groups = _placed_groups(run) if axes == "groups" else []
    if groups and item is None and user is None:
        draw(Spotlight(groups=groups), 800)
    else:
        picture, panel = st.columns([65, 35], gap="medium")
        with panel:
            if user is not None:
                item, spotlight = None, _user_panel(visit, run, plane, user, filters)
            else:
                item = int(np.argmax(train.item_counts * showpieces(run))) if item is None else item
                spotlight = _item_panel(visit, run, plane, item, filters)
        with picture:
            draw(replace(spotlight, groups=groups))
    if item is not None:
        _show_buyers(visit, run, item)
    if not groups:
        show_key(run, plane)
    show_groups(visit, run)


def _placed_groups(run: Run) -> list[tuple[str, np.ndarray]]:
    """Groups come from all the rows, and only an item with training rows has a place."""
    placed = [(group.name, group.items[run.model.informed_items[group.items]]) for group in found_groups(run)]
    return [(name, items[:_TYPICAL]) for name, items in placed if len(items)]


def _how_to_read(run: Run, plane: Plane, has_groups: bool) -> str:
    words, known = run.words, np.count_nonzero(run.trial.train.item_counts)
    text = f"{words.items.title()} that the model finds alike lie close. Click any dot to see its neighbours."
    if has_groups:
        text += f" Each plate is a group of {words.users}, tied to the {words.items} most typical of it."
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
    others, similarities = similar_users(model, user, _LIKE_MINDED)
    if len(others):
        heading(f"Nearest in taste to {name}")
        pairs = zip(others, similarities, strict=True)
        show_rows([Row(user_title(run, other), figure=f"{alike:.2f}") for other, alike in pairs])
    return person_spotlight(run, plane, user, table)


def _show_buyers(visit: Visit, run: Run, item: int) -> None:
    has_orders = run.trial.derived(baskets_of) is not None
    *partners, left, right = st.columns([30, 38, 32] if has_orders else [55, 45], gap="medium")
    for column in partners:
        with column:
            show_together(run, item)
    with left:
        heading("Who would like it?")
        user = _choose_prospect(visit, run, item)
        audience_download(visit, run, item)
    with right:
        if user is not None:
            show_reason(why(run.model, user, item, run.trial.goal), user_title(run, user))


def _choose_prospect(visit: Visit, run: Run, item: int) -> int | None:
    model, words, allowed = run.model, run.words, run.trial.test.allowed
    if not model.informed_items[item]:
        st.caption("This model cannot tell.")
    elif allowed is not None and not allowed[item]:
        st.caption(f"A rule keeps this {words.item} off every list.")
    elif (table := prospects(model, run.trial.split.data, item, _PROSPECTS, run.trial.goal)).empty:
        st.caption(f"Every {words.user} has it already.")
    else:
        aside(f"Of those who do not have “{model.items.labels[item]}” anywhere in the data. Click one to see why.")
        rows = ranked_rows(table.assign(name=[user_title(run, user) for user in table.index]))
        return choose_row(rows, table.index.tolist(), visit.view, "prospect", owner=item)
    return None
