"""Finding a user or an item in a search box."""

import re

import numpy as np

from recsys_core.data import IdMap
from recsys_core.explain import most_active

MOST_OPTIONS = 10_000


def options(ids: IdMap, counts: np.ndarray, chosen: list[str]) -> list[str]:
    """The busiest first. Where there are too many to send, the rest are found by typing a name or an id."""
    labels = ids.labels[most_active(counts + 1, MOST_OPTIONS)].tolist()
    return labels + [label for label in chosen if label not in labels]


def find(ids: IdMap, text: str) -> int | None:
    """By the whole label or the id."""
    for column in (ids.labels, ids.ids):
        if len(found := np.flatnonzero(column == text)):
            return int(found[0])
    return None


def label_for(ids: IdMap, counts: np.ndarray, typed: str) -> str | None:
    """What a visitor means by a label, an id or some words of a name. Part of a word may be somebody else's id."""
    for text in (typed, typed.strip()):
        if (position := find(ids, text)) is not None:
            return str(ids.labels[position])
    if not (wanted := typed.strip().casefold()):
        return None
    whole_words = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    matches = [n for n, label in enumerate(ids.labels) if whole_words.search(label.casefold())]
    # The visitor has seen the offered matches in the list, and passed them over.
    offered = set(most_active(counts + 1, MOST_OPTIONS).tolist())
    return str(ids.labels[min(matches, key=lambda n: (n in offered, len(ids.labels[n])))]) if matches else None
