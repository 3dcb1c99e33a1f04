"""A quick look at each column, from its heading and a sample of its cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import NO_VALUE, as_text, encode, is_among, matches, shortened, tidy
from recsys_core.data.reading.columns.headings import roles_of
from recsys_core.data.reading.columns.roles import Holds
from recsys_core.data.reading.decisions import Decisions, listed
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.dates import DATE
from recsys_core.data.reading.values.grades import MOST_LEVELS, grade
from recsys_core.data.reading.values.identifiers import PLACEHOLDER_IDS
from recsys_core.data.reading.values.item_lists import list_separator
from recsys_core.data.reading.values.money import CURRENCY, read_money
from recsys_core.data.reading.values.numbers import read_numbers
from recsys_core.data.reading.values.scale import MARKERS, SCALE_TOP

_STRETCHES, _STRETCH_ROWS = 10, 200
MOSTLY, NEARLY_ALL = 0.6, 0.9  # shares of a column's cells
_FEW_WORDS, _ROWS_TO_JUDGE, _ROWS_FOR_REPEATS, _BYTES_FOR_REPEATS = 50, 10, 100_000, 10_000_000
_LONGEST_CELL, _PROSE_LENGTH, _LONGEST_EXAMPLE, _WORDY = 500, 120, 24, 0.4
_EMAIL = r"\S+@\S+\.\w+"
_EPOCH_1989, _EPOCH_2039 = 6e8, 2.2e9
_LIKE_USERS = rf"(u|user|c|cust|customer|person|visitor|respondent)[-_ ]?\d+|{_EMAIL}|A[0-9A-Z]{{11,20}}"
_LIKE_ITEMS = (
    r"(i|item|p|prod|product|sku|m|movie|film|book|song|joke|tt)[-_ ]?\d+|B0[0-9A-Z]{8}|0\d{8}[\dX]|97[89]\d{10}"
    r"|.+ \((19|20)\d\d\)"
)


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    heading: str
    cells: pa.Table
    place: int = 0

    @property
    def column(self) -> pa.ChunkedArray:
        """Not kept, since a sheet may have 50,000."""
        return self.cells.column(self.place)

    @cached_property
    def roles(self) -> dict[str, int]:
        return roles_of(self.heading)

    @cached_property
    def sample(self) -> pa.Array:
        """From stretches all through the file, since its top is often unlike the rest."""
        step = max(len(self.column) // _STRETCHES, _STRETCH_ROWS)
        stretches = (self.column[at : at + _STRETCH_ROWS] for at in range(0, len(self.column), step))
        return tidy(
            pa.concat_arrays([pc.utf8_slice_codeunits(as_text(cells), 0, _LONGEST_CELL) for cells in stretches])
        )

    @cached_property
    def codes(self) -> np.ndarray:
        """For each row of the sample, a number that is equal for equal cells. −1 where it is empty or a guest."""
        counted_from_zero = is_among(self.sample, ("1", "2", "3")).any()
        nothing = is_among(self.sample, NO_VALUE) | (self.placeholders & (not counted_from_zero))
        return np.where(nothing, -1, encode(self.sample)[0])

    @cached_property
    def placeholders(self) -> np.ndarray:
        return is_among(self.sample, PLACEHOLDER_IDS)

    @cached_property
    def filled(self) -> pa.Array:
        return self.sample.filter(~is_among(self.sample, NO_VALUE))

    @cached_property
    def distinct(self) -> int:
        return len(pc.unique(self.filled))

    @cached_property
    def numbers(self) -> np.ndarray:
        """Words that rate count as numbers."""
        values = read_numbers(self.filled, Decisions()).values
        if np.isnan(values).sum() > len(values) / 2 and self._grades is not None:
            values = self._grades
        return values[~np.isnan(values)]

    @cached_property
    def _grades(self) -> np.ndarray | None:
        if not 0 < self.distinct <= MOST_LEVELS:
            return None
        codes, words = encode(self.filled)
        grades = np.array([grade(word) for word in words.to_pylist()])
        known = np.isfinite(grades)
        # A short list of films may hold Up and Pass, but does not repeat them.
        return grades[codes] if known.all() or (known.mean() >= 1 / 2 and not self.is_unique) else None

    @property
    def is_graded(self) -> bool:
        """Words that rate, some for and some against."""
        return self._grades is not None and np.nanmin(self._grades) <= 0 < np.nanmax(self._grades)

    @cached_property
    def money(self) -> np.ndarray:
        """For each row of the sample."""
        return read_money(self.sample)

    @cached_property
    def has_currency(self) -> bool:
        return self.share(rf"[-(]?(?:{CURRENCY}) ?[-\d., ]+\)?|[-\d., ]+(?:{CURRENCY})") > MOSTLY

    @cached_property
    def is_fractional(self) -> bool:
        return self.has_currency or (
            self.share(r"[-\d., ]+") > MOSTLY and self.share(r".*[.,](\d?[1-9]|[1-9]0)") > _WORDY / 2
        )

    @cached_property
    def is_wordy(self) -> bool:
        return self.share(r".+ .+|.*[\p{Han}\p{Katakana}\p{Hangul}].+") > _WORDY and not self.is_date

    @cached_property
    def is_prose(self) -> bool:
        long = not self.is_empty and pc.mean(pc.utf8_length(self.filled)).as_py() > _PROSE_LENGTH
        return long and not self.list_separator

    @cached_property
    def share_of_emails(self) -> float:
        return self.share(_EMAIL)

    @cached_property
    def is_numbered_with_hash(self) -> bool:
        return self.share(r"#\w*\d+") > NEARLY_ALL

    @cached_property
    def has_clock(self) -> bool:
        if self.is_epoch:
            return bool((self.numbers % 3600 != 0).mean() > MOSTLY)
        return self.share(r".*\d:\d\d.*") > MOSTLY > self.share(r".*[ T]00:00.*")

    @cached_property
    def list_separator(self) -> str | None:
        return None if self.is_date or self.share(r"\d+,\d\d?") > MOSTLY else list_separator(self.filled)

    @cached_property
    def _further(self) -> tuple[int, int]:
        """How many cells are filled, and how many distinct, in far more rows than the sample has."""
        affordable = len(self.column) * _BYTES_FOR_REPEATS // max(self.column.nbytes, 1)
        cells = as_text(shortened(self.column[: min(_ROWS_FOR_REPEATS, affordable)], _LONGEST_CELL))
        cells = cells.filter(pc.not_equal(cells, ""))
        return len(cells), len(pc.unique(cells))

    @property
    def variety(self) -> int:
        """The distinct cells. The sample is too small to show that a customer comes back."""
        return self.distinct if len(self.sample) == len(self.column) else self._further[1]

    @property
    def never_repeats(self) -> bool:
        return self.is_unique and len(self.filled) >= _ROWS_TO_JUDGE and self._further[0] == self._further[1]

    @property
    def is_empty(self) -> bool:
        return not len(self.filled)

    @property
    def is_sparse(self) -> bool:
        return len(self.filled) < len(self.sample) / 2

    @property
    def is_unique(self) -> bool:
        return self.distinct == len(self.filled) > 0

    @cached_property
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

    @cached_property
    def is_small_scale(self) -> bool:
        small = np.abs(self.numbers) <= SCALE_TOP
        is_code = np.isin(self.numbers, MARKERS) & small.any()  # for "not rated"
        return self.is_numeric and bool(np.mean(small | is_code) > NEARLY_ALL)

    @cached_property
    def item_likeness(self) -> int:
        """1 if the cells look like item ids, −1 if like user ids, and 0 if they do not tell."""
        return int(self.share(_LIKE_ITEMS) > 0.5) - int(self.share(_LIKE_USERS) > 0.5)

    def can_hold(self, holds: Holds) -> bool:
        match holds:
            case Holds.NUMBERS:
                return self.is_numeric
            case Holds.MONEY:
                return np.isfinite(self.money).sum() > MOSTLY * len(self.filled)
            case Holds.DATES:
                return self.is_date or self.is_numeric
            case Holds.WORDS:
                return 0 < self.distinct <= _FEW_WORDS
        return True

    def share(self, pattern: str) -> float:
        return 0.0 if self.is_empty else float(matches(self.filled, pattern).mean())

    def with_examples(self) -> str:
        examples = pc.utf8_slice_codeunits(pc.unique(self.filled)[:3], 0, _LONGEST_EXAMPLE).to_pylist()
        return f"{self.name}: {', '.join(examples)}, …"

    def describe(self) -> str:
        return f"“{self.name}” ({listed(pc.unique(self.filled)[:2].to_pylist())}, …)"


def profile(table: Table) -> list[Profile]:
    return [Profile(name, table.headings[place], table.cells, place) for place, name in enumerate(table.columns)]


def best_named(columns: list[Profile], role: str) -> list[Profile]:
    """The columns whose headings suggest the role most strongly. An empty column comes after any other."""
    ranks = {column: (column.is_empty, column.roles[role]) for column in columns if role in column.roles}
    best = min(ranks.values(), default=None)
    return [column for column, rank in ranks.items() if rank == best]


def first_name(columns: list[Profile]) -> str | None:
    return columns[0].name if columns else None
