"""Editable tables whose edits outlive the widget, so that they survive a change of lesson or page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from pandas.api.types import is_bool_dtype

from recsys_core.lessons import editable
from recsys_core.ui.widgets.view import View

Read = TypeVar("Read")
ROW_HEIGHT = 28
_MOST_KEPT = 1000  # characters of a cell, between lessons; far more than any lesson uses
_NAME_WIDTH, _MANY_COLUMNS = 130, 5
# Whole titles do not fit five abreast in half a screen.
_SHORT = {
    "Pulp Fiction": "Pulp",
    "Forrest Gump": "Gump",
    "The Mummy": "Mummy",
    "Exile on Main St.": "Exile",
    "Run the Jewels": "Jewels",
    "Pet Sounds": "Pet",
    "The Blueprint": "Blueprint",
}


@dataclass
class _Edits:
    current: pd.DataFrame
    opened_with: pd.DataFrame  # the widget holds changes to this, which must stay the same while it is on screen
    version: int = 0


@dataclass(frozen=True)
class Editor:
    """Lessons that name the same table share its edits. They live in the visitor's session and nowhere else."""

    name: str
    start: Callable[[], pd.DataFrame]
    most_rows: int = editable.MOST_ROWS

    @property
    def _edits(self) -> _Edits:
        if (key := f"table/{self.name}") not in st.session_state:
            st.session_state[key] = _Edits(table := self.start(), table)
        return st.session_state[key]

    def fill(self, table: pd.DataFrame) -> None:
        self._edits.current = table
        self._edits.version += 1

    def edit(self, view: View, read: Callable[[pd.DataFrame], tuple[Read, list[str]]]) -> Read:
        """Draws the table, and below it what `read` remarks on."""
        edits = self._edits
        if (key := view.key(f"table/{edits.version}")) not in st.session_state:
            edits.opened_with = edits.current
        widths = _widths(edits.opened_with)
        box = st.container(gap="xxsmall", key="lesson_table")
        table = box.data_editor(
            edits.opened_with,
            key=key,
            num_rows="add" if len(edits.opened_with) < self.most_rows else "fixed",
            column_config={name: _column(edits.opened_with, name, width) for name, width in widths.items()},
            hide_index=True,
            row_height=ROW_HEIGHT,
            height="content",
            placeholder="",
            alt=f"The {self.name}, to edit",
        )
        box.html(_swipe_hint(sum(widths.values())))
        edits.current = _as_opened(table.head(self.most_rows), edits.opened_with)
        result, remarks = read(table)
        if remarks:
            st.text(" ".join(remarks))
        return result


def _widths(table: pd.DataFrame) -> dict[str, int]:
    """Just the headings, in pixels; the table shares out what is left."""
    widths = {name: 38 + 7 * len(_SHORT.get(name, name)) for name in table}
    return widths | {table.columns[0]: _NAME_WIDTH} if len(widths) < _MANY_COLUMNS else widths


def _column(table: pd.DataFrame, name: str, width: int) -> Any:
    """Text has no limit here, where it would be cut without a word. The lesson says what it leaves out."""
    look: dict[str, Any] = {"label": _SHORT.get(name, name), "help": name if name in _SHORT else None, "width": width}
    if is_bool_dtype(table[name]):
        return st.column_config.CheckboxColumn(**look, default=False)
    return st.column_config.TextColumn(**look, alignment="left" if name == table.columns[0] else "center")


def _swipe_hint(width: int) -> str:
    """Only the browser knows whether the columns fit."""
    rule = f"@container (width >= {width}px) {{ .st-key-lesson_table > :has(.swipe-hint) {{ display: none; }} }}"
    return f'<p class="swipe-hint">Swipe the table for more columns →</p><style>{rule}</style>'


def _as_opened(table: pd.DataFrame, opened: pd.DataFrame) -> pd.DataFrame:
    """With the types that the editor needs, and no missing cell."""
    texts = table.astype(object).map(lambda cell: editable.cell_text(cell)[:_MOST_KEPT])
    ticks = {name: texts[name] != "" for name in opened if is_bool_dtype(opened[name])}
    return texts.assign(**ticks).astype(opened.dtypes.to_dict()).reset_index(drop=True)


RATINGS = Editor("ratings", editable.tutorial_table)
CLICKS = Editor("clicks", editable.album_table)
