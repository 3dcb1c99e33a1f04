"""The words of an event or a status, such as view, purchase and cancelled, and which rows they leave out."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import NO_VALUE, Column, as_text, encode, flags, folded, is_blank, matches, tidy
from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.lexicon import CELLS
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.rows.orders import sources_in_order
from recsys_core.data.reading.values.dates import DATE

EVENT_WORDS = (
    r"(page|product|item)?[-_ ]?(view|click|visit|play|watch|listen|like|purchase|order|share|download)(e?d|s)?"
    r"|pv|buy|fav|cart|basket|add(ed)?[-_ ]?to[-_ ]?\w+|remove\w*|checkout|transaction|wishlist|return|refund"
)
# These show no interest, or take it back.
_AGAINST = re.compile(r"remov|return|refund|cancel|dislik|unlik|unfollow|unsub|skip|delet|impression|thumbs.?down")
_YES = ("yes", "y", "true", "t", "1", "x", "ja", "oui", "sí", "si", "sim", "да")
_DATE = re.compile(DATE, re.I)
_MOST_WORDS = 200


class _Words(NamedTuple):
    codes: np.ndarray
    words: list[str]

    @classmethod
    def of(cls, column: Column, role: str) -> "_Words":
        codes, distinct = encode(column)
        if len(distinct) > _MOST_WORDS:
            raise Refusal(f"The {role} column has {len(distinct):,} different values, which is too many.", role)
        return cls(codes, _plain(as_text(distinct)))

    def rows(self, test: Callable[[str], bool]) -> np.ndarray:
        return np.array([test(word) for word in self.words], bool)[self.codes]

    def options(self) -> list[Option]:
        totals = dict.fromkeys(sorted(self.words), 0)
        for word, count in zip(self.words, np.bincount(self.codes, minlength=len(self.words)).tolist(), strict=True):
            totals[word] += count
        return [Option(word, f"{word or '(blank)'} ({count:,} rows)") for word, count in totals.items() if count]

    def check_given(self, keyword: str, role: str, decisions: Decisions) -> None:
        if keyword in decisions.given:
            decisions.given[keyword] = _plain(pa.array(map(str, decisions.given[keyword]), pa.string()))
            if unknown := [word for word in decisions.given[keyword] if word not in self.words]:
                present = listed(sorted(set(self.words)), 12)
                raise Refusal(f"No row has the {role} {listed(unknown)}. The file has {present}.", keyword)


def _plain(texts: pa.Array) -> list[str]:
    return pc.utf8_rtrim(folded(tidy(texts)), ".").to_pylist()


def _says(word: str, *wanted: str) -> bool:
    """ "Not returned" and "partially refunded" do not say that it was returned."""
    meanings = CELLS.meanings(word)
    return "hedge" not in meanings and not meanings.isdisjoint(wanted)


def undoes(word: str) -> bool:
    return _says(word, "cancelled", "returned", "return")


def is_void(word: str, heading: str) -> bool:
    """Under a heading such as "Cancelled", a yes or a date is enough."""
    return undoes(heading if word.casefold() in _YES or _DATE.fullmatch(word) else word)


def is_purchase(word: str) -> bool:
    return _says(word, "purchase") and not undoes(word)


def keep_chosen_events(entries: Entries, decisions: Decisions) -> None:
    if "event" not in entries.cells:
        if decisions.given.get("events"):
            raise Refusal("Choosing events needs a column of event words, and none was found.", "event")
        return
    events = _Words.of(entries.cells["event"], "event")
    options = events.options()
    if "events" in decisions.given:
        decisions.decide("events", [], options)  # so that a page has the control if a word is refused
    events.check_given("events", "event", decisions)
    guess = [word for word, _ in options if not _AGAINST.search(word) and not undoes(word)]
    chosen = decisions.decide("events", guess, options)
    others = [word for word, _ in options if word not in chosen]
    entries.bought = events.rows(is_purchase)
    if entries.bought.any():
        entries.mark_returns(events.rows(lambda word: word in others and _says(word, "returned", "return")))
    entries.leave_out(events.rows(others.__contains__), f"with an event that does not count ({listed(others)})")


def leave_out_void(entries: Entries, decisions: Decisions) -> None:
    if "status" in entries.cells:
        _by_status(entries, decisions)
    for heading in decisions.chosen("other_statuses") or ():
        codes, distinct = encode(entries.table.cells[heading])
        texts = tidy(as_text(distinct))
        dated = matches(texts, DATE)
        words = texts.filter(~dated)[:_MOST_WORDS].to_pylist()
        void = [word for word in words if is_void(word, heading)]
        rows = (flags(pc.is_in(texts, pa.array(void, pa.string()))) | (dated & undoes(heading)))[codes]
        if entries.order is not None and decisions.chosen("fill_down"):
            source = sources_in_order(entries.order, is_blank(texts)[codes])
            rows = rows if source is None else rows[source]
        entries.leave_out(rows, f"with {listed(void, 6) if void else 'a date'} under “{heading}”")


def _by_status(entries: Entries, decisions: Decisions) -> None:
    status, heading = _Words.of(entries.cells["status"], "status"), decisions.chosen("status")
    options = status.options()
    status.check_given("void", "status", decisions)
    guess, question = [word for word, _ in options if word not in NO_VALUE and is_void(word, heading)], ""
    answers = [Option([], "Keep them"), Option(guess, "Leave them out")]
    if status.rows(guess.__contains__).mean() > 1 / 2:  # a loan ends well by being returned
        guess, question = [], f"Most rows have {listed(guess)} under “{heading}”. Do those rows count?"
    void = decisions.decide("void", guess, options, question, answers)
    # "Refunded" is what became of the sale in that row. "Refund" is a row of its own, after the sale.
    entries.mark_returns(status.rows(lambda word: word in void and _says(word, "return")))
    entries.leave_out(status.rows(void.__contains__), f"with {listed(void, 6)} under “{heading}”")
