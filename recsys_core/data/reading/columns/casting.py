"""Gives each role of a long table to a column: the caller's choices first, then headings and content together."""

import re

import numpy as np
import pyarrow.compute as pc

from recsys_core.data.reading.columns.custom import by_custom
from recsys_core.data.reading.columns.evidence import Evidence, agreement
from recsys_core.data.reading.columns.headings import WEAK_USER, spellings
from recsys_core.data.reading.columns.profiles import NEARLY_ALL, Profile, best_named
from recsys_core.data.reading.columns.roles import ID_KEYWORDS, ROLE_KEYWORDS, ROLES, Holds
from recsys_core.data.reading.columns.vocabulary import LIKE_ORDER, OTHER_DATE, USER
from recsys_core.data.reading.columns.weighing import could_be_ids, looks_like_order, weigh
from recsys_core.data.reading.columns.wording import is_lending
from recsys_core.data.reading.decisions import Decisions, listed, look_up
from recsys_core.data.reading.values.event_words import EVENT_WORDS, is_void, undoes
from recsys_core.data.reading.values.grades import MOST_LEVELS

MOST_WEIGHED = 200  # columns; those further right get a role only if the caller gives it
_NUMBERING = re.compile(r"(id|no|num|number|order|position|rank|month|day|hour|week|size|code|type)\W*$", re.I)
_OPINION = "feedback|vote|liked?|pref|thumb|reaction|swipe|opinion|sentiment|satisfaction"
_OF_THE_PERSON = f"{USER}|account|subscription|membership"
_OTHER_PIECES = "stock|hand|avail|inventory|refund|return|cancel|min|max|pack|total"
_NOT_IDS = {
    "pieces",
    "seller",
    "rating",
    "count",
    "value",
    "time",
    "event",
    "aside",
    "category",
    "price",
    "amount",
    "status",
}
_FREE_TEXT = {"name", "category", "aside"}
_WEIGHED = (*ID_KEYWORDS, "order")
_NEEDS_IDS = ("status", "price", "amount")
_PLAIN_WIDTH, _LOWEST_TOP, _FEW_ROWS, _USUAL_PIECES = 4, 5, 5, 12


