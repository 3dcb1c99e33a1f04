"""What the numbers are: ratings on some scale, or counts of clicks, hours or pieces."""

from typing import NamedTuple

import numpy as np

from recsys_core.data.dataset import Kind
from recsys_core.data.reading.cells import as_text
from recsys_core.data.reading.decisions import YES_NO, Decisions, Option, listed
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.values.grades import read_grades
from recsys_core.data.reading.values.numbers import read_numbers
from recsys_core.data.reading.values.scale import MARKERS, SCALE_TOP, Levels, decide_scale
from recsys_core.data.reading.values.unrated import find_unrated

_KINDS = (Option("ratings", "Ratings: a low value is a dislike"), Option("clicks", "Clicks, purchases or hours"))
_NO_NUMBER = "with a value that is not a number"
_WORDS_SEEN, _MANY_GAPS = 1000, 0.2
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
            raise Refusal("Ratings need a column of numbers, and none was found.", "value", "kind")
        return Meaning("clicks", np.ones(len(entries.fate)))
    numbers = read_numbers(entries.written, decisions, decisions.chosen("separator") or "")
    grades = read_grades(entries.written, numbers, decisions)
    value, blank = grades or numbers
    unreadable = np.isnan(value) & ~blank
    if grades is None:
        _check_readable(entries, unreadable, blank, decisions)
    levels = Levels.of(value, entries.kept & ~np.isnan(value))
    guess, sure = ("ratings", True) if grades else _guess_kind(entries, levels, decisions)
    question = "" if sure else f"The values run from {levels.low:g} to {levels.high:g}. Are they ratings or counts?"
    kind = decisions.decide("kind", guess, _KINDS, question)
    if kind == "ratings" or "missing" in decisions.given:
        unrated = find_unrated(entries, value, levels, decisions, in_words=grades is not None)
        if unrated.any():
            entries.leave_out(unrated, "marked as not rated")
            levels = Levels.of(value, entries.kept & ~np.isnan(value))
    # Positive values in Tastemap's own form come back as they are.
    are_counts = levels.low > 0 if entries.table.verbatim else guess == "clicks" or not sure
    if kind == "clicks" and not decisions.decide("counts", are_counts, YES_NO):
        return Meaning("clicks", np.ones(len(value)))
    if kind == "clicks":
        return Meaning("clicks", _counts(entries, value, blank, unreadable, decisions))
    entries.leave_out(blank, "with no rating")
    entries.leave_out(unreadable, "with a word that is no rating" if grades else _NO_NUMBER)
    low, high = decide_scale(entries, levels, decisions, steps=len(decisions.chosen("levels") or ()))
    entries.leave_out((value < low) | (value > high), f"with a rating outside the scale of {low:g} to {high:g}")
    return Meaning("ratings", value, (low, high))


def _counts(
    entries: Entries, value: np.ndarray, blank: np.ndarray, unreadable: np.ndarray, decisions: Decisions
) -> np.ndarray:
    """A view has no quantity, or one of 0, and is a click all the same."""
    uncounted = blank
    if entries.bought is not None and entries.bought.any() and "pieces" in entries.value_roles:
        uncounted = blank | ((value == 0) & ~entries.bought)
    if entries.row is None and (gaps := (uncounted & entries.kept).sum()):
        usual = "event" in entries.cells or ("pieces" in entries.value_roles and gaps > _MANY_GAPS * len(value))
        if decisions.decide("blank_counts", bool(usual), YES_NO):
            value, blank = np.where(uncounted, 1.0, value), np.zeros(len(value), bool)
    entries.leave_out(blank, "with no count")
    entries.leave_out(unreadable, _NO_NUMBER)
    entries.mark_returns(value < 0)
    entries.leave_out(value < 0, "with a negative count, as for a return")
    entries.leave_out(value == 0, "with a count of zero")
    return value


def _check_readable(entries: Entries, unreadable: np.ndarray, blank: np.ndarray, decisions: Decisions) -> None:
    bad = unreadable & entries.kept
    numbers = (entries.kept & ~blank & ~unreadable).sum()
    if entries.written is None or bad.sum() <= numbers:
        return
    words = as_text(entries.written.filter(bad)[:_WORDS_SEEN]).unique().to_pylist()
    if len(words) > 2 or not numbers:  # else they are a survey's way to say "not seen"
        cause = f"Most values are not numbers: line {entries.lines(bad)[0]:,} has {listed(words[:1])}."
        other = ("value",) if entries.row is None else ("layout",)
        if "levels" in decisions.guesses:
            raise Refusal(f"{cause} If the words are ratings, choose them from lowest to highest.", "levels", *other)
        raise Refusal(f"{cause} Choose another column, or none to count each row as a click.", *other)


def _guess_kind(entries: Entries, levels: Levels, decisions: Decisions) -> tuple[Kind, bool]:
    """The kind, and whether that is sure enough not to ask."""
    if "rating" in entries.value_roles or not len(levels.values):
        return "ratings", True
    if entries.value_roles.keys() & {"count", "pieces"}:
        return "clicks", True
    if entries.table.verbatim:
        return ("ratings" if levels.low <= 0 else _kind_by_shape(levels)[0]), True
    if set(levels.values[:3]) == {0, 1} and entries.fills_sheet:
        return "clicks", True
    rest = levels.without(MARKERS)
    if _kind_by_shape(steps := rest.without(levels.outliers()))[0] == "ratings":
        rest = steps
    kind, sure = _kind_by_shape(rest if len(rest.values) > 1 and rest.high <= _SCHOOL_TOP else levels)
    whole = bool((levels.values % 1 == 0).all())
    if whole and not entries.value_roles and entries.cells.keys() & {"order", "price", "amount"}:
        return "clicks", kind == "clicks"
    # Small quantities look just like stars.
    unsure = entries.value_unexplained and whole and kind == "ratings" and "value" not in decisions.given
    if unsure and levels.values[levels.counts.argmax()] == 1:
        kind = "clicks"
    return kind, sure and not unsure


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
