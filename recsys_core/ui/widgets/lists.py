"""A user's history and list, and the filters on a list."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.data import Dataset, IdMap, listed
from recsys_core.evaluation import Run, sought
from recsys_core.explain import hidden_items, history
from recsys_core.ui.widgets.rows import Row, show_rows
from recsys_core.ui.widgets.text import aside
from recsys_core.ui.widgets.view import View

_TABLE_ROW_HEIGHT = 32
_HISTORY_ROWS = 100


class Filters(NamedTuple):
    categories: list[str]
    repeats: bool = False  # known items may be offered again


def item_table(table: pd.DataFrame, noun: str, kind: str = "ratings", rows: int = 10) -> None:
    column = st.column_config
    config: dict[str, Any] = {
        "rank": column.NumberColumn("#", width=36, pinned=True),
        "name": noun.title(),
        "category": "Category",
        "value": "Rating" if kind == "ratings" else "Count",
        "returned": "Sent back",
    }
    order = sorted(table.columns, key=lambda name: name == "category")
    height = 38 + _TABLE_ROW_HEIGHT * max(1, min(len(table), rows))
    st.dataframe(
        table, hide_index=True, column_config=config, column_order=order, height=height, row_height=_TABLE_ROW_HEIGHT
    )


def ranked_rows(table: pd.DataFrame) -> list[Row]:
    """From a table with the columns rank, name and reason, and perhaps predicted."""
    figures = table["predicted"].map("likely ★ {:.1f}".format) if "predicted" in table else [""] * len(table)
    return [Row(*cells) for cells in zip(table["name"], table["reason"], table["rank"], figures, strict=True)]


def tested_rows(run: Run, user: int, table: pd.DataFrame) -> list[Row]:
    """A user's list, with a tag on what they turned out to want."""
    words, liking = run.words, run.trial.train.kind == "ratings" and run.trial.goal.liked is not None
    act, acted = ("like", "liked") if liking else (words.act, words.acted)
    tag = f"✓ went on to {act} it" if run.trial.looks_forward else f"✓ really {acted} it"
    found = table.index.isin(hidden_items(run.trial, user))
    return [row._replace(tag=tag) if hit else row for row, hit in zip(ranked_rows(table), found, strict=True)]


def show_finds(run: Run, user: int, table: pd.DataFrame) -> None:
    if run.trial.split.too_small:
        return
    if len(wanted := hidden_items(run.trial, user)):
        found = table.index.isin(wanted).sum()
        st.caption(
            f"✓ marks {sought(run.trial)}, which the model was not told. This list holds {found} of {len(wanted)}."
        )
    else:
        st.caption(f"The test has no {sought(run.trial)}, so this list cannot be checked.")


def show_nothing_left(run: Run) -> None:
    st.info(f"There is nothing left to offer: no {run.words.item} that fits is new to them.")


def show_history(data: Dataset, user: int) -> None:
    table, words = history(data, user), data.words
    st.markdown(f"**What they {words.acted}** · {len(table):,}")
    if table.empty:
        st.caption("The model was trained on none of their rows.")
        return
    shown = table.head(_HISTORY_ROWS)
    counted = data.kind == "clicks" and (table["value"] != 1).any()
    figures = shown["value"].map(("★ {:g}" if data.kind == "ratings" else "× {:,g}" if counted else "").format)
    notes = np.where(shown.get("returned", np.zeros(len(shown), bool)), "Sent back", shown.get("category", ""))
    show_rows(
        [Row(name, note, None, figure) for name, note, figure in zip(shown["name"], notes, figures, strict=True)], True
    )
    if len(table) > len(shown):
        everything = st.expander(f"All {len(table):,}", key="whole_history", on_change="rerun", type="compact")
        if everything.open:
            with everything:
                item_table(table, words.item, data.kind)


def show_similar(ids: IdMap, positions: np.ndarray, similarities: np.ndarray, noun: str) -> None:
    if not len(positions):
        st.caption(f"The model knows of no {noun} like this one.")
        return
    categories = [""] * len(positions) if ids.categories is None else ids.categories[positions]
    cells = enumerate(zip(ids.labels[positions], categories, similarities, strict=True), 1)
    show_rows([Row(name, own.replace("|", ", "), n, f"{alike:.2f}") for n, (name, own, alike) in cells])


def choose_categories(view: View, items: IdMap) -> list[str]:
    options = list(items.members)[:1000]
    return view.several("categories", "Only these categories", options) if options else []


def list_filters(view: View, items: IdMap) -> Filters:
    help = "Also offer what they already have, as for groceries."
    return Filters(choose_categories(view, items), view.toggle("repeats", "Allow repeats", help=help))


def show_filters(view: View, filters: Filters) -> None:
    """Filters follow the visitor from page to page, so each list names those in force."""
    parts = [f"Only {listed(filters.categories)}"] if filters.categories else []
    parts += ["Repeats allowed"] if filters.repeats else []
    if not parts:
        return

    def clear() -> None:
        view.set("categories", [])
        view.set("repeats", False)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, border=True):
        aside(" · ".join(parts))
        st.button("Clear filter", on_click=clear, icon=":material/filter_list_off:", type="tertiary", size="small")
