"""Rows that say nothing about a user and an item: broken, anonymous, a repeated header, a total."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import NO_VALUE, encode, flags, folded, is_among
from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.values.identifiers import Ids

_TOTALS = ("total", "totals", "total:", "grand total", "sum", "average", "avg", "mean", "gesamt", "summe")
_NOBODY = (*NO_VALUE[1:], "guest", "anonymous", "unknown", "undefined", "(not set)")
_LAST_ROWS = 3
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
    options = [Option(guess, "It means that there is none: leave those rows out"), Option([], "It is a real id")]
    return decisions.decide("blank_ids", guess, options, f"Some rows have the id {listed(guess)}. Is that a real id?")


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
