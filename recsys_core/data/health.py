"""Whether a data set can support recommendations, in plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from recsys_core.data.dataset import Dataset

Level = Literal["problem", "warning", "good"]

# A user needs this many rows for some to be learnt from while others are hidden for a test.
ENOUGH_PER_USER = 3
_ENOUGH_ROWS, _ENOUGH_USERS = 500, 30
_MANY_LONE_USERS, _MANY_LONE_ITEMS, _ONE_USERS_SHARE, _NEARLY_FULL = 0.4, 0.5, 0.25, 0.9


@dataclass(frozen=True)
class Symptom:
    level: Level
    text: str  # holds nothing from the file but numbers, so it is safe as Markdown
    remedy: dict[str, int] = field(default_factory=dict)  # reading choices that would help


def check_health(data: Dataset) -> list[Symptom]:
    """The problems, or else the warnings, or else one sentence that all is well."""
    user_noun, item_noun = data.words.user, data.words.item
    if symptoms := list(_problems(data, user_noun, item_noun)) or list(_warnings(data, user_noun, item_noun)):
        return symptoms
    text = (
        f"There is enough to learn from: the typical {user_noun} has {np.median(data.user_counts):,.0f} "
        f"{item_noun}s, and the typical {item_noun} has {np.median(data.item_counts):,.0f} {user_noun}s."
    )
    return [Symptom("good", text)]


def _problems(data: Dataset, user: str, item: str) -> Iterator[Symptom]:
    """Any of these rules out personal recommendations."""
    if len(data.users) == 1:
        text = f"This is one {user}'s history alone. Recommendations come from comparing many {user}s."
    elif len(data.items) == 1:
        text = f"There is only one {item}, so there is nothing to choose between."
    elif data.user_counts.max() == 1:
        text = (
            f"Every {user} has only one {item}, so nothing links one {item} to another. "
            f"Check that the {user} column names a person and not a row or an order."
        )
    elif data.item_counts.max() == 1:
        text = (
            f"No two {user}s share any {item}, so nobody's taste can be compared. "
            f"Check that the {item} column is the right one."
        )
    else:
        return
    yield Symptom("problem", text)


def _warnings(data: Dataset, user: str, item: str) -> Iterator[Symptom]:
    users, items = data.shape
    testable = int((data.user_counts >= ENOUGH_PER_USER).sum())
    if len(data) < _ENOUGH_ROWS or users < _ENOUGH_USERS:
        text = f"{len(data):,} {data.words.rows} from {users:,} {user}s can show how a method works, but not how well."
        yield Symptom("warning", text)
    elif testable < _ENOUGH_USERS:
        text = (
            f"Only {testable:,} of the {users:,} {user}s reach {ENOUGH_PER_USER} {item}s. "
            "Almost nothing can be hidden for a test, so the measures will be unreliable."
        )
        yield Symptom("warning", text)
    if (single := np.mean(data.user_counts == 1)) > _MANY_LONE_USERS:
        text = f"{single:.0%} of the {user}s have only one {item}. For them, little beats a list of the most popular."
        yield Symptom("warning", text, {"min_per_user": ENOUGH_PER_USER} if testable >= _ENOUGH_USERS else {})
    if (single := np.mean(data.item_counts == 1)) > _MANY_LONE_ITEMS:
        text = (
            f"{single:.0%} of the {item}s have only one {user}, which is too little to tell who else would like them."
        )
        yield Symptom("warning", text, {"min_per_item": 2} if testable >= _ENOUGH_USERS else {})
    if users >= _ENOUGH_USERS and (share := data.user_counts.max() / len(data)) > _ONE_USERS_SHARE:
        text = (
            f"One {user} has {share:.0%} of all the {data.words.rows}. That may be a guest account, a test or a robot."
        )
        yield Symptom("warning", text)
    if data.kind == "ratings" and data.value.min() == data.value.max():
        yield Symptom("warning", "Every rating is the same, so there is none to predict. Read the rows as clicks.")
    if data.kind == "clicks" and len(data) > _NEARLY_FULL * users * items:
        yield Symptom("warning", f"Nearly every {user} already has every {item}, so little is left to recommend.")
