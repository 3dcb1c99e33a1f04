"""A few users or items that differ from each other, to show or to ask about."""

import numpy as np

from recsys_core.explain.people import most_active

_CANDIDATES = 80


def varied(points: np.ndarray, counts: np.ndarray, skipping: int = 0) -> np.ndarray:
    """Busy rows, each as far on the map as possible from those before it. `skipping` leaves out the busiest."""
    known = most_active(counts, skipping + _CANDIDATES)[skipping:]
    distance, order = np.full(len(known), 1e9), list[int]()
    for _ in known:
        order.append(int(np.argmax(distance * counts[known] ** 0.5)))
        distance = np.minimum(distance, np.linalg.norm(points[known] - points[known[order[-1]]], axis=1))
        distance[order] = -1
    return known[order]
