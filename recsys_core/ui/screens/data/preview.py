"""A few rows, as they were understood and as the file has them."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.data import Dataset, Words
from recsys_core.explain import named
from recsys_core.workspace import Outcome

_ROWS, _ROW_HEIGHT, _LONGEST_CELL = 10, 32, 200


def show_preview(outcome: Outcome) -> None:
    preview, head = outcome.reading.preview, outcome.head
    if head is None:
        return
    if preview is None:
        st.caption("The start of the file")
        _show_table(head)
        return
    understood, raw = st.tabs(["As understood", "As in the file"])
    with understood:
        _show_rows(preview, outcome.reading.guesses["kind"].value, outcome.reading.words)
    with raw:
        _show_table(head)


def show_sample_rows(data: Dataset, words: Words) -> None:
    rows = np.unique(np.linspace(0, len(data) - 1, 2 * _ROWS).astype(int))
    items = named(data.items, data.item[rows]).rename(columns={"name": "item"})
    table = items.assign(user=data.users.labels[data.user[rows]], value=data.value[rows])
    _show_rows(table if data.time is None else table.assign(time=data.time[rows]), data.kind, words)


def _show_rows(rows: pd.DataFrame, kind: str, words: Words) -> None:
    config = {
        "user": words.user.title(),
        "item": words.item.title(),
        "value": "Rating" if kind == "ratings" else "Count",
        "name": "Name",
        "time": st.column_config.DatetimeColumn("Date", format="D MMM YYYY"),
        "category": "Category",
    }
    rows = rows.assign(
        **{name: rows[name].str[:_LONGEST_CELL] for name in ("user", "item", "name", "category") if name in rows}
    )
    _show_table(rows, hide_index=True, column_config=config, column_order=[name for name in config if name in rows])


def _show_table(table: pd.DataFrame, **more: Any) -> None:
    # Under one key a table would keep the column widths of the table before it.
    key = f"preview_{hash((*table.columns, *map(str, table.iloc[0]), bool(more)))}"
    st.dataframe(table, height=38 + _ROW_HEIGHT * min(len(table), _ROWS), row_height=_ROW_HEIGHT, key=key, **more)
