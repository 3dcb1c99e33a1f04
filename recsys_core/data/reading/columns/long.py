"""The role of each column in a table with one row for each rating or click."""

import re
from collections.abc import Callable

import pyarrow.compute as pc

from recsys_core.data.reading.columns.headings import WEAK_USER
from recsys_core.data.reading.columns.profiles import Profile, best_named, first_name
from recsys_core.data.reading.columns.roles import ID_KEYWORDS, ROLE_KEYWORDS, ROLES, Holds
from recsys_core.data.reading.decisions import Decisions, listed, look_up
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.event_words import EVENT_WORDS
from recsys_core.data.reading.values.identifiers import read_ids
from recsys_core.errors import DataError

_NUMBERING = re.compile(r"(id|no|num|number|order|position|rank|month|day|hour|week|size|code|type)\W*$", re.I)
_NOT_IDS = {"rating", "count", "value", "time", "event", "aside", "category"}


def long_entries(table: Table, columns: list[Profile], decisions: Decisions) -> Entries:
    if len(columns) < 2:
        raise DataError(
            f"Only one column was found, starting with {listed(columns[0].sample[:2].to_pylist())}. "
            "The file needs a user and an item in each row. If it has them, choose its separator."
        )
    roles = _Roles(columns, decisions)
    roles.by_heading()
    roles.by_content()
    chosen = {
        role: decisions.pick(
            role,
            first_name([column] if (column := roles.found.get(role)) else []),
            table.columns,
            "" if table.verbatim else roles.questions.get(role, ""),
            none="" if role in ID_KEYWORDS else "None",
        )
        for role in ROLE_KEYWORDS
    }
    if not table.verbatim and (misfit := roles.misfit(decisions)):
        decisions.doubts[:] = [doubt for doubt in decisions.doubts if doubt.keyword not in ROLE_KEYWORDS]
        raise DataError(misfit)
    for role in ID_KEYWORDS:
        if chosen[role] is None:
            raise DataError(
                f"No column seems to hold the {role}. The file has {listed(table.columns, 12)}. "
                f"If one of them does, choose it with {role}=."
            )
    if chosen["user"] == chosen["item"]:
        raise DataError(f"The column “{chosen['user']}” cannot be both the user and the item.")
    user, item = (read_ids(table.cells[chosen[role]], table.verbatim) for role in ID_KEYWORDS)
    if (value := roles.found.get("value")) is None:
        return Entries(table, user, item, None, {})
    return Entries(table, user, item, value.column, value.roles)


