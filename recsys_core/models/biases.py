"""An overall mean with an offset for each user and item: the base of most predictions."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from recsys_core.data import Dataset
from recsys_core.models.sparse_rows import click_matrix


@dataclass(frozen=True)
class Biases:
    mean: float
    user: np.ndarray
    item: np.ndarray

    @classmethod
    def flat(cls, data: Dataset, mean: float = 0.0, item: np.ndarray | None = None) -> "Biases":
        return cls(mean, np.zeros(len(data.users)), np.zeros(len(data.items)) if item is None else item)

    def pairs(self, users: np.ndarray | int, items: np.ndarray | int) -> np.ndarray:
        """An unknown position (-1) has no offset."""
        return self.mean + np.append(self.user, 0)[users] + np.append(self.item, 0)[items]

    def rows(self, users: np.ndarray, items: np.ndarray | slice = slice(None)) -> np.ndarray:
        own = self.mean + np.append(self.user, 0)[users]
        return own.astype(np.float32)[:, None] + self.item[items].astype(np.float32)

    def for_newcomer(self, rows: Dataset, shrinkage: float) -> "Biases":
        """With an offset for each user of the rows, in place of those of training."""
        surplus = np.bincount(rows.user, rows.value - self.mean - self.item[rows.item], 1)
        return replace(self, user=surplus / np.maximum(np.bincount(rows.user, minlength=1) + shrinkage, 1))


class BiasSolver:
    """Regularised least squares for the biases, by alternating between items and users."""

    def __init__(self, data: Dataset) -> None:
        self._pattern = click_matrix(data)
        self._transposed = self._pattern.T
        self._counts = data.user_counts, data.item_counts
        self._mean = float(data.value.mean())
        self._deviations = data.value - self._mean
        self._sums = (
            np.bincount(data.user, self._deviations, len(data.users)),
            np.bincount(data.item, self._deviations, len(data.items)),
        )

    def solve(self, user_shrinkage: float, item_shrinkage: float) -> Biases:
        user = np.zeros(len(self._counts[0]))
        for _ in range(10):
            user, item, _ = self._sweep(user, user_shrinkage, item_shrinkage)
        return Biases(self._mean, user, item)

    def _sweep(
        self, user: np.ndarray, user_shrinkage: float, item_shrinkage: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        (user_counts, item_counts), (user_sums, item_sums) = self._counts, self._sums
        from_users = self._transposed @ user.astype(np.float32)
        item = (item_sums - from_users) / np.maximum(item_counts + item_shrinkage, 1)
        from_items = self._pattern @ item.astype(np.float32)
        return (user_sums - from_items) / np.maximum(user_counts + user_shrinkage, 1), item, from_items

    def estimate_shrinkage(self) -> tuple[float, float]:
        """For users and for items: the variance of the noise over that of the true biases (empirical Bayes)."""
        shrinkage, user = np.array([5.0, 5.0]), np.zeros(len(self._counts[0]))
        total = float(np.einsum("i,i", self._deviations, self._deviations))
        for _ in range(6):
            user, item, from_items = self._sweep(user, *shrinkage)
            sides = list(zip((user, item), self._counts, self._sums, shrinkage, strict=True))
            error = total + 2 * (user * from_items).sum()
            error += sum((bias * (counts * bias - 2 * sums)).sum() for bias, counts, sums, _ in sides)
            freedom = np.array([(counts / (counts + pull)).sum() for _, counts, _, pull in sides])
            noise = max(error, 0) / max(len(self._deviations) - freedom.sum(), 1)
            spread = np.array([(user**2).sum(), (item**2).sum()]) / freedom
            shrinkage = np.clip(noise / np.maximum(spread, 1e-300), 1, 1000)
        return float(f"{shrinkage[0]:.2g}"), float(f"{shrinkage[1]:.2g}")


# Every epoch's model falls back on them. They go when their data goes.
_baselines: WeakKeyDictionary[Dataset, tuple[Biases, float]] = WeakKeyDictionary()


def baseline_biases(data: Dataset) -> tuple[Biases, float]:
    """The baseline estimate with its default settings, and the shrinkage that a new user's bias needs."""
    if data not in _baselines:
        solver = BiasSolver(data)
        shrinkage = solver.estimate_shrinkage()
        _baselines[data] = solver.solve(*shrinkage), shrinkage[0]
    return _baselines[data]


CENTERS = {
    "baseline": "Baseline estimate",
    "user": "Each user's mean",
    "item": "Each item's mean",
    "overall": "The overall mean",
    "none": "Nothing",
}


@dataclass(frozen=True)
class Centring:
    """What is taken off the ratings before a method sees them, and added back to its result."""

    biases: Biases
    user_shrinkage: float  # infinite when users have no offset

    @classmethod
    def of(cls, data: Dataset, center: str) -> "Centring":
        if data.kind == "clicks" or center == "none":
            return cls(Biases.flat(data), np.inf)
        if center == "baseline":
            return cls(*baseline_biases(data))
        flat = Biases.flat(data, float(data.value.mean()))
        if center == "overall":
            return cls(flat, np.inf)
        positions, counts = (data.user, data.user_counts) if center == "user" else (data.item, data.item_counts)
        offsets = np.bincount(positions, data.value - flat.mean, len(counts)) / np.maximum(counts, 1)
        if center == "user":
            return cls(replace(flat, user=offsets), 0)
        return cls(replace(flat, item=offsets), np.inf)

    def deviations(self, data: Dataset) -> np.ndarray:
        """Ratings less their centre; a one for each click."""
        if data.kind == "clicks":
            return np.ones(len(data), np.float32)
        deviations = data.value - self.biases.pairs(data.user, data.item)
        # Rounding noise in a constant row would otherwise correlate perfectly with anything.
        deviations[np.abs(deviations) < 1e-9 * abs(self.biases.mean)] = 0
        return deviations

    def for_newcomer(self, history: Dataset) -> "Centring":
        return replace(self, biases=self.biases.for_newcomer(history, self.user_shrinkage))
