"""Rows that say nothing about a user and an item: broken, anonymous, a repeated header, a total."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import NO_VALUE, encode, flags, folded, is_among
from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.lexicon import CELLS, words_of
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.values.identifiers import Ids

_TOTALS = ("total", "totals", "total:", "grand total", "sum", "average", "avg", "mean", "gesamt", "summe")
_NOBODY = (*NO_VALUE[1:], "guest", "anonymous", "unknown", "undefined", "(not set)")
_NO_NUMBER = re.compile("0+|-1|9{4,}")
_LAST_ROWS, _IDS_OFFERED, _LONGEST_ID, _FAR_BUSIER = 3, 50, 60, 3
_ENOUGH_IDS = 20  # to tell an odd one from the rest


def leave_out_strays(entries: Entries, decisions: Decisions) -> None:
    table, both = entries.table, {"user": entries.user, "item": entries.item}
    entries.leave_out_rows(table.overlong, "with more cells than there are columns")
    blank = [""]
    if not table.verbatim:
        if entries.row is None:
            as_heading = [_has(ids, [decisions.guesses[role].value]) for role, ids in both.items()]
            entries.leave_out(as_heading[0] & as_heading[1], "that repeat the header")
        _leave_out_totals(entries)
    if not table.verbatim or "blank_ids" in decisions.given:
        blank += map(str, _blank_ids(entries, decisions))
    if not table.verbatim or "guests" in decisions.given:
        guests = _guests(entries, blank, decisions)
        entries.leave_out(_has(entries.user, guests), f"with a user id that stands for nobody ({listed(guests)})")
    for role, ids in both.items():
        entries.leave_out(_has(ids, blank), f"with no {role}")
        if not table.verbatim:
            _note_look_alikes(role, ids, decisions)


def _has(ids: Ids, texts: list[str]) -> np.ndarray:
    return ids.rows_with(flags(pc.is_in(ids.texts, pa.array(texts, pa.string()))))


def _leave_out_totals(entries: Entries) -> None:
    """A row is a total if it says so, is among the last, and its label is nowhere else."""
    for ids in (entries.user, entries.item):
        for code in np.flatnonzero(is_among(ids.texts, _TOTALS)):
            where = np.flatnonzero(ids.codes == code)
            rows = np.unique(where if entries.row is None else entries.row[where])
            if len(rows) == 1 and rows[0] >= len(entries.table) - _LAST_ROWS:
                entries.leave_out_rows(rows, "in a row of totals")


def _blank_ids(entries: Entries, decisions: Decisions) -> list[str]:
    """NA is an id like any other, unless it is a lone word among numbers or the busiest id of all."""
    suspects: set[str] = set()
    for ids in (entries.user, entries.item):
        odd = is_among(ids.texts, _NOBODY)
        if odd.any() and len(ids.texts) > _ENOUGH_IDS:
            among_numbers = (flags(pc.utf8_is_digit(ids.texts)) | odd).sum() >= len(odd) - 1
            counts = np.bincount(ids.codes, minlength=len(odd))
            suspects.update(ids.texts.filter(odd & (among_numbers | (counts > 2 * counts[~odd].max()))).to_pylist())
    if not suspects and "blank_ids" not in decisions.given:
        return []
    guess = sorted(suspects) or decisions.given["blank_ids"]
    answers = [Option(guess, "It means that there is none: leave those rows out"), Option([], "It is a real id")]
    question = f"Some rows have the id {listed(guess)}. Is that a real id?"
    return decisions.decide("blank_ids", guess, [Option(one, str(one)) for one in guess], question, answers)


def _guests(entries: Entries, blank: list[str], decisions: Decisions) -> list[str]:
    ids = entries.user
    counts = np.bincount(ids.codes, minlength=len(ids.texts))
    counts[flags(pc.is_in(ids.texts, pa.array(blank, pa.string())))] = 0
    busiest = [code for code in np.argsort(-counts, kind="stable")[:_IDS_OFFERED] if counts[code]]
    texts = {ids.texts[code].as_py(): code for code in busiest}
    suspects = [text for text, code in texts.items() if entries.row is None and _is_guest(text, code, ids, counts)]
    options = [Option(text, f"{text[:_LONGEST_ID]} ({counts[code]:,} rows)") for text, code in texts.items()]
    question = f"Some rows have the user id {listed(suspects)}. Is that one real user?" if suspects else ""
    answers = [Option(suspects, "No, it stands for any guest: leave those rows out"), Option([], "Yes, keep them")]
    return list(map(str, decisions.decide("guests", suspects, options, question, answers)))


def _is_guest(text: str, code: int, ids: Ids, counts: np.ndarray) -> bool:
    """Where users are counted from 0, that is an id like any other, unless it is far busier."""
    if not _NO_NUMBER.fullmatch(text):
        return CELLS.meaning("".join(words_of(text[:_LONGEST_ID]))) == "guest" and counts[code] > 1
    others = np.delete(counts, code)
    counted_from_it = text != "-1" and is_among(pc.utf8_ltrim(ids.texts, "0"), ("1", "2", "3")).any()
    if counted_from_it or text.startswith("9"):
        return bool(counts[code] >= _ENOUGH_IDS and counts[code] > _FAR_BUSIER * others.max(initial=0))
    return len(others) > 1 and bool(counts[code] > 1 and counts[code] >= np.median(others))


def _note_look_alikes(role: str, ids: Ids, decisions: Decisions) -> None:
    codes, looks = encode(pc.utf8_rtrim(folded(ids.texts), "."))
    if len(looks) < len(ids.texts):
        pair = ids.texts.filter(codes == np.bincount(codes).argmax())[:2].to_pylist()
        decisions.notes.append(f"Some {role} ids look alike ({listed(pair)}). They stay apart.")
    if rounded := ids.texts.filter(flags(pc.match_substring_regex(ids.texts, r"^\d[.,]\d+E\+\d\d$")))[:1].to_pylist():
        decisions.notes.append(
            f"A spreadsheet seems to have rounded long {role} ids ({listed(rounded)}), so different {role}s may "
            "now share one. Export that column as text."
        )