class Casting:
    def __init__(self, columns: list[Profile], decisions: Decisions) -> None:
        self.found: dict[str, Profile | None] = {}
        self.questions: dict[str, str] = {}
        by_name, settled = {column.name: column for column in columns}, decisions.settled
        for role in ROLE_KEYWORDS:
            if (wanted := settled.get(role)) is not None:
                self.found[role] = by_name[look_up(role, wanted, list(by_name))]
            elif role in settled and role not in ID_KEYWORDS:
                self.found[role] = None
        given = [column for column in columns[MOST_WEIGHED:] if column in self.found.values()]
        self.columns = columns[:MOST_WEIGHED] + given
        self.evidence = Evidence(self.columns)
        self.headed = any(column.roles.keys() & {"user", "item"} for column in self.columns)
        self.other_statuses: list[Profile] = []  # that also mark some rows as cancelled
        self._dates: list[Profile] = []  # with no heading to say what they are
        self._lends = is_lending(tuple(column.heading for column in self.columns))
        self._by_heading()
        self._find_ids()
        if all(self.found.get(role) for role in ID_KEYWORDS):
            self._find_time()
            self._find_value()
            self._find_money()
            self._find_status()

    @property
    def free(self) -> list[Profile]:
        return [column for column in self.columns if column not in self.found.values()]

    @property
    def headed_ids(self) -> bool:
        return all(role in column.roles for role in ID_KEYWORDS if (column := self.found.get(role)))

    @property
    def item_name(self) -> Profile | None:
        """A column of words that goes with the item, whatever its heading."""
        item = self.found.get("item")
        names = (c for c in self.free if item and not item.is_wordy and c.is_wordy and self.evidence.are_twins(item, c))
        return next((column for column in names if not column.roles), None)

    def _give(self, role: str, candidates: list[Profile], what: str = "") -> None:
        """To the first candidate. With `what`, a second candidate raises a question."""
        if candidates and role not in self.found:
            self.found[role] = candidates[0]
            if what and len(candidates) > 1:
                names = listed([column.name for column in candidates], 4)
                self.questions[role] = f"Several columns could hold the {what}: {names}. Which one does?"

    def _named(self, clue: str, holds: Holds | None = None) -> list[Profile]:
        named = [
            c for c in self.free if clue in c.roles and min(c.roles.get(r, WEAK_USER) for r in ID_KEYWORDS) >= WEAK_USER
        ]
        # A heading that is the keyword itself needs no second opinion.
        fitting = [
            c for c in named if not holds or c.can_hold(holds) or (c.heading == clue and holds is not Holds.WORDS)
        ]
        return best_named([column for column in fitting if not column.is_sparse] or fitting, clue)

    def _by_heading(self) -> None:
        self._give("value", self._named("rating"), "rating")
        self._give("value", self._named("count", Holds.NUMBERS), "count")
        self._give(
            "value", [column for column in self._named("pieces", Holds.NUMBERS) if not _says(column, _OTHER_PIECES)]
        )
        self._give(
            "value",
            [
                column
                for column in self._named("event")
                if column.is_graded and len(column.numbers) > NEARLY_ALL * len(column.filled)
            ],
        )
        for role in ROLES:
            if role.keyword not in (*_WEIGHED, *_NEEDS_IDS):
                self._give(role.keyword, self._named(role.keyword, role.holds))

    def _find_ids(self) -> None:
        spare = [
            c for c in self.free if c.roles.keys() & set(_WEIGHED) or not (c.roles.keys() & _NOT_IDS or c.is_empty)
        ]
        unknown = [column for column in spare if not column.roles.keys() & set(_WEIGHED)]
        if len(self.columns) > 2:
            self._give("event", [c for c in unknown if c.share(EVENT_WORDS) > NEARLY_ALL and not c.is_graded])
        missing = [role for role in ID_KEYWORDS if role not in self.found]
        dates = [column for column in unknown if column.is_date and not _says(column, OTHER_DATE)]
        spare = [column for column in spare if column in self.free and not (column in unknown and column.is_date)]
        if "time" not in self.found and not dates and len(spare) > len(missing):
            dates = [column for column in unknown if column.is_epoch and "row" not in column.roles][-1:]
            spare = [column for column in spare if column not in dates]
        self._dates = dates
        time = self.found.get("time") or next(iter(dates), None)
        if self._follows_custom(spare):
            self._by_custom(spare, missing)
        elif weighed := weigh(self.columns, spare, {r: self.found[r] for r in _WEIGHED if r in self.found}, time):
            self.found |= weighed.ids
            self.evidence = weighed.evidence
            self.questions |= weighed.questions
            self._give("order", self._order(time))
        else:
            for role in ("item", "user"):
                self._give(role, best_named(self.free, role))

    def _order(self, time: Profile | None) -> list[Profile]:
        user, order = self.found["user"], self.evidence.order
        assert user is not None
        if order is None:
            return [user] if user.roles.get("user", 0) >= WEAK_USER and _says(user, LIKE_ORDER) else []
        # With no heading to say so, somebody who came on one day only is no order.
        is_one_sale = time is not None and time.has_clock and any(c.is_fractional for c in self.free)
        return (
            [order] if order is not user or "order" in order.roles or order.is_numbered_with_hash or is_one_sale else []
        )

    def _follows_custom(self, spare: list[Profile]) -> bool:
        if any(column.heading and not column.heading.isdecimal() for column in self.columns):
            return False
        spare = spare + [column for role in _WEIGHED if (column := self.found.get(role))]
        varied = [column for column in spare if column.distinct > 1 and not column.is_sparse]
        return len(varied) <= _PLAIN_WIDTH and not any(looks_like_order(c, self.columns, spare, None) for c in spare)

    def _by_custom(self, spare: list[Profile], missing: list[str]) -> None:
        spare = [column for column in spare if not column.is_sparse]
        wanted = missing if "value" in self.found else [*missing, "value"]
        if len(spare) > len(wanted) and spare[0].is_row_number:
            spare = spare[1:]
        if len(spare) > len(missing) + 1:
            constant = [column for column in spare if column.distinct == 1 and len(column.filled) > _FEW_ROWS]
            spare = [column for column in spare if column not in constant[::-1][: len(spare) - len(missing)]]
        found, questions = by_custom(self.columns, spare, wanted)
        self.found = {"value": None, **self.found, **found}
        self.questions |= questions

    def _belongs_to_an_id(self, column: Profile) -> bool:
        """As a year of birth belongs to the user, and a release date to the item."""
        ids = [key for role in ID_KEYWORDS if (key := self.found[role]) and key is not self.found.get("order")]
        return any(self.evidence.determines(key, column) for key in ids)

    def _find_time(self) -> None:
        dates = [column for column in self._dates if column in self.free]
        own = [column for column in dates if not self._belongs_to_an_id(column)]
        self._give("time", sorted(own or ([] if self.headed else dates), key=lambda column: column.is_sparse))

    def _unexplained(self) -> list[Profile]:
        return [c for c in self.free if not c.roles.keys() & {*_NOT_IDS, *_WEIGHED, "row"} and not c.is_empty]

    def _find_value(self) -> None:
        if "value" in self.found:
            return
        evidence, is_plain = self.evidence, len(self.columns) <= _PLAIN_WIDTH
        in_sales = evidence if evidence.order else Evidence(self.columns, self.found.get("time"))
        numeric = [
            column
            for column in self._unexplained()
            if column.is_numeric
            and not (column.is_sparse or column.is_epoch or column.is_row_number)
            and not (self._belongs_to_an_id(column) or evidence.holds_for_order(column))
            and not (evidence.order and column.is_graded)
            and not (in_sales.order and in_sales.is_line_number(column))
        ]
        scales = [column for column in numeric if column.is_small_scale]
        if not self.headed_ids:
            whole = [column for column in scales if not column.is_fractional] if evidence.order else scales
            if evidence.order and not whole:
                whole = [c for c in numeric if not c.is_fractional and 0 < np.median(c.numbers) <= _USUAL_PIECES]
            whole.sort(key=evidence.is_line_number)
            self._give("value", whole or (numeric if is_plain else []), "rating or count")
        elif graded := [column for column in scales if column.is_graded]:
            self._give("value", graded)
            if not is_plain:
                self.questions["value"] = f"Does {graded[0].describe()} hold ratings?"
        elif scales := [column for column in scales if _could_rate(column, is_plain and not self._lends)]:
            self._give("value", scales)
            self.questions["value"] = f"Does {scales[0].describe()} hold ratings or counts?"
        elif opinions := [c for c in self._named("value") if 1 < c.distinct <= MOST_LEVELS and _says(c, _OPINION)]:
            self._give("value", [column for column in opinions if not column.is_sparse and not column.is_prose])

    def _find_money(self) -> None:
        item, value, evidence = self.found["item"], self.found.get("value"), self.evidence
        assert item is not None
        if (value and "rating" in value.roles) or item.list_separator:
            return

        def is_for_line(column: Profile) -> bool:
            """An order's total stands on each of its lines, or on the first alone."""
            if evidence.order is None or evidence.order.is_unique or evidence.determines(item, column):
                return True
            return agreement(evidence.codes(evidence.order), column.codes) < NEARLY_ALL

        totals = [c for c in self.free if "amount" in c.roles and c.can_hold(Holds.MONEY) and is_for_line(c)]
        prices = self._named("price", Holds.MONEY)
        if self.found.get("order") or (value and "pieces" in value.roles):
            unknown = [column for column in self._unexplained() if column.is_fractional or column.has_currency]
            prices = prices or [column for column in unknown if evidence.determines(item, column)]
            totals = totals or [column for column in unknown if value and _is_line_total(column, item, value)]
        if value and prices and _is_line_total(prices[0], item, value) and not totals:
            prices, totals = [], prices
        self._give("price", prices)
        self._give(
            "amount",
            best_named([c for c in totals if c in self.free], "amount") or [c for c in totals if c in self.free],
        )

    def _find_status(self) -> None:
        value, item = self.found.get("value"), self.found["item"]
        assert item is not None
        if (value and ("rating" in value.roles or value.is_graded)) or self._lends:
            return

        def void_rows(column: Profile) -> int:
            counts = pc.value_counts(column.filled).to_pylist()
            return sum(one["counts"] for one in counts if is_void(one["values"], column.heading))

        # A cancelled series or subscription says nothing against the row.
        about_row = [
            column
            for column in self.free
            if (column.can_hold(Holds.WORDS) or (column.is_date and undoes(column.heading)))
            and not (_says(column, _OF_THE_PERSON) or column.roles.keys() & _FREE_TEXT or column.is_prose)
        ]
        marked = [column for column in about_row if void_rows(column) and not self.evidence.determines(item, column)]
        marked.sort(key=lambda column: (column.is_date, "status" not in column.roles, -void_rows(column)))
        named = [
            column for column in self._named("status", Holds.WORDS) if column in about_row and not column.is_numeric
        ]
        self._give("status", [column for column in marked if not column.is_date] or named)
        others = [column for column in marked if column in self.free and void_rows(column) < len(column.sample) / 2]
        self.other_statuses = [c for c in others if _says(c, "status|state") or undoes(c.heading)]

    def plausible(self, role: str) -> list[Profile]:
        """Every column, for a question: the suggested one first, and those that cannot hold the role last."""
        fits = could_be_ids if role in _WEIGHED else lambda column: column.is_numeric
        filled = [column for column in self.columns if not column.is_empty or column is self.found.get(role)]
        return sorted(filled, key=lambda c: (c is not self.found.get(role), role not in c.roles, not fits(c)))


def _says(column: Profile, pattern: str) -> bool:
    return any(re.search(pattern, form) for form in spellings(column.heading))


def _could_rate(column: Profile, is_plain: bool) -> bool:
    """Among many columns, one that runs from 0 to 2 or 3 counts something else, such as renewals."""
    is_tally = not is_plain and column.numbers.min() == 0 and column.numbers.max() < _LOWEST_TOP
    return column.distinct > 2 and not (column.is_unique or is_tally or _NUMBERING.search(column.name))


def _is_line_total(column: Profile, item: Profile, quantity: Profile) -> bool:
    """It differs between an item's rows, but not once it is divided by the quantity."""
    with np.errstate(all="ignore"):
        each = np.abs(column.money / quantity.money).round(2)
    codes = np.where(np.isfinite(each), np.unique(each, return_inverse=True)[1], -1)
    return agreement(item.codes, codes) > NEARLY_ALL > agreement(item.codes, column.codes)
