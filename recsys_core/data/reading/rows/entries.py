"""One entry for each row of a long table or filled cell of a wide one, and why any is left out."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from recsys_core.data.events import Events
from recsys_core.data.reading.cells import Column
from recsys_core.data.reading.table import Table, column_names
from recsys_core.data.reading.values.identifiers import Ids
from recsys_core.data.receipt import LeftOut, pack_rows

_EXAMPLES = 5
_FULL_SHEET = 0.9


@dataclass(eq=False)
class Entries:
    table: Table
    user: Ids
    item: Ids
    written: Column | None  # the values as the file has them
    value_roles: dict[str, int]  # what the heading says about the values
    time: np.ndarray | None = None
    row: np.ndarray | None = None  # for a wide sheet, the row of the table that holds each entry
    cells: dict[str, Column] = field(default_factory=dict)  # of a long table, by role
    order: np.ndarray | None = None
    amount: np.ndarray | None = None
    bought: np.ndarray | None = None  # whether the event is a purchase, where there are event words
    returned: np.ndarray | None = None
    value_unexplained: bool = False  # the values have a heading, in no language that we know
    likely_name: str | None = None  # a column that names the items, going by its content
    reasons: list[str] = field(default_factory=list)
    fate: np.ndarray = field(init=False)  # 0 while an entry is in, else 1 + the position of its reason

    def __post_init__(self) -> None:
        self.fate = np.zeros(len(self.user.codes), np.uint8)

    @property
    def kept(self) -> np.ndarray:
        return self.fate == 0

    @property
    def sheet_fill(self) -> float:
        """The share of a wide sheet's cells that are filled. 0 for a long table."""
        return 0 if self.row is None else len(self.row) / (len(self.user.texts) * len(self.item.texts))

    @property
    def fills_sheet(self) -> bool:
        """A wide sheet with next to no empty cells must mark "not rated" in some other way."""
        return self.sheet_fill > _FULL_SHEET

    def events(self, rows: np.ndarray, pair: np.ndarray, value: np.ndarray) -> Events:
        return Events(
            pair, value, *(None if one is None else one[rows] for one in (self.time, self.order, self.amount))
        )

    def mark_returns(self, which: np.ndarray) -> None:
        if which.any():
            self.returned = which if self.returned is None else self.returned | which

    def leave_out(self, which: np.ndarray, reason: str) -> None:
        """An entry keeps the first reason that it is given. The reason reads on from "12 rows …"."""
        if (new := which & self.kept).any():
            if reason not in self.reasons:
                self.reasons.append(reason)
            self.fate[new] = self.reasons.index(reason) + 1

    def leave_out_rows(self, rows: np.ndarray, reason: str) -> None:
        which = np.zeros(len(self.table), bool)
        which[rows] = True
        self.leave_out(which if self.row is None else which[self.row], reason)

    def lines(self, which: np.ndarray) -> np.ndarray:
        return self.table.lines[which if self.row is None else self.row[which]]

    def left_out(self) -> tuple[LeftOut, ...]:
        groups = []
        for number, reason in enumerate(self.reasons, 1):
            lines = self.lines(self.fate == number)
            groups.append(LeftOut(reason, len(lines), tuple(np.unique(lines)[:_EXAMPLES].tolist())))
        return tuple(groups)

    def packed_left_out(self) -> bytes:
        if not self.reasons:
            return b""
        out = ~self.kept
        if self.row is None or self.written is None:
            cells = self.table.cells
        else:
            user, item = (pa.DictionaryArray.from_arrays(*ids) for ids in (self.user, self.item))
            cells = pa.table({"user": user, "item": item, "value": self.written})
        reason = pa.DictionaryArray.from_arrays(self.fate[out].astype(np.int8) - 1, self.reasons)
        columns = [pa.array(self.lines(out)), reason, *cells.filter(out).columns]
        return pack_rows(pa.table(columns, column_names(["line", "reason", *cells.column_names])))
