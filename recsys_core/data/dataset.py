"""Who rated or clicked what."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from recsys_core.data.ids import IdMap

if TYPE_CHECKING:
    from recsys_core.data.receipt import Receipt

Kind = Literal["ratings", "clicks"]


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

    def __post_init__(self) -> None:
        # Kernels compile anew for each dtype, layout and write flag, so all data sets share one of each.
        for name, dtype in (("user", np.int32), ("item", np.int32), ("value", np.float64)):
            object.__setattr__(self, name, np.require(getattr(self, name), dtype, ["C", "W"]))

    def __len__(self) -> int:
        return len(self.user)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self):,} {self.kind}, {len(self.users):,} users, {len(self.items):,} items>"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.users), len(self.items)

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

    @property
    def density(self) -> float:
        """The share of cells that are filled, among the users and items that have any."""
        return len(self) / max(int(np.count_nonzero(self.user_counts)) * int(np.count_nonzero(self.item_counts)), 1)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two data sets with the same ids, pairs, values and times."""
        digest = hashlib.sha256(repr((self.kind, list(self.users.ids), list(self.items.ids))).encode())
        for column in (self.user, self.item, self.value, self.time):
            if column is not None:
                digest.update(column.tobytes())
        return digest.hexdigest()[:16]

    def rows_of(self, user: int) -> slice:
        return slice(self.user_starts[user], self.user_starts[user + 1])

    def subset(self, keep: np.ndarray) -> Dataset:
        """The rows where the mask is true. Id maps are shared, so positions keep their meaning."""
        time = None if self.time is None else self.time[keep]
        return replace(self, user=self.user[keep], item=self.item[keep], value=self.value[keep], time=time)

    def to_frame(self) -> pd.DataFrame:
        columns = {"user": self.users.ids[self.user], "item": self.items.ids[self.item], "value": self.value}
        if self.time is not None:
            columns["time"] = self.time
        return pd.DataFrame(columns)
