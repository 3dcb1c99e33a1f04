"""What time adds to a ranking: items that sell now, and what a user keeps coming back to."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from recsys_core.data import Dataset

# Imaginary occasions for each item, so that one sale of a rare item is no trend, and the share of them that is recent.
_PRIOR_OCCASIONS, _PRIOR_TREND = 2.0, 0.3
_PRIOR_OWNERS = 10


@dataclass(frozen=True, eq=False)
class Timing:
    trend: np.ndarray | None  # for each item, the factor by which its chances rise or fall
    reorder: np.ndarray | None  # for each item, the worth of one occasion of the user's own
    memory: float = np.inf  # the half-life of those occasions, in days


def occasions_of_pairs(data: Dataset, half_life: float = np.inf) -> np.ndarray:
    """On how many days each pair occurred, older days counting less. What was returned in full counts nothing."""
    if data.timeline is None:
        return 1.0 - data.returned
    pair, age = data.timeline.occasions
    return np.bincount(pair, np.exp2(age / -half_life), len(data)) * ~data.returned


def item_trends(data: Dataset, half_life: float) -> np.ndarray:
    """Each item's share of the recent occasions over its share of all: 1 for an item that sells as it always did."""
    assert data.timeline is not None
    pair, age = data.timeline.occasions
    item, days = data.item[pair], np.arange(age.max() + 1)
    # A quick and a slow fade together follow a launch without forgetting the season.
    fade = sum(np.exp2(days / -life) / life for life in (half_life / 2, half_life * 2))
    recent, every = np.bincount(item, np.take(fade, age), len(data.items)), np.bincount(item, None, len(data.items))
    return (recent * (every.sum() / recent.sum()) + _PRIOR_OCCASIONS * _PRIOR_TREND) / (every + _PRIOR_OCCASIONS)


def reorder_rates(data: Dataset) -> np.ndarray:
    """How much more often than usual an item's owners come back for it, as a root."""
    repeats = np.bincount(data.item, np.maximum(occasions_of_pairs(data) - 1, 0), len(data.items))
    usual = repeats.sum() / len(data)
    if not usual:
        return np.ones(len(data.items))
    return np.sqrt((repeats / usual + _PRIOR_OWNERS) / (data.item_counts + _PRIOR_OWNERS))


def recent_users(data: Dataset, days: int | None = None) -> np.ndarray:
    """How many users had each item in the last days, plus a fraction that orders ties by all-time users."""
    if data.timeline is None:
        return data.item_counts.astype(float)
    pair, age = data.timeline.occasions
    lately = np.zeros(len(data), bool)
    lately[pair[age < (days or data.timeline.period)]] = True
    ever = data.item_counts / (2.0 * data.item_counts.max())
    return np.bincount(data.item[lately], minlength=len(data.items)) + ever
