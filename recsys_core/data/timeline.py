"""When things happened, counted back from the end of the data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recsys_core.data.events import Events

DAY = np.timedelta64(1, "D")
USUAL_PERIOD = 30
_SHORTER_PERIODS = (14, 7, 3, 1)
_PERIODS_IN_SPAN = 4  # one to test on, one to choose on, and two to learn from
_STRAY_SHARE = 0.002  # at either end, where a mistyped year would otherwise set the span


class Occasions(NamedTuple):
    """One entry for each pair and day on which it occurs: ten lines of one order are one occasion."""

    pair: np.ndarray
    age: np.ndarray  # in days; an event with no date counts as among the oldest


@dataclass(frozen=True, eq=False)
class Timeline:
    events: Events
    first: np.datetime64
    last: np.datetime64

    @classmethod
    def of(cls, events: Events) -> Timeline | None:
        if events.time is None or not len(times := events.time[~np.isnat(events.time)]):
            return None
        seconds = times.view(np.int64)
        early, late = np.quantile(seconds, [_STRAY_SHARE, 1 - _STRAY_SHARE], method="nearest")
        margin = min(USUAL_PERIOD * 86_400, late - early)
        first, last = seconds[seconds >= early - margin].min(), seconds[seconds <= late + margin].max()
        return cls(events, *np.array([first, last]).astype("datetime64[s]"))

    @property
    def span(self) -> float:
        return float((self.last - self.first) / DAY)

    @property
    def period(self) -> int:
        """The days that count as "now" in data of this span."""
        return next((days for days in (USUAL_PERIOD, *_SHORTER_PERIODS) if self.holds(days)), 1)

    def holds(self, days: float) -> bool:
        return self.span >= _PERIODS_IN_SPAN * days

    def start_of_last(self, days: int) -> np.datetime64:
        return self.last.astype("datetime64[D]") + (1 - days) * DAY

    @cached_property
    def occasions(self) -> Occasions:
        assert self.events.time is not None
        pair, time = self.events.pair, self.events.time
        time = np.where(np.isnat(time), self.first, time.clip(self.first, self.last))
        age = (self.last.astype("datetime64[D]") - time.astype("datetime64[D]")).astype(np.int32)
        if len(pair) > pair[-1] + 1:
            keys = np.sort(pair.astype(np.int64) << 32 | age)
            keys = keys[np.diff(keys, prepend=-1) != 0]
            pair, age = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        return Occasions(pair, age)
