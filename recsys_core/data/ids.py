"""The map between text ids and the integer positions that algorithms see."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.errors import DataError


def id_list(ids: Any) -> pd.Index:
    """One id or many, as text. The numbers 1 and 1.0 both mean the id "1"."""
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        ids = [ids]
    index = pd.Index(ids if isinstance(ids, (np.ndarray, pd.Series, pd.Index)) else list(ids), dtype=object)
    if index.inferred_type == "string":
        return index
    codes, distinct = pd.factorize(index, use_na_sentinel=False)
    return pd.Index([_as_text(one) for one in distinct], dtype=object)[codes]


def _as_text(one: object) -> str:
    return str(int(one)) if isinstance(one, (float, np.floating)) and float(one).is_integer() else str(one)


@dataclass(frozen=True, eq=False)
class IdMap:
    """Distinct text ids, with an optional name and categories for each. All are object arrays of str."""

    ids: np.ndarray
    names: np.ndarray | None = None  # "" where an id has none
    categories: np.ndarray | None = None  # several are joined with "|"; "" where an id has none

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.ids, dtype=object)

    def positions(self, ids: Any) -> np.ndarray:
        """The position of each id, or -1 if it is unknown."""
        return self.index.get_indexer(id_list(ids))

    @cached_property
    def labels(self) -> np.ndarray:
        """What a visitor sees: the name, with the id added where two share it. No two are equal."""
        if self.names is None:
            return self.ids
        labels = np.where(self.names == "", self.ids, self.names)
        while (shared := pd.Index(labels).duplicated(keep=False)).any():
            labels[shared] = labels[shared] + " [" + self.ids[shared] + "]"
        return labels

    @cached_property
    def members(self) -> dict[str, np.ndarray]:
        """The positions in each category, largest category first."""
        found: dict[str, list[int]] = {}
        for position, joined in enumerate([] if self.categories is None else self.categories):
            for category in filter(None, joined.split("|")):
                found.setdefault(category, []).append(position)
        return {name: np.array(found[name]) for name in sorted(found, key=lambda c: (-len(found[c]), c))}

    def in_categories(self, categories: Iterable[str]) -> np.ndarray | None:
        """A mask of those in any of the categories, or None if none is given."""
        wanted = [categories] if isinstance(categories, str) else list(categories)
        if not wanted:
            return None
        mask = np.zeros(len(self), bool)
        for category in wanted:
            if category not in self.members:
                raise DataError(f"No item is in the category {category}.")
            mask[self.members[category]] = True
        return mask
