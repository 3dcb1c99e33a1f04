"""Which items may never be recommended."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from recsys_core.data.dataset import Dataset
from recsys_core.data.ids import id_list, short
from recsys_core.data.nouns import listed
from recsys_core.data.split_methods import LONGEST_PERIOD
from recsys_core.errors import DataError

_NAMED = 4
_UNSPACED_SCRIPTS = r"([\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff])"  # Thai, Japanese and Chinese: each sign is a word


@dataclass(frozen=True)
class Rules:
    exclude: tuple[str, ...] = ()  # ids
    exclude_words: tuple[str, ...] = ()  # whole words or phrases of a name, in any letter case
    sold_within: int | None = None  # days before the end of the data that a model knows

    def __post_init__(self) -> None:
        for name in ("exclude", "exclude_words"):
            given = getattr(self, name)
            object.__setattr__(
                self, name, tuple(sorted(set(filter(str.strip, id_list(() if given is None else given)))))
            )
        days = self.sold_within
        if days is not None and not (isinstance(days, Integral) and 1 <= days <= LONGEST_PERIOD):
            raise DataError(f"sold_within must be a whole number of days from 1 to {LONGEST_PERIOD}.")

    def __bool__(self) -> bool:
        return bool(self.exclude or self.exclude_words or self.sold_within)

    def allowed(self, data: Dataset) -> np.ndarray | None:
        """A mask of the items, or None if there is no rule."""
        if not self:
            return None
        allowed = ~data.items.index.isin(self.exclude)
        if self.exclude_words:
            names = spaced_words(data.items.ids if data.items.names is None else data.items.names)
            for phrase in spaced_words(np.array(self.exclude_words, object)):
                allowed &= ~names.str.contains(phrase, regex=False).to_numpy(bool) | (not phrase.strip())
        if self.sold_within:
            if data.timeline is None:
                raise DataError("This data has no dates, so it cannot tell what was sold lately.")
            pair, age = data.timeline.occasions
            allowed &= np.bincount(data.item[pair[age < self.sold_within]], minlength=len(allowed)) > 0
        return allowed


def spaced_words(texts: np.ndarray) -> pd.Series:
    """Lower-case words, each between spaces, so that "post" is not found in "poster"."""
    words = pd.Series(texts, dtype=object).str.casefold().str.replace(_UNSPACED_SCRIPTS, r" \1 ", regex=True)
    return (" " + words + " ").str.replace(r"[\W_]+", " ", regex=True)


NO_RULES = Rules()


def narrowed(*masks: np.ndarray | None) -> np.ndarray | None:
    """The items that every mask allows. None allows all."""
    given = [mask for mask in masks if mask is not None]
    return np.logical_and.reduce(given) if given else None


def quoted(texts: list[str]) -> str:
    """The first few, and how many more there are."""
    rest = [f"{len(texts) - _NAMED:,} more"] if len(texts) > _NAMED else []
    return listed([*(f"“{short(text)}”" for text in texts[:_NAMED]), *rest])


def rules_sentence(rules: Rules, data: Dataset) -> str:
    """It quotes the file. Empty where there is no rule."""
    if (allowed := rules.allowed(data)) is None:
        return ""
    positions = data.items.positions(rules.exclude)
    positions = positions[positions >= 0]
    parts = [quoted(data.items.labels[positions[np.argsort(-data.item_counts[positions])]].tolist())]
    if rules.exclude_words:
        parts.append("names with " + " or ".join(f"“{phrase}”" for phrase in rules.exclude_words))
    if rules.sold_within:
        days = "day" if rules.sold_within == 1 else f"{rules.sold_within:,} days"
        parts.append(f"anything that nobody {data.words.acted} in the last {days}")
    count = f"{int((~allowed).sum()):,} of {len(allowed):,} {data.words.items}"
    return f"Never recommended ({count}): {'; '.join(filter(None, parts)) or 'ids that this data does not have'}."
