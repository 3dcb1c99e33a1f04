"""Editable tables whose edits outlive the widget, so that they survive a change of lesson or page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from recsys_core.lessons import editable
from recsys_core.ui.widgets.view import View

Read = TypeVar("Read")
ROW_HEIGHT = 28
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
    longest_text: int = editable.LONGEST_NAME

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
        table = st.data_editor(
            edits.opened_with,
            key=key,
            num_rows="add" if len(edits.opened_with) < self.most_rows else "fixed",
            column_config={name: self._column(edits.opened_with, name) for name in edits.opened_with},
            hide_index=True,
            row_height=ROW_HEIGHT,
            height="content",
            placeholder="",
            alt=f"The {self.name}, to edit",
        )
        edits.current = self._within_limits(table, edits.opened_with.dtypes)
        result, remarks = read(table)
        if remarks:
            st.text(" ".join(remarks))
        return result

    def _column(self, table: pd.DataFrame, name: str) -> Any:
        label = _SHORT.get(name, name)
        width = 38 + 7 * len(label)  # just the heading; the table shares out what is left
        look: dict[str, Any] = {"label": label, "help": name if name in _SHORT else None, "width": width}
        if table[name].dtype == bool:
            return st.column_config.CheckboxColumn(**look, default=False)
        if name == table.columns[0]:
            look["width"] = width if len(table.columns) > 4 else 130
        else:
            look["alignment"] = "center"
        return st.column_config.TextColumn(**look, max_chars=self.longest_text)

    def _within_limits(self, table: pd.DataFrame, types: pd.Series) -> pd.DataFrame:
        texts = table.head(self.most_rows).map(editable.cell_text, most=self.longest_text)
        return texts.astype(types.to_dict()).reset_index(drop=True)


RATINGS = Editor("ratings", editable.tutorial_table)
CLICKS = Editor("clicks", editable.album_table)
