"""Intervals from resampling users."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from recsys_core.evaluation.measures import MEASURES
from recsys_core.evaluation.metrics import RatingErrors

_RESAMPLES = 1000
_MOST_UNITS = 1000


class Interval(NamedTuple):
    estimate: float
    low: float  # of 95%
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def _resampled_sums(columns: list[np.ndarray]) -> np.ndarray:
    """Column sums over users drawn with replacement: row 0 is the data itself, the rest are resamples.

    Many users are first pooled at random into groups, which leaves the sums' distribution as it is.
    """
    group, times = _draws(len(columns[0]))
    return np.column_stack([np.einsum("ru,u", times, np.bincount(group, column)) for column in columns])


@lru_cache(16)
def _draws(users: int) -> tuple[np.ndarray, np.ndarray]:
    """Each user's group, and how many times each resample draws each group. They depend on the count alone."""
    rng, units = np.random.default_rng(0), min(users, _MOST_UNITS)
    group = (rng.permutation(users) % units).astype(np.int16)
    drawn = np.vstack([np.arange(units), rng.integers(units, size=(_RESAMPLES, units))])
    cells = np.bincount((drawn + units * np.arange(len(drawn))[:, None]).ravel(), minlength=drawn.size)
    return group, cells.reshape(drawn.shape).astype(np.uint8)


def _interval(values: np.ndarray) -> Interval:
    return Interval(float(values[0]), *np.quantile(values[1:], [0.025, 0.975]).tolist())


def mean_interval(per_user: np.ndarray) -> Interval:
    """Of a mean over users. Given differences between two models, it is the paired bootstrap."""
    per_user = per_user[np.isfinite(per_user)]
    if not len(per_user):
        return Interval(np.nan, np.nan, np.nan)
    return _interval(_resampled_sums([per_user])[:, 0] / len(per_user))


def error_interval(errors: RatingErrors, less: RatingErrors | None = None, measure: str = "rmse") -> Interval:
    """Of a measure pooled over the ratings, or of its difference from another model's on the same rows."""
    user = np.unique(errors.users, return_inverse=True)[1]
    parts = [np.bincount(user, one.per_rating(measure)) for one in (errors, less) if one]
    sums = _resampled_sums([np.bincount(user), *parts])
    values = MEASURES[measure].finish(sums[:, 1:] / sums[:, :1])
    return _interval(values[:, 0] - values[:, 1] if less else values[:, 0])
