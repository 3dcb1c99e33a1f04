"""What the numbers are: ratings on some scale, or counts of clicks, hours or pieces."""

from typing import NamedTuple

import numpy as np

from recsys_core.data.dataset import Kind
from recsys_core.data.reading.cells import as_text
from recsys_core.data.reading.decisions import YES_NO, Decisions, Option, listed
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.values.numbers import read_numbers
from recsys_core.data.reading.values.scale import MARKERS, SCALE_TOP, Levels, decide_missing, decide_scale
from recsys_core.errors import DataError

_KINDS = (Option("ratings", "Ratings: a low value is a dislike"), Option("clicks", "Clicks, purchases or hours"))
_ENOUGH_VALUES = 20  # to judge by their spread
_SCHOOL_TOP, _PERCENT_TOP = 20, 100
_ONES_IN_COUNTS, _LONG_TAIL = 0.4, 5


class Meaning(NamedTuple):
    kind: Kind
    value: np.ndarray
    scale: tuple[float, float] | None = None


def decide_meaning(entries: Entries, decisions: Decisions) -> Meaning:
    if entries.written is None:
        if decisions.decide("kind", "clicks", _KINDS) == "ratings":
            raise DataError("Ratings need a column of numbers, and none was found. Choose it with value=.")
        return Meaning("clicks", np.ones(len(entries.fate)))
    separator = entries.table.decisions.guesses.get("separator")
    value, blank = read_numbers(entries.written, decisions, separator.value if separator else "")
    unreadable = np.isnan(value) & ~blank
    _check_readable(entries, unreadable, blank)
    levels = Levels.of(value, entries.kept & ~np.isnan(value))
    guess, sure = _guess_kind(entries, levels)
    question = "" if sure else f"The values run from {levels.low:g} to {levels.high:g}. Are they ratings or counts?"
    kind = decisions.decide("kind", guess, _KINDS, question)
    if kind == "ratings" or "missing" in decisions.given:
        markers = decide_missing(entries, levels, decisions)
        entries.leave_out(np.isin(value, markers), "marked as not rated")
        levels = levels.without(markers)
    # Positive values in Tastemap's own form come back as they are.
    are_counts = levels.low > 0 if entries.table.verbatim else guess == "clicks" or not sure
    if kind == "clicks" and not decisions.decide("counts", are_counts, YES_NO):
        return Meaning("clicks", np.ones(len(value)))
    entries.leave_out(blank, "with no rating" if kind == "ratings" else "with no count")
    entries.leave_out(unreadable, "with a value that is not a number")
    if kind == "clicks":
        entries.leave_out(value < 0, "with a negative count, as for a return")
        entries.leave_out(value == 0, "with a count of zero")
        return Meaning("clicks", value)
    low, high = decide_scale(entries, levels, decisions)
    entries.leave_out((value < low) | (value > high), f"with a rating outside the scale of {low:g} to {high:g}")
    return Meaning("ratings", value, (low, high))


def _check_readable(entries: Entries, unreadable: np.ndarray, blank: np.ndarray) -> None:
    bad = unreadable & entries.kept
    numbers = (entries.kept & ~blank & ~unreadable).sum()
    if entries.written is None or bad.sum() <= numbers:
        return
    words = as_text(entries.written.filter(bad)[:1000]).unique().to_pylist()
    if len(words) > 2 or not numbers:  # else they are a survey's way to say "not seen"
        raise DataError(
            f"Most values are not numbers: line {entries.lines(bad)[0]:,} has {listed(words[:1])}. Write them as "
            "numbers, choose another column with value=, or count each row as a click with value=None."
        )


def _guess_kind(entries: Entries, levels: Levels) -> tuple[Kind, bool]:
    """The kind, and whether that is sure enough not to ask."""
    if "rating" in entries.value_roles or not len(levels.values):
        return "ratings", True
    if "count" in entries.value_roles:
        return "clicks", True
    if entries.table.verbatim:
        return ("ratings" if levels.low <= 0 else _kind_by_shape(levels)[0]), True
    if set(levels.values[:3]) == {0, 1} and entries.fills_sheet:
        return "clicks", True
    rest = levels.without(MARKERS)
    return _kind_by_shape(rest if len(rest.values) > 1 and rest.high <= _SCHOOL_TOP else levels)


def _kind_by_shape(levels: Levels) -> tuple[Kind, bool]:
    if levels.low == levels.high == 1:
        return "clicks", True
    positive = levels.where(levels.values > 0)
    if len(positive.values) < 2:
        return "ratings", True
    ones, twos, threes = (positive.times(value) for value in (1, 2, 3))
    # Counts fall away from 1. Ratings hardly ever do.
    falls = ones > _ONES_IN_COUNTS * positive.total and ones > twos >= threes and ones > 3 * positive.counts[-1]
    if falls and positive.total >= _ENOUGH_VALUES:
        return "clicks", levels.high > SCALE_TOP
    if positive.quantile(0.98) <= SCALE_TOP and levels.quantile(0.02) >= -SCALE_TOP:
        return "ratings", True
    if levels.high > _LONG_TAIL * positive.quantile(0.5):
        return "clicks", levels.total >= _ENOUGH_VALUES
    return ("ratings", False) if levels.high <= _PERCENT_TOP else ("clicks", levels.total >= _ENOUGH_VALUES)