class _Roles:
    """Gives each role to at most one column: the caller's choices first, then headings, then content."""

    def __init__(self, columns: list[Profile], decisions: Decisions) -> None:
        self.columns = columns
        self.questions: dict[str, str] = {}
        self.found: dict[str, Profile | None] = {}
        by_name = {column.name: column for column in columns}
        for role in ROLE_KEYWORDS:
            if (wanted := decisions.given.get(role)) is not None:
                self.found[role] = by_name[look_up(role, wanted, list(by_name))]
            elif role in decisions.given and role not in ID_KEYWORDS:
                self.found[role] = None
        self.headed = any(column.roles.keys() & {"user", "item"} for column in columns)

    @property
    def free(self) -> list[Profile]:
        return [column for column in self.columns if column not in self.found.values()]

    def give(self, role: str, candidates: list[Profile], what: str = "") -> None:
        """To the first candidate. With `what`, a second candidate raises a question."""
        if candidates and role not in self.found:
            self.found[role] = candidates[0]
            if what and len(candidates) > 1:
                names = listed([column.name for column in candidates], 4)
                self.questions[role] = f"Several columns could hold the {what}: {names}. Which one does?"

    def by_heading(self) -> None:
        self.give("item", best_named(self.free, "item"), "item")
        self.give("user", best_named(self.free, "user"), "user")
        self.give("value", best_named(self.free, "rating"), "rating")
        self.give("value", best_named([c for c in self.free if c.is_numeric], "count"), "count")
        for role in ROLES:
            # A heading that is the keyword itself needs no second opinion.
            fitting = [
                c
                for c in self.free
                if role.keyword in c.roles
                and (c.can_hold(role.holds) or (c.heading == role.keyword and role.holds is not Holds.WORDS))
            ]
            self.give(role.keyword, best_named(fitting, role.keyword))

    def by_content(self) -> None:
        unknown = [column for column in self.free if not column.roles.keys() & _NOT_IDS and not column.is_empty]
        self.give("time", [c for c in unknown if not (self.headed and c.heading) and c.is_date])
        self.give("event", [c for c in unknown if c.share(EVENT_WORDS) > 0.9 and len(self.columns) > 2])
        spare = [column for column in unknown if column in self.free and not column.is_sparse]
        missing = [role for role in ID_KEYWORDS if role not in self.found]

        def drop(unwanted: list[Profile]) -> list[Profile]:
            """Takes columns from the spare ones, last first, while enough are left for the ids."""
            dropped = unwanted[::-1][: max(len(spare) - len(missing), 0)]
            spare[:] = [column for column in spare if column not in dropped]
            return dropped

        if "time" not in self.found:
            self.give("time", drop([c for c in spare if c.is_epoch and "row" not in c.roles][-1:]))
        if len(spare) > len(missing) + ("value" not in self.found):
            drop([column for column in spare[:1] if column.is_row_number])
        drop([column for column in spare if "row" in column.roles and column.is_unique])
        if len(spare) > len(missing) + 1:
            drop([column for column in spare if column.distinct == 1 and len(column.filled) > 5])
        if "value" not in self.found:
            numeric = [column for column in spare if column.is_numeric]
            self._guess_value(numeric, drop, positional=bool(missing) or not self.headed)
        self._guess_ids(missing, spare)

    def misfit(self, decisions: Decisions) -> str:
        """Why this is some other kind of table, if it is one of those that people often try."""
        user, item = self.found.get("user"), self.found.get("item")
        if "user" in decisions.given or item is None:
            return ""
        named = user is not None and user.roles.get("user", WEAK_USER) < WEAK_USER
        if self.headed and not named and item.is_unique and len(item.filled) >= 10:
            return (
                f"This looks like one person's history or a catalogue: no item in {item.describe()} comes twice, "
                "and no heading names a user. Recommendations need the rows of many people. "
                "If a column does hold the user, choose it with user=."
            )
        words = [column for column in self.columns[:3] if not column.is_numeric and not column.roles]
        if len(words) == 3 and all(pc.is_in(c.filled, words[0].filled).true_count > len(c.filled) / 2 for c in words):
            return (
                "Each row seems to be a list of items, such as a basket. Give each item a row of its own, "
                "beside the id of its basket or user."
            )
        return ""

    def _guess_value(self, numeric: list[Profile], drop: Callable[..., list[Profile]], positional: bool) -> None:
        scales = [column for column in numeric if column.is_small_scale]
        if positional:
            # Where ids are small numbers too, the usual order decides: user, item, value.
            third = [column for column in numeric if self.columns.index(column) >= 2 and column.numbers.min() < 1000]
            early = [column for column in scales if len(column.filled) > 5 * column.distinct]
            likely = [column for column in scales if column in third] or early or third or scales
            self.give("value", drop(likely[:1]))
            if "value" in self.found and (len(likely) > 1 or (third and likely[0] not in third)):
                self.questions["value"] = "Several columns hold numbers. Which has the rating or the count?"
        elif scales := [c for c in scales if c.distinct > 2 and not c.is_unique and not _NUMBERING.search(c.name)]:
            self.give("value", scales)
            self.questions["value"] = f"Does {scales[0].describe()} hold ratings or counts?"

    def _guess_ids(self, missing: list[str], spare: list[Profile]) -> None:
        if len(missing) == 2 and len(spare) > 1:
            user, item = spare[:2]
            usual_order = [column for column in self.columns if column in spare or column is self.found.get("value")]
            swap, unsure = _order(user, item, usual_order[0] is user)
            if unsure or len(spare) > 2:
                either = f"{user.describe()} or {item.describe()}"
                self.questions["item"] = f"The headings do not say which column holds the item. Is it {either}?"
            self.found |= {"user": item, "item": user} if swap else {"user": user, "item": item}
        elif len(missing) == 1:
            self.give(missing[0], spare, missing[0])
            if len(spare) == 1 and spare[0].heading and len(self.columns) > 4:
                self.questions[missing[0]] = f"Does {spare[0].describe()} hold the {missing[0]}?"


def _order(first: Profile, second: Profile, usual_order: bool) -> tuple[bool, bool]:
    """Whether the item seems to come first, against custom, and whether that is in doubt."""
    lean = second.item_likeness - first.item_likeness
    if lean:
        return lean < 0, lean < 0
    firsts, seconds = (len(pc.unique(column.column)) for column in (first, second))
    # A few ids with many rows, beside many ids with a row or two: a product's reviews look like that.
    lopsided = seconds > max(5 * firsts, 20) and len(second.column) < 1.5 * seconds
    titles_first = first.share(r".+ .+") > 0.4 and second.share(r".+ .+") < 0.1
    # Two columns may just as well be an id and its rating.
    rating_like = second.is_small_scale and seconds <= 11 and firsts > 50
    swap = (lopsided and second.share(r".+ .+") < 0.4) or titles_first
    return swap, swap or rating_like or not usual_order
