"""The ratings or clicks of a newcomer, or of a few users who are explained together."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.data import Dataset, IdMap, id_list
from recsys_core.errors import DataError, FallbackWarning

_YOU = IdMap(np.array(["you"], object))


@dataclass(frozen=True, eq=False)
class History:
    rows: Dataset  # its users are numbered 0, 1, 2…
    signs: np.ndarray  # -1 for a dismissed item, else 1
    people: int = 1

    @classmethod
    def of_users(cls, data: Dataset, users: np.ndarray) -> "History":
        rows, person = data.rows_of_each(users), np.repeat(np.arange(len(users)), data.user_counts[users])
        return cls(
            data.with_rows(person, data.item[rows], data.value[rows]), np.ones(len(rows), np.float32), len(users)
        )

    @classmethod
    def of(cls, train: Dataset, values: Mapping[int, float], dismissed: Iterable[int] = ()) -> "History":
        """From item positions. On ratings, a dismissed item counts as the lowest rating."""
        turned_down = set(dismissed)
        every = {**values, **dict.fromkeys(turned_down, train.scale[0] if train.scale else 1.0)}
        items = np.array(sorted(item for item in every if train.item_counts[item]), np.int32)
        value = np.array([every[item] for item in items], float)
        rows = replace(train.with_rows(np.zeros_like(items), items, value), users=_YOU)
        return cls(rows, np.array([-1 if item in turned_down else 1 for item in items], np.float32))

    @classmethod
    def from_ids(
        cls, train: Dataset, history: Mapping[Any, float] | Iterable[Any], dismissed: Any, on_scale: bool
    ) -> "History":
        """A bare list of ids counts as clicks, or as top ratings."""
        if not isinstance(history, (Mapping, pd.Series)):
            history = dict.fromkeys(id_list(history), train.scale[1] if train.scale else 1.0)
        ids = id_list(list(history.keys()))
        values = np.array(pd.to_numeric([value for _, value in history.items()], errors="coerce"), float)
        if not np.isfinite(values).all():
            raise DataError("Each rating or count must be a number.")
        if on_scale and train.scale and ((values < train.scale[0]) | (values > train.scale[1])).any():
            raise DataError(f"Ratings must lie between {train.scale[0]:g} and {train.scale[1]:g}.")
        positions = train.items.positions(ids)
        usable = (positions >= 0) & (train.item_counts[positions] > 0)
        if not usable.all():
            unknown = ", ".join(ids[~usable][:5])
            warnings.warn(f"Left out, as not in training: {unknown}", FallbackWarning, stacklevel=4)
        if train.kind == "clicks":
            usable &= values > 0
        turned_down = [position for position in train.items.positions(dismissed) if position >= 0]
        return cls.of(train, dict(zip(positions[usable], values[usable], strict=True)), turned_down)

    def tells(self, liked: float | None) -> np.ndarray:
        """A mask without the low ratings, which are no choices. Dismissals stay."""
        lowest = -np.inf if liked is None or self.rows.kind == "clicks" else liked
        return (self.rows.value >= lowest) | (self.signs < 0)

    def subset(self, keep: np.ndarray) -> "History":
        return replace(self, rows=self.rows.subset(keep), signs=self.signs[keep])

    def totals(self, values: np.ndarray) -> np.ndarray:
        """A value for each row, added up for each person."""
        return np.bincount(self.rows.user, values, self.people)

    @cached_property
    def filled(self) -> np.ndarray:
        """People × places: which places of a stack hold a row."""
        counts = np.bincount(self.rows.user, minlength=self.people)
        return np.arange(max(counts.max(), 1)) < counts[:, None]

    def stacked(self, values: np.ndarray, blank: float = 0) -> np.ndarray:
        """A value or a vector for each row, as people × places, so that one call of NumPy serves them all."""
        stack = np.full(self.filled.shape + values.shape[1:], blank, values.dtype)
        stack[self.filled] = values
        return stack

    @property
    def items(self) -> np.ndarray:
        return self.rows.item

    @property
    def weights(self) -> np.ndarray:
        """Signs for a model that adds items up. A dismissal says less than a like, so it weighs half."""
        return np.maximum(self.signs, -0.5)
