"""The rating scale, and the numbers that only pose as ratings: markers for "not rated" and slips of the hand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recsys_core.data.reading.decisions import Decisions, Option
from recsys_core.data.reading.rows.entries import Entries

MARKERS = (-9999, -999, -99, -9, -1, 99, 999, 9999)
SCALE_TOP = 10  # the highest rating of the usual scales
_PILE_SHARE, _SLIP_SHARE, _NEAR_TOP = 0.05, 0.01, 0.8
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


def decide_missing(entries: Entries, levels: Levels, decisions: Decisions) -> list[float]:
    suspects = [] if entries.table.verbatim else _suspects(levels, entries.fills_sheet)
    guess = suspects if len(suspects) > 1 else suspects[0] if suspects else None
    if suspects:
        shown, rest = " or ".join(map(str, suspects)), levels.without(suspects)
        question = (
            f"{levels.total - rest.total:,} of the {levels.total:,} values are {shown}, and the rest run from "
            f"{rest.low:g} to {rest.high:g}. Does {shown} mean “not rated”?"
        )
        options = [Option(guess, f"{shown} means not rated"), Option(None, f"{shown} is a real rating")]
    else:
        question = ""
        present = [marker for marker in (0, *MARKERS) if levels.times(marker)]
        options = [Option(None, "None"), *(Option(marker, str(marker)) for marker in present)]
    chosen = decisions.decide("missing", guess, options, question)
    return [] if chosen is None else chosen if isinstance(chosen, list) else [chosen]


def _suspects(levels: Levels, fills_sheet: bool) -> list[int]:
    rest = levels.without((0, *MARKERS))
    if not rest.total:
        return []
    reach = max(rest.high, -rest.low)
    suspects = [marker for marker in MARKERS if levels.times(marker) and abs(marker) > 2 * reach]
    if rest.low > 0 and levels.times(-1) and rest.high > 2:
        suspects.append(-1)
    zeros = levels.times(0)
    # A real 0 is about as rare as the rating next to it.
    piled = zeros >= max(5, _PILE_SHARE * levels.total) and zeros > 2 * rest.counts[0] and len(rest.values) > 2
    if zeros and ((rest.low > 0 and fills_sheet) or (piled and (rest.low > 0 or zeros > levels.total / 3))):
        suspects.append(0)
    return sorted(set(suspects))


def decide_scale(entries: Entries, levels: Levels, decisions: Decisions) -> tuple[float, float]:
    guess, options, question = _scale(levels), [], ""
    usual = levels.where(np.abs(levels.values) <= SCALE_TOP)
    strays = levels.where(np.abs(levels.values) > SCALE_TOP)
    few = 0 < strays.total <= max(1, _SLIP_SHARE * levels.total) and usual.total >= 3
    if few and not entries.table.verbatim and np.abs(strays.values).min() > 2 * np.abs(usual.values).max():
        narrow = _scale(usual)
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
