"""Whether a table has one row for each rating or click, or is a sheet of users by items."""

import pyarrow as pa

from recsys_core.data.reading.columns.evidence import Evidence
from recsys_core.data.reading.columns.headings import WEAK_USER
from recsys_core.data.reading.columns.profiles import NEARLY_ALL, Profile, best_named
from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.values.grades import MOST_LEVELS
from recsys_core.data.reading.values.scale import SCALE_TOP

LABEL_COLUMNS = 40  # the labels of a wide sheet are sought among this many columns
_MOST_COLUMNS = 0.7  # the share of a sheet's columns that hold ratings
_IDS_COMPARED = 12
_LONG_WIDTH = 4  # user, item, value and time
_ALSO_TITLES = {"amount", "status", "bookkeeping", "pieces", "seller"}
_LAYOUTS = (
    Option("long", "One row for each rating or click"),
    Option("users_in_rows", "One row for each user, one column for each item"),
    Option("items_in_rows", "One row for each item, one column for each user"),
)


def decide_layout(columns: list[Profile], decisions: Decisions) -> str:
    given = decisions.given
    guess, question = "long", ""
    names_long = given.get("value") is not None or None not in (given.get("user"), given.get("item"))
    if "layout" not in given and not names_long and _is_wide(columns[:LABEL_COLUMNS]):
        guess, question = _orientation(columns[:LABEL_COLUMNS], decisions)
        if not question and _is_mixed(columns[:LABEL_COLUMNS]):
            question = "The columns hold very different things. Is this really a sheet of users and items?"
    return decisions.decide("layout", guess, _LAYOUTS, question)


def _is_wide(columns: list[Profile]) -> bool:
    users = [column for column in columns if column.roles.get("user", WEAK_USER) < WEAK_USER]
    items = best_named(columns, "item")
    values = [column for column in columns if column.roles.keys() & {"rating", "count", "value", "event"}]
    # A film may be called "Her Story" or "Score", so a heading counts only where ids repeat or nothing else fits.
    if users and items and not (items[0].is_small_scale and users[0].is_unique and len(columns) > _LONG_WIDTH):
        return False
    # A survey may repeat a word such as "Rating" in the heading of every item.
    shared = _ALSO_TITLES | ({"rating", "value"} if len(values) > 2 else set())
    cells = [
        column
        for column in columns[1:]
        if not column.roles.keys() - shared
        and (column.is_numeric or (column.is_empty and column.heading))
        and not column.is_epoch
    ]
    labels = [column for column in columns if not column.is_empty and column not in cells]
    if not any(user.never_repeats for user in users) and _has_repeating_ids(columns, cells):
        return False
    if with_shared_answers(columns) and not items:
        return True
    # With no labels at all, only the gaps tell a narrow sheet from a long table of small ids.
    if all(column.heading and not column.roles and column.is_small_scale for column in columns):
        return len(columns) > _LONG_WIDTH or any(len(column.filled) < len(column.sample) for column in columns[:2])
    rated = [column for column in values if column.roles.get("rating") == 0]
    if len(rated) == 1 and (users or items) and len(cells) < _MOST_COLUMNS * len(columns):
        return False
    if not labels or (len(values) == 1 and (users or items) and len(cells) <= _LONG_WIDTH):
        return len(cells) >= _LONG_WIDTH
    if not any(column.heading for column in columns):
        return len(cells) >= _LONG_WIDTH and len(cells) > _MOST_COLUMNS * len(columns)
    one_row_each = any(
        column.distinct > NEARLY_ALL * len(column.filled)
        for column in labels
        if column is labels[0] or not column.is_sparse
    )
    if len(cells) < _LONG_WIDTH:
        alike = all(column.is_small_scale or column.is_empty for column in cells)
        return len(cells) > 1 and one_row_each and alike
    return one_row_each or len(cells) > _MOST_COLUMNS * len(columns)


def with_shared_answers(columns: list[Profile]) -> list[Profile]:
    """Three or more columns filled with the same few words are a survey's questions, whatever the words mean."""
    few = [
        c for c in columns if c.heading and 1 < c.distinct <= min(MOST_LEVELS, len(c.filled) / 2) and not c.is_numeric
    ]
    words = {column: set(column.filled.to_pylist()) for column in few}
    groups = ([other for other in few if len(words[one] & words[other]) > len(words[other]) / 2] for one in few)
    largest = max(groups, key=len, default=[])
    return largest if len(largest) >= max(_LONG_WIDTH - 1, len(columns) / 2) else []


def _has_repeating_ids(columns: list[Profile], cells: list[Profile]) -> bool:
    """A sheet's columns are alike and free of each other. In a long table, an order has one customer."""
    if sum(column.is_small_scale or column.is_empty for column in cells) >= max(
        _MOST_COLUMNS * len(cells), _LONG_WIDTH
    ):
        return False
    full = [column for column in columns if not column.is_sparse and not column.is_small_scale][:_IDS_COMPARED]
    repeating = [column for column in full if SCALE_TOP / 2 < column.distinct < _MOST_COLUMNS * len(column.filled)]
    evidence = Evidence(columns)
    return any(evidence.determines(key, other) for key in repeating for other in repeating)


def _is_mixed(columns: list[Profile]) -> bool:
    """A table of facts about customers or films also has one row for each, and many numbers."""
    numeric = [column for column in columns[1:] if column.is_numeric and not column.roles]
    words = [column for column in columns[1:] if not (column.is_numeric or column.is_empty or column.roles)]
    return len(words) > 1 and sum(column.is_small_scale for column in numeric) < _MOST_COLUMNS * len(numeric)


def _orientation(columns: list[Profile], decisions: Decisions) -> tuple[str, str]:
    if "user" in decisions.given or "item" in decisions.given:
        return ("users_in_rows" if "user" in decisions.given else "items_in_rows"), ""
    labels = [c for c in columns if not c.is_empty]
    labels = [c for c in labels if c is labels[0] or not c.is_small_scale]
    if not labels:
        return "users_in_rows", ""
    user, item = best_named(labels, "user"), best_named(labels, "item")
    if item and not (user and user[0].roles["user"] < WEAK_USER):
        return "items_in_rows", ""
    headings = [column.heading for column in columns if column not in labels]
    across = Profile("", "", pa.table({"": pa.array(headings or [""], pa.string())})).item_likeness
    lean = across - labels[0].item_likeness
    is_survey = any(column.is_date for column in labels)
    if lean < 0 and not is_survey and not (user and user[0].roles["user"] < WEAK_USER):
        return "items_in_rows", ""
    if lean > 0 or user or is_survey:
        return "users_in_rows", ""
    start = f" The rows start with {listed(labels[0].filled[:3].to_pylist())}." if not labels[0].is_numeric else ""
    return "users_in_rows", f"This looks like a sheet of users and items.{start} Is each row a user or an item?"
