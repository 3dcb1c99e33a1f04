"""Finding a user or an item in a search box."""

import numpy as np

from recsys_core.data import IdMap
from recsys_core.explain import most_active

MOST_OPTIONS = 10_000


def options(ids: IdMap, counts: np.ndarray, chosen: list[str]) -> list[str]:
    """The busiest first. Where there are too many to send, the rest are found by typing a name or an id."""
    labels = ids.labels[most_active(counts + 1, MOST_OPTIONS)].tolist()
    return labels + [label for label in chosen if label not in labels]


def find(ids: IdMap, text: str) -> int | None:
    for column in (ids.labels, ids.ids):
        if len(found := np.flatnonzero(column == text)):
            return int(found[0])
    return None
