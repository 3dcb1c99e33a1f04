"""The rating scale, and the numbers that only pose as ratings: markers for "not rated" and slips of the hand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recsys_core.data.reading.decisions import Decisions, Option
from recsys_core.data.reading.rows.entries import Entries

MARKERS = (-9999, -999, -99, -98, -9, -1, 97, 98, 99, 998, 999, 9999)
SCALE_TOP = 10  # the highest rating of the usual scales
_SLIP_SHARE, _NEAR_TOP = 0.01, 0.8
_FAR, _FEWEST_STEPS, _MOST_CODES, _ENOUGH_RATINGS = 3, 3, 3, 12
_SEVEN_STEPS_AND_NINE = [6, 7, 9]
_USUAL_SCALES = ((0, 1), (1, 5), (0.5, 5), (0, 5), (1, 10), (0, 10), (-1, 1), (-10, 10), (0, 100))


class Levels(NamedTuple):
    """The distinct values in rising order, and how often each occurs."""

    values: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, chosen: np.ndarray) -> Levels:
        ordered = values[chosen]
        ordered.sort()
        starts = np.flatnonzero(np.append(len(ordered) > 0, ordered[1:] != ordered[:-1]))
        return cls(ordered[starts], np.diff(starts, append=len(ordered)))

    @property
    def low(self) -> float:
        return float(self.values[0]) if self.total else 0.0

    @property
    def high(self) -> float:
        return float(self.values[-1]) if self.total else 0.0

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def times(self, value: float) -> int:
        return int(self.counts[self.values == value].sum())

    def quantile(self, share: float) -> float:
        return float(self.values[np.searchsorted(self.counts.cumsum(), share * self.total)])

    def where(self, keep: np.ndarray) -> Levels:
        return Levels(self.values[keep], self.counts[keep])

    def without(self, values: Sequence[float]) -> Levels:
        return self.where(~np.isin(self.values, values))

    def outliers(self) -> list[float]:
        """The few whole numbers, such as 9 or 98, that lie well above the unbroken steps of a short scale."""
        if self.values[-3:].tolist() == _SEVEN_STEPS_AND_NINE and self.total >= _ENOUGH_RATINGS * _FEWEST_STEPS:
            return [self.high]
        gaps = np.flatnonzero(np.diff(self.values) >= _FAR)
        if not len(gaps) or self.total < _ENOUGH_RATINGS:
            return []
        steps, beyond = self.values[: gaps[0] + 1], self.values[gaps[0] + 1 :]
        is_scale = len(steps) >= _FEWEST_STEPS and steps[-1] <= SCALE_TOP and np.diff(steps).max() <= 1
        return beyond.tolist() if is_scale and len(beyond) <= _MOST_CODES and (beyond % 1 == 0).all() else []

    def slips(self) -> Levels:
        """Values far off the usual scales, if they are too rare to be a code."""
        usual, strays = (self.where(test(np.abs(self.values), SCALE_TOP)) for test in (np.less_equal, np.greater))
        few = 0 < strays.total <= max(1, _SLIP_SHARE * self.total) and usual.total >= _FEWEST_STEPS
        far = few and np.abs(strays.values).min() > 2 * np.abs(usual.values).max()
        return strays.where(np.full(len(strays.values), far))


def decide_scale(entries: Entries, levels: Levels, decisions: Decisions, steps: int = 0) -> tuple[float, float]:
    """`steps` is the number of words, where the ratings are words."""
    guess: list[float] = _scale(levels) if steps < 2 else [0, 1] if steps == 2 else [1, steps]
    options, question = [], ""
    if (strays := levels.slips()).total and not entries.table.verbatim:
        narrow = _scale(levels.without(strays.values.tolist()))
        question = (
            f"Nearly all ratings lie between {narrow[0]:g} and {narrow[1]:g}, but there is also "
            f"{strays.high:g}. Is that a slip?"
        )
        options = [Option(narrow, "Yes, leave such values out"), Option(guess, "No, the scale is that wide")]
        guess = narrow
    low, high = decisions.decide("scale", guess, options, question)
    return float(low), float(high)


def _scale(levels: Levels) -> list[float]:
    """The range of the ratings, widened to a usual scale if it nearly fills one."""
    low, high = levels.low, levels.high
    for bottom, top in _USUAL_SCALES:
        if (
            bottom <= low
            and high <= top
            and (low == high or (high - low >= (top - bottom) / 2 and high >= _NEAR_TOP * top))
        ):
            return [bottom, top]
    return [low, high] if low < high else [min(low, 0), max(high, 0)]
