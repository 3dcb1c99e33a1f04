"""A file's cells, before anything is known about what they mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from recsys_core.data.reading.cells import as_text
from recsys_core.data.reading.decisions import Decisions
from recsys_core.limits import Limits


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    cells: pa.Table  # text (perhaps encoded), numbers or times; `as_text` gives any column as text
    headings: tuple[str, ...]  # as the file has them; "" where a column has none
    lines: np.ndarray  # the line of the file on which each row starts
    limits: Limits
    decisions: Decisions  # those that made the table
    overlong: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # rows with cells past the last column
    verbatim: bool = False  # a DataFrame in the form of `Dataset.to_frame`: nothing to tidy or ask
    unit: str = "rows"  # what to call them; "entries" if a line of the file made several
    names: Table | None = None  # item names that came in the same archive

    def __len__(self) -> int:
        return self.cells.num_rows

    def __repr__(self) -> str:
        return f"<Table: {len(self):,} rows, {self.cells.num_columns:,} columns>"

    @cached_property
    def columns(self) -> list[str]:
        return column_names(self.headings)

    @property
    def nbytes(self) -> int:
        return self.cells.get_total_buffer_size() + self.lines.nbytes + (self.names.nbytes if self.names else 0)

    def head(self, rows: int = 20, columns: int = 50) -> pd.DataFrame:
        """The top left corner as text, indexed by line."""
        corner = {name: as_text(self.cells[name][:rows]).to_pylist() for name in self.columns[:columns]}
        return pd.DataFrame(corner, index=pd.Index(self.lines[:rows], name="line"))


def column_names(headings: Sequence[str]) -> list[str]:
    """A distinct name for each column."""
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = heading or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)
