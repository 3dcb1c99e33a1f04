"""The map between text ids and the integer positions that algorithms see."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.errors import DataError

LONGEST_LABEL = 120
# A bare ", A" is as likely a grade or a size, so it needs a year or another title after it.
_ARTICLE_LAST = re.compile(r"^([^(]+), (The(?=$| \(|: )|(?:An?|L[ae]s?|Il|El|Los|Der|Die|Das)(?= \())")


def id_list(ids: Any) -> pd.Index:
    """One id or many, as text. The numbers 1 and 1.0 both mean the id "1"."""
    if isinstance(ids, pd.DataFrame):
        if ids.shape[1] != 1:
            raise DataError(f"Ids come in one column, and this table has {ids.shape[1]}.")
        ids = ids.iloc[:, 0]
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        ids = [ids]
    index = pd.Index(ids if isinstance(ids, (np.ndarray, pd.Series, pd.Index)) else list(ids), dtype=object)
    if index.inferred_type == "string":
        return index
    codes, distinct = pd.factorize(index, use_na_sentinel=False)
    return pd.Index([_as_text(one) for one in distinct], dtype=object)[codes]


def _as_text(one: object) -> str:
    return str(int(one)) if isinstance(one, (float, np.floating)) and float(one).is_integer() else str(one)


def short(text: str) -> str:
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"


def _shortened(texts: np.ndarray) -> np.ndarray:
    return texts if max(map(len, texts), default=0) <= LONGEST_LABEL else np.array([*map(short, texts)], object)


def _readable(names: np.ndarray) -> np.ndarray:
    """A catalogue's "Matrix, The (1999)" becomes "The Matrix (1999)"."""
    return np.array(
        [_ARTICLE_LAST.sub(r"\2 \1", name, 1) if ", " in name else name for name in _shortened(names)], object
    )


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
        """What a visitor sees: the name, cut if it is very long, with the id added where two share it. All differ."""
        ids = _shortened(self.ids)
        if self.names is None and ids is self.ids:
            return ids
        labels = ids.copy() if self.names is None else np.where(self.names == "", ids, _readable(self.names))
        tags = np.where(ids == self.ids, ids, np.arange(1, len(ids) + 1).astype(str).astype(object))
        while (shared := pd.Index(labels).duplicated(keep=False)).any():
            labels[shared] = labels[shared] + " [" + tags[shared] + "]"
        return labels

    @cached_property
    def members(self) -> dict[str, np.ndarray]:
        """The positions in each category, largest category first."""
        found: dict[str, list[int]] = {}
        for position, joined in enumerate([] if self.categories is None else self.categories):
            for category in filter(None, joined.split("|")):
                found.setdefault(short(category), []).append(position)
        return {name: np.array(found[name]) for name in sorted(found, key=lambda c: (-len(found[c]), c))}

    def in_categories(self, categories: Iterable[str] | None) -> np.ndarray | None:
        """A mask of those in any of the categories, or None if none is given."""
        wanted = [] if categories is None else id_list(categories).tolist()
        if not wanted:
            return None
        mask = np.zeros(len(self), bool)
        for category in wanted:
            if category not in self.members:
                raise DataError(f"No item is in the category {category}.")
            mask[self.members[category]] = True
        return mask
