"""The rows of a file one by one, before the repeats of a pair are merged."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np


class Merged(NamedTuple):
    pair: np.ndarray
    value: np.ndarray
    time: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Events:
    """Sorted by pair, and within a pair by place in the file."""

    pair: np.ndarray  # int32: the row of the data set that the event belongs to
    value: np.ndarray  # float64: the rating, or a positive count
    time: np.ndarray | None = None  # datetime64[s]; NaT where it has no date
    order: np.ndarray | None = None  # int32: equal within one order or basket; -1 where it is in none
    amount: np.ndarray | None = None  # float64: the money for the whole line, not negative; NaN where unknown

    def __len__(self) -> int:
        return len(self.pair)

    def where(self, keep: np.ndarray) -> Events:
        columns = (getattr(self, column.name) for column in fields(self))
        pair, value, *others = (None if column is None else column[keep] for column in columns)
        assert pair is not None and value is not None
        return Events(pair, value, *others)

    def of_pairs(self, keep: np.ndarray) -> Events:
        """Those of the pairs in the mask, which are numbered anew."""
        kept = self.where(keep[self.pair])
        return replace(kept, pair=(np.cumsum(keep, dtype=np.int32) - 1)[kept.pair])

    def merged(self, add_up: bool) -> Merged:
        """Counts add up. Of two ratings the later stands: by date, and then by place in the file."""
        is_first = np.diff(self.pair, prepend=-1) != 0
        if is_first.all():
            return Merged(self.pair, self.value, self.time)
        chosen = np.flatnonzero(is_first)
        # Most pairs occur once, so only the others are looked at again.
        repeated = np.flatnonzero(~(is_first & np.append(is_first[1:], True)))
        starts = np.flatnonzero(is_first[repeated])
        # A pair's place is that of its first event, less the repeats before it.
        places = repeated[starts] - (starts - np.arange(len(starts)))
        chosen[places] = repeated[_latest(starts, len(repeated), None if self.time is None else self.time[repeated])]
        value = self.value[chosen]
        if add_up:
            value[places] = np.add.reduceat(self.value[repeated], starts)
        return Merged(self.pair[chosen], value, None if self.time is None else self.time[chosen])


def _latest(starts: np.ndarray, count: int, times: np.ndarray | None) -> np.ndarray:
    """The position of the last among the newest events of each run."""
    ends = np.append(starts[1:], count) - 1
    if times is None:
        return ends
    moments = times.view(np.int64)  # NaT is the smallest, so a row with a date wins over one without
    newest = np.flatnonzero(moments == np.repeat(np.maximum.reduceat(moments, starts), ends - starts + 1))
    return newest[np.searchsorted(newest, ends, side="right") - 1]
