"""A quick look at each column, from its heading and a sample of its cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import NO_VALUE, as_text, is_among, matches, tidy
from recsys_core.data.reading.columns.headings import roles_of
from recsys_core.data.reading.columns.roles import Holds
from recsys_core.data.reading.decisions import Decisions, listed
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.dates import DATE
from recsys_core.data.reading.values.numbers import read_numbers
from recsys_core.data.reading.values.scale import SCALE_TOP

_STRETCHES, _STRETCH_ROWS = 10, 200
MOSTLY, NEARLY_ALL = 0.6, 0.9  # shares of a column's cells
_FEW_WORDS = 50
_EPOCH_1989, _EPOCH_2039 = 6e8, 2.2e9
_LIKE_USERS = r"(u|user|c|cust|customer|person|visitor|respondent)[-_ ]?\d+|\S+@\S+\.\w+|A[0-9A-Z]{11,20}"
_LIKE_ITEMS = (
    r"(i|item|p|prod|product|sku|m|movie|film|book|song|joke|tt)[-_ ]?\d+|B0[0-9A-Z]{8}|0\d{8}[\dX]|97[89]\d{10}"
    r"|.+ \((19|20)\d\d\)"
)


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    heading: str
    column: pa.ChunkedArray

    @cached_property
    def roles(self) -> dict[str, int]:
        return roles_of(self.heading)

    @cached_property
    def sample(self) -> pa.Array:
        """From stretches all through the file, since its top is often unlike the rest."""
        step = max(len(self.column) // _STRETCHES, _STRETCH_ROWS)
        stretches = [as_text(self.column[at : at + _STRETCH_ROWS]) for at in range(0, len(self.column), step)]
        return tidy(pa.concat_arrays(stretches))

    @cached_property
    def filled(self) -> pa.Array:
        return self.sample.filter(~is_among(self.sample, NO_VALUE))

    @cached_property
    def distinct(self) -> int:
        return len(pc.unique(self.filled))

    @cached_property
    def numbers(self) -> np.ndarray:
        values = read_numbers(self.filled, Decisions()).values
        return values[~np.isnan(values)]

    @property
    def is_empty(self) -> bool:
        return not len(self.filled)

    @property
    def is_sparse(self) -> bool:
        return len(self.filled) < len(self.sample) / 2

    @property
    def is_unique(self) -> bool:
        return self.distinct == len(self.filled) > 0

    @property
    def is_numeric(self) -> bool:
        """Mostly numbers, or numbers beside a single phrase such as "Not seen"."""
        one_phrase = len(self.numbers) > 0 and self.distinct - len(np.unique(self.numbers)) <= 1
        return len(self.numbers) > MOSTLY * len(self.filled) or one_phrase

    @cached_property
    def is_date(self) -> bool:
        return self.share(DATE) > MOSTLY

    @property
    def is_epoch(self) -> bool:
        """Seconds or milliseconds from about 1990 to 2040."""
        if not self.is_numeric:
            return False
        low, high = np.quantile(self.numbers, [0.05, 0.95])
        return any(_EPOCH_1989 * unit < low and high < _EPOCH_2039 * unit for unit in (1, 1000))

    @property
    def is_row_number(self) -> bool:
        top = self.numbers[:_STRETCH_ROWS]
        return self.is_numeric and self.is_unique and len(top) > 2 and top[0] <= 1 and (np.diff(top) == 1).all()

    @property
    def is_small_scale(self) -> bool:
        return self.is_numeric and np.mean(np.abs(self.numbers) <= SCALE_TOP) > NEARLY_ALL

    @cached_property
    def item_likeness(self) -> int:
        """1 if the cells look like item ids, −1 if like user ids, and 0 if they do not tell."""
        return int(self.share(_LIKE_ITEMS) > 0.5) - int(self.share(_LIKE_USERS) > 0.5)

    def can_hold(self, holds: Holds) -> bool:
        match holds:
            case Holds.NUMBERS:
                return self.is_numeric
            case Holds.DATES:
                return self.is_date or self.is_numeric
            case Holds.WORDS:
                return 0 < self.distinct <= _FEW_WORDS
        return True

    def share(self, pattern: str) -> float:
        return 0.0 if self.is_empty else float(matches(self.filled, pattern).mean())

    def describe(self) -> str:
        return f"“{self.name}” ({listed(pc.unique(self.filled)[:2].to_pylist())}, …)"


def profile(table: Table) -> list[Profile]:
    return [Profile(*parts) for parts in zip(table.columns, table.headings, table.cells.columns, strict=True)]


def best_named(columns: list[Profile], role: str) -> list[Profile]:
    """The columns whose headings suggest the role most strongly. An empty column comes after any other."""
    ranks = {column: (column.is_empty, column.roles[role]) for column in columns if role in column.roles}
    best = min(ranks.values(), default=None)
    return [column for column, rank in ranks.items() if rank == best]


def first_name(columns: list[Profile]) -> str | None:
    return columns[0].name if columns else None
