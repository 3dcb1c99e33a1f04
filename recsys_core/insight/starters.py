"""Items to ask a newcomer about."""

import numpy as np

from recsys_core.algorithms.model import Model
from recsys_core.insight.people import most_active
from recsys_core.insight.space import principal_plane

_CANDIDATES = 80


def starters(model: Model) -> list[int]:
    """Well-known items, each as far as possible from those before it, so that a few answers say a lot."""
    known = most_active(model.train.item_counts, _CANDIDATES)
    points, fame = principal_plane(model).items[known], model.train.item_counts[known] ** 0.5
    distance, order = np.full(len(known), 1e9), []
    for _ in known:
        order.append(int(np.argmax(distance * fame)))
        distance = np.minimum(distance, np.linalg.norm(points - points[order[-1]], axis=1))
        distance[order] = -1
    return known[order].tolist()
