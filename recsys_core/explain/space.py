"""Users and items in one plane."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recsys_core.compute import serial_blas
from recsys_core.data import Dataset
from recsys_core.explain.people import most_active
from recsys_core.explain.regions import Region
from recsys_core.models import (
    FactorModel,
    Model,
    NeighbourModel,
    Rows,
    Similarity,
    nearest_vectors,
    unit_rows,
    well_known,
)

MAPPED_ITEMS = 600
NAMED_ITEMS, NAMED_USERS = 30, 50  # with no more than these, each is named on the map
_LANDMARK_CELLS = 2_000_000
_WELL_KNOWN_ITEMS = 300


@dataclass(frozen=True, eq=False)
class Plane:
    items: np.ndarray  # items × 2
    users: np.ndarray  # users × 2
    titles: tuple[str, str] | None  # None where the axes mean nothing
    place: Callable[[Model], np.ndarray]  # the point of a newcomer's view of the model
    regions: tuple[Region, ...] = ()

    def drawn(self, train: Dataset) -> np.ndarray:
        """The items that a map shows unasked, the best-known first."""
        return most_active(train.item_counts, sum(len(region.items) for region in self.regions) or MAPPED_ITEMS)


def axis_ends(values: np.ndarray, counts: np.ndarray, n: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """The items lowest and highest on an axis, most extreme first, among those that people will know."""
    known = most_active(counts, _WELL_KNOWN_ITEMS)
    order = known[np.argsort(values[known], kind="stable")]
    n = max(1, min(n, len(order) // 2))
    return order[:n], order[::-1][:n]


def factor_plane(model: FactorModel, first: int, second: int) -> Plane:
    """Two of the factors as they are."""

    def points(vectors: np.ndarray) -> np.ndarray:
        return vectors[:, [first, second]]

    def place(newcomer: Model) -> np.ndarray:
        assert isinstance(newcomer, FactorModel)
        return points(newcomer.user_factors)[0]

    titles = f"Factor {first + 1}", f"Factor {second + 1}"
    return Plane(points(model.item_factors), points(model.user_factors), titles, place)


def principal_plane(model: Model) -> Plane:
    """The two directions in which the factors, or else the similarities, vary most."""
    with serial_blas:
        if isinstance(model, FactorModel):
            return _of_factors(model)
        if isinstance(model, NeighbourModel) and model.by_users:
            return _of_user_similarities(model)
        return _of_item_similarities(model)


class _Projection:
    def __init__(self, vectors: np.ndarray, counts: np.ndarray) -> None:
        known = most_active(counts * well_known(counts), 1000)
        self._mean = vectors[known].mean(0)
        centred = (vectors[known] - self._mean).astype(float)
        variances, axes = np.linalg.eigh(centred.T @ centred)
        missing = max(0, 2 - len(variances))
        self.axes = np.pad(axes[:, ::-1][:, :2], ((0, 0), (0, missing)))
        self.axes *= np.where(self.axes.sum(0) < 0, -1, 1)
        shares = np.pad(np.maximum(variances[::-1][:2], 0), (0, missing)) / max(variances.sum(), 1e-30)
        first, second = (f"Direction {n + 1} ({share:.0%} of the variance)" for n, share in enumerate(shares))
        self.titles = first, second

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self._mean) @ self.axes


class _Stretch:
    """Centres one side's points and spreads them as widely as the other's, so that both can be seen."""

    def __init__(self, points: np.ndarray, counts: np.ndarray, like: np.ndarray, like_counts: np.ndarray) -> None:
        known, model = points[most_active(counts, 1000)], like[most_active(like_counts, 1000)]
        self._mean = known.mean(0)
        self._scale = 0.8 * model.std(0) / np.maximum(known.std(0), 1e-9)

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return (points - self._mean) * self._scale


def _of_factors(model: FactorModel) -> Plane:
    train = model.train
    project = _Projection(model.h, train.item_counts)
    items, users = project(model.h), model.w @ project.axes
    stretch = _Stretch(users, train.user_counts, items, train.item_counts)

    def place(newcomer: Model) -> np.ndarray:
        assert isinstance(newcomer, FactorModel)
        return stretch(newcomer.w @ project.axes)[0]

    return Plane(items, stretch(users), project.titles, place)


def _profiles(similarity: Similarity, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row as its similarities to the busiest rows, scaled to length one; and which those are."""
    landmarks = most_active(counts, int(np.clip(_LANDMARK_CELLS // len(counts), 16, 200)))
    profiles = np.ascontiguousarray(similarity.table(landmarks).toarray().T)
    # A row is no neighbour of itself, which would leave a hole in a landmark's own profile.
    profiles[landmarks, np.arange(len(landmarks))] = profiles[landmarks].max(1)
    return unit_rows(profiles), landmarks


def fondness(model: Model) -> Rows:
    """Weights that put each of a model's users among the items they like, and an item among its fans."""
    data = model.known if model.newcomer is None else model.known.subset(model.newcomer.signs > 0)
    low, high = data.scale or (0, 0)
    weights = ((data.value - low) / (high - low)) ** 3 if high > low else 1.0 - data.returned
    return Rows.by_user(data, weights + 1e-3)


def likeness_of_items(model: Model) -> Similarity:
    return model.among_items if isinstance(model, NeighbourModel) else model.item_similarity


def _among(weights: Rows, points: np.ndarray) -> np.ndarray:
    matrix = weights.matrix(len(points))
    return matrix @ points / np.maximum(matrix.sum(1), 1e-9)[:, None]


def _of_item_similarities(model: Model) -> Plane:
    train = model.train
    profiles, _ = _profiles(likeness_of_items(model), train.item_counts)
    project = _Projection(profiles, train.item_counts)
    items = project(profiles)
    users = _among(fondness(model), items)
    stretch = _Stretch(users, train.user_counts, items, train.item_counts)

    def place(newcomer: Model) -> np.ndarray:
        return stretch(_among(fondness(newcomer), items))[0]

    return Plane(items, stretch(users), project.titles, place)


def _of_user_similarities(model: NeighbourModel) -> Plane:
    train = model.train
    profiles, landmarks = _profiles(model.among_users, train.user_counts)
    project = _Projection(profiles, train.user_counts)
    users = project(profiles)
    items = _among(fondness(model).transposed(len(train.items)), users)

    def place(newcomer: Model) -> np.ndarray:
        assert isinstance(newcomer, NeighbourModel)
        return project(unit_rows(newcomer.among_users.table(np.array([0])).toarray()[:, landmarks]))[0]

    return Plane(_Stretch(items, train.item_counts, users, train.user_counts)(items), users, project.titles, place)


def similar_users(model: Model, user: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions and similarities in the model's full space. A yardstick has none."""
    if isinstance(model, FactorModel):
        found = nearest_vectors(model.w, model.train.user_counts, np.array([user]), n)
    elif isinstance(model, NeighbourModel):
        found = model.among_users.nearest_of_each(np.array([user]), n)
    else:
        return np.zeros(0, int), np.zeros(0)
    return _present(*found)


def similar_items(model: Model, item: int, n: int, allowed: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    others, similarities = _present(*model.related_items(np.array([item]), n if allowed is None else len(allowed)))
    kept = slice(n) if allowed is None else np.flatnonzero(allowed[others])[:n]
    return others[kept], similarities[kept]


def _present(positions: np.ndarray, similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return positions[positions >= 0], similarities[positions >= 0]
