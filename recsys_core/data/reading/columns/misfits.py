"""Other kinds of table that people often try: a list of titles, and one person's history."""

from recsys_core.data.reading.columns.casting import MOST_WEIGHED, Casting
from recsys_core.data.reading.columns.headings import WEAK_USER
from recsys_core.data.reading.columns.profiles import Profile, best_named
from recsys_core.data.reading.columns.roles import ROLE_KEYWORDS
from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.refusal import Refusal, TitlesFile

_ROWS_TO_JUDGE, _DISTINCT_TITLES = 10, 0.8
_COLUMNS_OF_A_SHEET = 5
_OF_AN_EVENT = {"order", "event"}


def refuse_titles(columns: list[Profile], decisions: Decisions) -> None:
    if not decisions.given.keys() & {"layout", "user", "item"} and (title := _titles(columns[:MOST_WEIGHED])):
        raise TitlesFile(
            f"This is a list of titles, with one row for each item: {title.describe()}. It does not say who rated "
            "or bought them. Load the ratings or clicks first, and then add this file for their names.",
            "layout",
        )


def _titles(columns: list[Profile]) -> Profile | None:
    """An id that never repeats, beside a name, with neither people nor a sheet of ratings."""
    if any(c.roles.get("user", WEAK_USER) < WEAK_USER or c.roles.keys() & _OF_AN_EVENT for c in columns):
        return None
    if any(c.share_of_emails > 1 / 2 or (c.roles.get("rating") == 0 and c.heading != "rating") for c in columns):
        return None
    headed = any(column.heading for column in columns)
    ids = [c for c in columns if c.roles.get("item", WEAK_USER) < 3 or "row" in c.roles] if headed else columns[:1]
    key = next((c for c in ids if c.is_unique and not c.is_sparse and not c.is_wordy), None)
    if key is None or any(c.roles.get("item", WEAK_USER) < 2 and not _nearly_unique(c) for c in columns):
        return None
    if len(key.filled) < (2 if headed else _ROWS_TO_JUDGE) or (
        len(key.filled) >= _ROWS_TO_JUDGE and not key.never_repeats
    ):
        return None
    names = [c for c in columns if "name" in c.roles] if headed else [c for c in columns[1:3] if c.is_wordy]
    title = next(
        (c for c in names if c is not key and _nearly_unique(c) and not (c.is_numeric or c.list_separator)), None
    )
    if title is None:
        return None
    figures = [c for c in columns if c is not key and c.is_numeric and not c.roles]
    if sum(c.share("[01]") < 1 or len(c.filled) < len(c.sample) for c in figures) >= _COLUMNS_OF_A_SHEET:
        return None
    scales = [c for c in columns if c is not key and c.is_small_scale and not c.roles]
    ratings = [column for column in scales if column.share("[01]") < 1]
    of_items = "item" in key.roles or "item" in title.roles or title.item_likeness > 0
    if of_items:
        return None if len(ratings) > (1 if headed else 0) else title
    about_items = any(column.roles.keys() & {"category", "price"} for column in columns)
    return title if not ratings and (about_items or not scales or not headed) else None


def _nearly_unique(column: Profile) -> bool:
    return column.distinct > _DISTINCT_TITLES * len(column.filled)


def refuse_one_history(casting: Casting, decisions: Decisions) -> None:
    user = casting.found.get("user")
    if "user" in decisions.given or not casting.headed or (user and user.roles.get("user", WEAK_USER) < WEAK_USER):
        return
    item = casting.found.get("item")
    if item is None:
        return
    items = [item] if "item" in item.roles else best_named(casting.columns, "item") or [item]
    named = [column for column in items if column.never_repeats and not column.list_separator]
    if named and not casting.found.get("order"):
        decisions.doubts[:] = [doubt for doubt in decisions.doubts if doubt.keyword not in ROLE_KEYWORDS]
        raise Refusal(
            f"This looks like one person's history or a catalogue: no item in {named[0].describe()} comes twice, "
            "and no heading names a user. Recommendations need the rows of many people. "
            "If a column does hold the user, choose it.",
            "user",
        )
