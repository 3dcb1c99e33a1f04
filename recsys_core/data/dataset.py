"""Who rated or clicked what."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd

from recsys_core.data.events import Events
from recsys_core.data.ids import IdMap
from recsys_core.data.nouns import PLAIN_WORDS, Words
from recsys_core.data.timeline import Timeline

if TYPE_CHECKING:
    from recsys_core.data.receipt import Receipt

Kind = Literal["ratings", "clicks"]
_STARS_SPAN = 4  # on a scale this long, its middle is rounded up to a half


class Catalogue(NamedTuple):
    """The items that have any row. Only they can be listed, so only they are scored."""

    items: np.ndarray
    place: np.ndarray  # int32: for each position, its place among `items`, or -1


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """One row per (user, item) pair, sorted by user and then item. Nothing changes it once it is made."""

    users: IdMap
    items: IdMap
    user: np.ndarray  # int32 positions
    item: np.ndarray  # int32 positions
    value: np.ndarray  # float64: the rating, or a positive count
    kind: Kind
    scale: tuple[float, float] | None = None  # lowest and highest rating; None for clicks
    time: np.ndarray | None = None  # datetime64[s]; NaT where a row has no date
    receipt: Receipt | None = None  # how the file was read
    log: Events | None = None  # None where each pair is one event, with no order and no amount
    returns: Events | None = None  # what was sent back, in positive pieces and amounts
    words: Words = PLAIN_WORDS
    given_test: np.ndarray | None = None  # a mask of the rows that came from a test file

    def __post_init__(self) -> None:
        # Kernels compile anew for each dtype, layout and write flag, so all data sets share one of each.
        for name, dtype in (("user", np.int32), ("item", np.int32), ("value", np.float64)):
            object.__setattr__(self, name, np.require(getattr(self, name), dtype, ["C", "W"]))
        if self.kind == "ratings":
            object.__setattr__(self, "words", self.words.for_ratings())

    def __len__(self) -> int:
        return len(self.user)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self):,} {self.kind}, {len(self.users):,} users, {len(self.items):,} items>"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.users), len(self.items)

    @property
    def events(self) -> Events:
        return Events(np.arange(len(self), dtype=np.int32), self.value, self.time) if self.log is None else self.log

    @cached_property
    def timeline(self) -> Timeline | None:
        """None where no row has a date."""
        return Timeline.of(self.events)

    @cached_property
    def repeat_share(self) -> float:
        """Of the pairs that known users had in the last period, the share that they had had before."""
        if self.log is None or self.kind == "ratings" or (timeline := self.timeline) is None:
            return 0.0
        (pair, age), recent, earlier = timeline.occasions, np.zeros(len(self), bool), np.zeros(len(self), bool)
        recent[pair[age < timeline.period]] = earlier[pair[age >= timeline.period]] = True
        of_known = recent & (np.bincount(self.user, earlier, len(self.users)) > 0)[self.user]
        return float(earlier[of_known].mean()) if of_known.any() else 0.0

    @cached_property
    def returned(self) -> np.ndarray:
        """A mask of the pairs that were sent back in full."""
        if self.returns is None or self.kind == "ratings":
            return np.zeros(len(self), bool)
        return np.bincount(self.returns.pair, self.returns.value, len(self)) >= self.value

    @cached_property
    def sent_back(self) -> Dataset:
        """Those pairs alone. Not even a list with repeats offers them again."""
        return self.with_rows(*(column[self.returned] for column in (self.user, self.item, self.value)))

    @cached_property
    def liked_from(self) -> float | None:
        """The middle of the rating scale, below which a rating is a dislike. None if every row is a choice."""
        if self.kind == "clicks" or self.scale is None:
            return None
        low, high = self.scale
        middle = float(np.ceil(low + high) / 2 if high - low >= _STARS_SPAN else (low + high) / 2)
        return middle if low < high and (self.value >= middle).any() else None

    def choices(self, liked: float | None) -> Dataset:
        """The rows that count as somebody's choice: every click, or the ratings that reach `liked`."""
        return self if liked is None or self.kind == "clicks" else self.subset(self.value >= liked)

    def at_most(self, rows: np.ndarray | int) -> Dataset:
        """An even spread of so many rows for each user who has more. The limit may differ from user to user."""
        if (self.user_counts <= rows).all():
            return self
        place = np.arange(len(self)) - self.user_starts[self.user]
        limit, count = np.minimum(rows, self.user_counts)[self.user], self.user_counts[self.user]
        return self.subset(place * limit // count < (place + 1) * limit // count)

    def row_of(self, user: np.ndarray, item: np.ndarray) -> np.ndarray:
        """The row of each pair of positions, or -1 where there is none."""
        if not len(self):
            return np.full(len(user), -1)
        kind = np.int32 if (len(self.users) + 1) * len(self.items) < 2**31 else np.int64  # narrow keys are quicker
        keys, wanted = (np.multiply(users, len(self.items), dtype=kind) for users in (self.user, user))
        keys += self.item
        wanted = wanted + item.astype(kind)
        row = np.searchsorted(keys, wanted)
        return np.where((keys.take(row, mode="clip") == wanted) & (item >= 0), row, -1)

    @cached_property
    def user_starts(self) -> np.ndarray:
        """User u owns the rows from `user_starts[u]` up to `user_starts[u + 1]`."""
        return np.searchsorted(self.user, np.arange(len(self.users) + 1, dtype=np.int32))

    @cached_property
    def user_counts(self) -> np.ndarray:
        return np.diff(self.user_starts)

    @cached_property
    def item_counts(self) -> np.ndarray:
        return np.bincount(self.item, minlength=len(self.items))

    @cached_property
    def catalogue(self) -> Catalogue:
        present = self.item_counts > 0
        return Catalogue(np.flatnonzero(present), np.where(present, np.cumsum(present, dtype=np.int32) - 1, -1))

    @property
    def density(self) -> float:
        """The share of cells that are filled, among the users and items that have any."""
        return len(self) / max(int(np.count_nonzero(self.user_counts)) * int(np.count_nonzero(self.item_counts)), 1)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two data sets with the same ids, pairs, values and times."""
        digest = hashlib.sha256(repr((self.kind, list(self.users.ids), list(self.items.ids))).encode())
        for column in (self.user, self.item, self.value, self.time, self.given_test):
            if column is not None:
                digest.update(column.tobytes())
        return digest.hexdigest()[:16]

    def rows_of(self, user: int) -> slice:
        return slice(self.user_starts[user], self.user_starts[user + 1])

    def rows_of_each(self, users: np.ndarray) -> np.ndarray:
        """Their rows, user after user."""
        counts = self.user_counts[users]
        return np.repeat(self.user_starts[users] - counts.cumsum() + counts, counts) + np.arange(counts.sum())

    def subset(self, keep: np.ndarray) -> Dataset:
        """The rows where the mask is true. Id maps are shared, so positions keep their meaning."""
        if keep.all():
            return self
        log, returns = (None if events is None else events.of_pairs(keep) for events in (self.log, self.returns))
        rows = self.with_rows(self.user[keep], self.item[keep], self.value[keep])
        return replace(rows, time=None if self.time is None else self.time[keep], log=log, returns=returns)

    def of_events(self, keep: np.ndarray, returns: Events | None = None) -> Dataset:
        """The events where the mask is true, merged as if the file had held no others but `returns`."""
        if self.log is None:
            return (self if returns is self.returns else replace(self, returns=returns)).subset(keep)
        log, present = self.log.where(keep), np.zeros(len(self), bool)
        pairs, value, time = log.merged(add_up=self.kind == "clicks")
        present[pairs] = True
        rows = self.with_rows(self.user[pairs], self.item[pairs], value)
        returns = None if returns is None else returns.of_pairs(present)
        return replace(rows, time=time, log=log.of_pairs(present), returns=returns)

    def with_rows(self, user: np.ndarray, item: np.ndarray, value: np.ndarray) -> Dataset:
        """Other pairs, with no dates, among the same users and items."""
        return replace(self, user=user, item=item, value=value, time=None, log=None, returns=None, given_test=None)

    def to_frame(self) -> pd.DataFrame:
        columns = {"user": self.users.ids[self.user], "item": self.items.ids[self.item], "value": self.value}
        if self.time is not None:
            columns["time"] = self.time
        return pd.DataFrame(columns)
