"""Every choice that a caller can make about a file, and the values it may take."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from recsys_core.data.reading.columns.roles import ROLES
from recsys_core.data.reading.refusal import Refusal
from recsys_core.errors import DataError


class Keyword(NamedTuple):
    label: str
    expected: str
    accepts: Callable[[Any], bool]
    takes_several: bool = False  # a list, for which one value may stand alone


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_marker(value: Any) -> bool:
    return _is_number(value) or isinstance(value, str)


def _is_list(value: Any, accepts: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and all(map(accepts, value))


def _is_column(value: Any) -> bool:
    return type(value) in (str, int)


def _column(label: str) -> Keyword:
    return Keyword(label, "a column's name or position", lambda value: value is None or _is_column(value))


def _several(label: str, of: str) -> Keyword:
    return Keyword(label, f"a list of {of}", lambda value: _is_list(value, _is_column), takes_several=True)


def _text(label: str) -> Keyword:
    return Keyword(label, "text", lambda value: isinstance(value, str) and value != "")


def _one_of(label: str, *values: Any) -> Keyword:
    return Keyword(label, " or ".join(map(repr, values)), lambda value: value in values)


def _whole(label: str, least: int, optional: bool = False) -> Keyword:
    def accepts(value: Any) -> bool:
        return (optional and value is None) or (type(value) is int and least <= value < 2**63)

    return Keyword(label, f"a whole number from {least} up", accepts)


# These shape the table itself, so a change to one of them needs a new `parse`.
FILE_KEYWORDS = {
    "member": _text("File in the archive"),
    "names_member": Keyword("File with item names", "text or None", lambda v: v is None or isinstance(v, str)),
    "sheet": Keyword("Sheet", "a sheet's name or position", _is_column),
    "encoding": _text("Text encoding"),
    "separator": _text("Separator"),
    "quotes": _one_of("Quotation marks enclose cells", True, False),
    "skip_lines": _whole("Lines above the table", 0),
    "header": _one_of("The first row names the columns", True, False),
    "header_rows": _whole("Rows of column names", 1),
    "shape": _one_of("What a line holds", "table", "baskets", "user_lists", "blocks"),
}
KEYWORDS = FILE_KEYWORDS | {
    "layout": _one_of("Layout", "long", "users_in_rows", "items_in_rows"),
    **{role.keyword: _column(role.label) for role in ROLES},
    "item_separator": Keyword(
        "Between the items of a cell", "text or None", lambda v: v is None or (isinstance(v, str) and v != "")
    ),
    "fill_down": _one_of("An order's first line holds for the rest", True, False),
    "void": _several("Statuses to leave out", "words"),
    "other_statuses": _several("Other columns that mark cancelled rows", "columns"),
    "refunds": _one_of("A negative amount is a refund", True, False),
    "guests": _several("User ids that stand for nobody", "ids"),
    "levels": _several("Rating words, from lowest to highest", "words"),
    "blank_counts": _one_of("A row with no count is one click", True, False),
    "events": _several("Events that count", "words"),
    "ignore": _several("Columns that hold no ratings", "columns"),
    "blank_ids": _several("Ids that stand for none", "ids"),
    "kind": _one_of("Kind of data", "ratings", "clicks"),
    "counts": _one_of("The values count clicks", True, False),
    "decimal": _one_of("Decimal mark", ".", ","),
    "missing": Keyword(
        "Values that mean “not rated”",
        "a number or a word, a list of them, or None",
        lambda value: value is None or _is_marker(value) or _is_list(value, _is_marker),
    ),
    "scale": Keyword(
        "Rating scale",
        "two numbers, the lowest rating and then the highest",
        lambda value: _is_list(value, _is_number) and len(value) == 2 and value[0] < value[1],
    ),
    "day_first": _one_of("The day comes before the month", True, False),
    "names_id": _column("Id column of the names file"),
    "name": _column("Item name column"),
    "category": _column("Category column"),
    "min_per_user": _whole("Fewest items a user must have", 1),
    "min_per_item": _whole("Fewest users an item must have", 1),
    "sample_users": _whole("Users to keep, at random", 1, optional=True),
    "seed": _whole("Seed of the sample", 0),
}
# What the absence of a keyword means among a receipt's choices: that step did nothing, or did not exist yet.
UNRECORDED: dict[str, Any] = {role.keyword: None for role in ROLES if not (role.required or role.only_describes)} | {
    "header_rows": 1,
    "shape": "table",
    "item_separator": None,
    "fill_down": False,
    "refunds": False,
    "guests": [],
    "other_statuses": [],
    "levels": [],
    "blank_counts": False,
}
FILTERS = ("min_per_user", "min_per_item", "sample_users", "seed")
_IN_EVERY_RECEIPT = {"layout", "time", "kind", *FILTERS}


def is_record(choices: Mapping[str, Any]) -> bool:
    """Whether these are all the choices of an earlier reading."""
    return choices.keys() >= _IN_EVERY_RECEIPT


def checked(choices: Mapping[str, Any]) -> dict[str, Any]:
    """The choices as JSON values. None means "guess", except where it is an answer, as in `time=None`."""
    given = {}
    for name, value in choices.items():
        if name not in KEYWORDS:
            raise DataError(f"There is no reading option “{name}”. The options are {', '.join(KEYWORDS)}.")
        keyword, value = KEYWORDS[name], _as_json(value)
        if keyword.takes_several and _is_column(value):
            value = [value]
        if keyword.accepts(value):
            given[name] = value
        elif value is not None:
            raise Refusal(f"“{keyword.label}” must be {keyword.expected}, not {value!r}.", name)
    return given


def _as_json(value: Any) -> Any:
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    return [_as_json(one) for one in value] if isinstance(value, (list, tuple, set)) else value


def choices_for_test(choices: Mapping[str, Any]) -> dict[str, Any]:
    """From a training file's receipt: the same columns and meaning, with no filter."""
    return {keyword: value for keyword, value in choices.items() if keyword not in (*FILTERS, *FILE_KEYWORDS)}
