"""Values that only pose as ratings: a 0, a 9 or an x that means "not rated"."""

import numpy as np
import pyarrow as pa

from recsys_core.data.reading.cells import as_text, encode, folded, is_among, tidy
from recsys_core.data.reading.decisions import Decisions, Option
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.values.numbers import TICKS, read_numbers
from recsys_core.data.reading.values.scale import MARKERS, Levels

Marker = int | float | str

_PILE, _PILE_SHARE, _SHORT_SCALE, _VALUES_OFFERED = 5, 0.05, 7, 25


def find_unrated(
    entries: Entries, value: np.ndarray, levels: Levels, decisions: Decisions, in_words: bool
) -> np.ndarray:
    """Which entries hold a value that means "not rated"."""
    assert entries.written is not None
    codes, texts = None, pa.array([], pa.string())
    if not (pa.types.is_integer(entries.written.type) or pa.types.is_floating(entries.written.type)):
        codes, distinct = encode(entries.written)
        texts = folded(tidy(as_text(distinct)))
    # Among ticks alone an x is a 1, but not among stars.
    ticks = sorted(set(texts.filter(is_among(texts, TICKS)).to_pylist())) if levels.high > 1 else []
    numbers = [] if in_words else _suspects(levels, entries)
    markers = _decide(entries, [*numbers, *ticks], levels, decisions)
    words = folded(pa.array([marker for marker in markers if isinstance(marker, str)], pa.string()))
    typed = [word for word in words.to_pylist() if any(map(str.isdigit, word))]
    as_numbers = read_numbers(pa.array(typed, pa.string()), Decisions()).values.tolist()
    unrated = np.isin(value, [marker for marker in markers if not isinstance(marker, str)] + as_numbers)
    return unrated if codes is None or not len(words) else unrated | is_among(texts, words.to_pylist())[codes]


def _decide(entries: Entries, suspects: list[Marker], levels: Levels, decisions: Decisions) -> list[Marker]:
    suspects = [] if entries.table.verbatim else suspects
    marked = suspects if len(suspects) > 1 else suspects[0] if suspects else None
    guess, question, shown = marked, "", " or ".join(map(str, suspects))
    if suspects:
        rest = levels.without([one for one in suspects if not isinstance(one, str)])
        count = levels.total - rest.total
        share = "Some" if any(isinstance(one, str) for one in suspects) else f"{count:,} of the {levels.total:,}"
        question = (
            f"{share} values are {shown}, and the rest run from {rest.low:g} to {rest.high:g}. "
            f"Does {shown} mean “not rated”?"
        )
        if suspects == [0] and rest.high > _SHORT_SCALE and not entries.fills_sheet and not _is_piled(levels, rest):
            guess = None  # many scales run from 0 to 10
    answers = [Option(marked, f"{shown} means not rated"), Option(None, f"{shown} is a real rating")]
    common = levels.values[np.sort(np.argsort(-levels.counts, kind="stable")[:_VALUES_OFFERED])]
    options = [Option(one, str(one)) for one in dict.fromkeys([*suspects, *map(_plain, common.tolist())])]
    chosen = decisions.decide("missing", guess, options, question, answers)
    return [] if chosen is None else chosen if isinstance(chosen, list) else [chosen]


def _plain(number: float) -> int | float:
    return int(number) if number % 1 == 0 else number


def _suspects(levels: Levels, entries: Entries) -> list[Marker]:
    outliers = [one for one in levels.outliers() if one not in levels.slips().values]
    rest = levels.without((0, *MARKERS, *outliers))
    if not rest.total:
        return []
    reach = max(rest.high, -rest.low)
    suspects = outliers + [marker for marker in MARKERS if levels.times(marker) and abs(marker) > 2 * reach]
    if rest.low > 0 and rest.high > 2:
        suspects += [marker for marker in MARKERS if marker < 0 and levels.times(marker)]
    if zeros := levels.times(0):
        in_survey = entries.fills_sheet or (entries.sheet_fill > 1 / 2 and len(rest.values) > 2)
        if (rest.low > 0 and in_survey) or (_is_piled(levels, rest) and (rest.low > 0 or zeros > levels.total / 3)):
            suspects.append(0)
    return [_plain(one) for one in sorted(set(suspects))]


def _is_piled(levels: Levels, rest: Levels) -> bool:
    """A real 0 is about as rare as the rating next to it."""
    zeros = levels.times(0)
    return zeros >= max(_PILE, _PILE_SHARE * levels.total) and zeros > 2 * rest.counts[0] and len(rest.values) > 2
