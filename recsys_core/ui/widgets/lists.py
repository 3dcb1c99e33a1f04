"""Tables of items."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.data import Dataset, IdMap, Words
from recsys_core.evaluation import Run, sought
from recsys_core.explain import hidden_items, history, named
from recsys_core.ui.widgets.view import View

_ROW_HEIGHT = 32


def item_table(table: pd.DataFrame, noun: str, kind: str = "ratings", rows: int = 10, **more: Any) -> Any:
    column = st.column_config
    config = {
        "rank": column.NumberColumn("#", width=36, pinned=True),
        "name": column.TextColumn(noun.title(), width=190),
        "category": column.TextColumn("Category", width=70),
        "value": column.NumberColumn("Rating" if kind == "ratings" else "Count", width=60),
        "predicted": column.NumberColumn("Predicted", format="%.2f", width=76),
        "hit": column.TextColumn("Hit", width=40, help="Ticked if they really chose it, and the model was not told"),
        "fallback": column.TextColumn("Note", width=70, help="A fallback is not a personal score"),
        "similarity": column.NumberColumn("Similarity", format="%.2f", width=72, help="1 is as alike as can be"),
    }
    if "fallback" in table:
        marks = np.where(table["fallback"], "fallback", "")
        table = table.assign(fallback=marks) if table["fallback"].any() else table.drop(columns="fallback")
    order = sorted(table.columns, key=lambda name: name == "category")
    height = 38 + _ROW_HEIGHT * max(1, min(len(table), rows))
    return st.dataframe(
        table, hide_index=True, column_config=config, column_order=order, height=height, row_height=_ROW_HEIGHT, **more
    )


def clickable_item_table(table: pd.DataFrame, noun: str, view: View, name: str) -> int:
    """The position of the item that was clicked last, or else of the first. `table` is not empty."""
    key, positions = view.key(f"{name}/{hash(tuple(table.index))}"), table.index.tolist()
    remembered = view.key(name)

    def clicked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            st.session_state[remembered] = positions[row]

    if (linked := view.take(name)) and linked.isdecimal() and 1 <= int(linked) <= len(positions):
        st.session_state[remembered] = positions[int(linked) - 1]
    item_table(table, noun, key=key, on_select=clicked, selection_mode="single-cell")
    row = positions.index(st.session_state[remembered]) if st.session_state.get(remembered) in positions else 0
    view.carry(name, str(row + 1) if row else "")
    return int(positions[row])


def show_history(data: Dataset, user: int, words: Words) -> None:
    table = history(data, user)
    st.markdown(f"**What they {'rated' if data.kind == 'ratings' else 'chose'}** · {len(table):,} known to the model")
    item_table(table, words.item, data.kind)


def similarity_table(
    ids: IdMap, positions: np.ndarray, similarities: np.ndarray, noun: str, categories: bool = True
) -> None:
    if len(positions):
        table = named(ids, positions)
        item_table((table if categories else table[["name"]]).assign(similarity=similarities), noun)
    else:
        st.caption(f"The model knows of no {noun} like this one.")


def choose_categories(view: View, items: IdMap) -> list[str]:
    options = list(items.members)[:1000]
    return view.several("categories", "Only these categories", options) if options else []


def list_filters(view: View, items: IdMap) -> tuple[list[str], bool]:
    """The chosen categories, and whether known items may be offered again."""
    help = "Also offer what they already have, as for groceries."
    return choose_categories(view, items), view.toggle("repeats", "Allow repeats", help=help)


def show_recommendations(run: Run, user: int, table: pd.DataFrame, view: View | None = None) -> int | None:
    """With a view the rows can be clicked, and the chosen item is returned."""
    split, words = run.trial.split, run.words
    if table.empty:
        st.info(f"There is nothing left to offer: they already have every {words.item} that fits.")
        return None
    hidden = hidden_items(run.trial, user)
    hits = table.index.isin(hidden)
    st.markdown(f"**Their top {len(table)}**" + (" · click one to see why" if view else ""))
    table = table if split.too_small else table.assign(hit=np.where(hits, "✓", ""))
    item = clickable_item_table(table, words.item, view, "place") if view else None
    if not view:
        item_table(table, words.item)
    if not split.too_small:
        st.caption(f"✓ marks {sought(run.trial)}, unknown to the model: {hits.sum()} of {len(hidden)} are on the list.")
    return item
