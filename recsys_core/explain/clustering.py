"""Sorts users by what they chose: k-means on the main directions of their histories."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recsys_core.compute import serial_blas
from recsys_core.data import Dataset
from recsys_core.models import unit_rows

USUAL_COUNT = 6
_OTHER_COUNTS = (3, 4, 5, 7, 8)
_CLEARLY_BETTER = 1.1  # how much better another number of groups must part the users
_DIRECTIONS = 10
_DISLIKE = -0.25  # beside 1 for a choice
_USERS_FOR_DIRECTIONS, _USERS_FOR_CENTRES = 20_000, 5000
_STARTS, _STEPS = 8, 25
_RETRIALS, _RETRIAL_SHARE = 2, 0.8


class Clusters(NamedTuple):
    label: np.ndarray  # for each of `users`; 0 is the largest cluster
    users: np.ndarray  # those who have rows
    overlap: np.ndarray  # for each cluster, its mean Jaccard index with the closest one under other seeds


class _Fit(NamedTuple):
    centres: np.ndarray
    distortion: float
    silhouette: float


def cluster_users(data: Dataset, seed: int) -> Clusters:
    users = np.flatnonzero(data.user_counts)
    histories, rng = _histories(data)[users], np.random.default_rng(seed)
    with serial_blas:
        points = _tastes(histories, rng.permutation(len(users)), rng)
        sample = rng.permutation(points)[:_USERS_FOR_CENTRES]
        fits = {count: _fit(sample, count, rng) for count in (USUAL_COUNT, *_OTHER_COUNTS)}
        count = max(fits, key=lambda count: fits[count].silhouette * (_CLEARLY_BETTER if count == USUAL_COUNT else 1))
        label = _by_size(_distances(points, fits[count].centres).argmin(1))
        overlaps = [_overlap(label, _retrial(histories, count, rng)) for _ in range(_RETRIALS)]
    return Clusters(label, users, np.mean(overlaps, axis=0))


def _histories(data: Dataset) -> sparse.csr_array:
    """Rows of length one, in which an item that everybody has says little."""
    weights = np.log1p(len(data.users) / data.item_counts[data.item])
    if data.liked_from is not None:
        weights[data.value < data.liked_from] *= _DISLIKE
    weights /= np.sqrt(np.bincount(data.user, weights**2))[data.user]
    return sparse.csr_array((weights.astype(np.float32), data.item, data.user_starts), shape=data.shape)


def _tastes(histories: sparse.csr_array, learn_from: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    from scipy.sparse.linalg import svds

    sample = histories[learn_from[:_USERS_FOR_DIRECTIONS]]
    directions = svds(sample, min(_DIRECTIONS, min(sample.shape) - 1), tol=1e-2, rng=rng)[2]
    points = unit_rows(histories @ directions.T)
    return unit_rows(points - points.mean(0)).astype(float)


def _retrial(histories: sparse.csr_array, count: int, rng: np.random.Generator) -> np.ndarray:
    """Everybody's label when all is learnt again, from other starts and most of the users."""
    some = rng.permutation(histories.shape[0])[: int(_RETRIAL_SHARE * histories.shape[0])]
    points = _tastes(histories, some, rng)
    return _distances(points, _fit(points[some[:_USERS_FOR_CENTRES]], count, rng).centres).argmin(1)


def _fit(points: np.ndarray, count: int, rng: np.random.Generator) -> _Fit:
    """The tightest of several starts. With fewer distinct points than `count`, it is one cluster."""
    from scipy.cluster.vq import ClusterError, kmeans2

    fits = []
    for _ in range(_STARTS if len(np.unique(points.round(4), axis=0)) >= count else 0):
        with suppress(ClusterError):
            centres = kmeans2(points, count, _STEPS, minit="++", missing="raise", check_finite=False, rng=rng)[0]
            own, next_best = np.sort(_distances(points, centres), axis=1)[:, :2].T
            fits.append(_Fit(centres, float(own @ own), float(np.mean(1 - own / next_best))))
    return min(fits, key=lambda fit: fit.distortion, default=_Fit(points[:1], np.inf, 0))


def _distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    squares = np.square(points).sum(1)[:, None] - 2 * points @ centres.T + np.square(centres).sum(1)
    return np.sqrt(np.maximum(squares, 1e-12))


def _by_size(label: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(label), kind="stable"))[label]


def _overlap(label: np.ndarray, other: np.ndarray) -> np.ndarray:
    shared = sparse.coo_array((np.ones(len(label)), (label, other))).toarray()
    return (shared / (shared.sum(1, keepdims=True) + shared.sum(0) - shared)).max(1)
