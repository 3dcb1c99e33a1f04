"""A narrow table with no headings, where custom decides: user, item, value, time."""

from typing import NamedTuple

import pyarrow.compute as pc

from recsys_core.data.reading.columns.profiles import Profile
from recsys_core.data.reading.values.scale import SCALE_TOP

_LARGEST_VALUE, _ROWS_PER_LEVEL = 1000, 5
_LOPSIDED, _MANY_IDS, _ROWS_OF_RARE_ID, _TOO_MANY_FOR_A_LOG = 5, 20, 1.5, 50


class Customary(NamedTuple):
    found: dict[str, Profile]
    questions: dict[str, str]


def by_custom(columns: list[Profile], spare: list[Profile], wanted: list[str]) -> Customary:
    """`wanted` are those of user, item and value that have no column yet."""
    found, questions = {}, {}
    ids = [role for role in wanted if role != "value"]
    if "value" in wanted and len(spare) > len(ids):
        numeric = [column for column in spare if column.is_numeric]
        scales = [column for column in numeric if column.is_small_scale]
        third = [c for c in numeric if columns.index(c) >= 2 and c.numbers.min() < _LARGEST_VALUE]
        early = [column for column in scales if len(column.filled) > _ROWS_PER_LEVEL * column.distinct]
        if likely := [column for column in scales if column in third] or early or third or scales:
            found["value"] = likely[0]
            if len(likely) > 1 or (third and likely[0] not in third):
                questions["value"] = "Several columns hold numbers. Which has the rating or the count?"
    rest = [column for column in spare if column is not found.get("value")]
    if len(ids) == 2 and len(rest) > 1:
        user, item = rest[:2]
        swap, unsure = _is_swapped(user, item, usual_order=spare[0] is user)
        if unsure or len(rest) > 2:
            either = f"{user.describe()} or {item.describe()}"
            questions["item"] = f"No heading says which column holds the item. Is it {either}?"
        found |= {"user": item, "item": user} if swap else {"user": user, "item": item}
    elif len(ids) == 1 and rest:
        found[ids[0]] = rest[0]
        if len(rest) > 1:
            questions[ids[0]] = f"Several columns could hold the {ids[0]}. Which one does?"
    return Customary(found, questions)


def _is_swapped(first: Profile, second: Profile, usual_order: bool) -> tuple[bool, bool]:
    """Whether the item seems to come first, against custom, and whether that is in doubt."""
    if lean := second.item_likeness - first.item_likeness:
        return lean < 0, lean < 0
    firsts, seconds = (len(pc.unique(column.column)) for column in (first, second))
    # A few ids with many rows, beside many ids with a row or two: a product's reviews look like that.
    lopsided = seconds > max(_LOPSIDED * firsts, _MANY_IDS) and len(second.column) < _ROWS_OF_RARE_ID * seconds
    # Two columns may just as well be an id and its rating.
    rating_like = second.is_small_scale and seconds <= SCALE_TOP + 1 and firsts > _TOO_MANY_FOR_A_LOG
    swap = (lopsided or first.is_wordy) and not second.is_wordy
    return swap, swap or rating_like or not usual_order
