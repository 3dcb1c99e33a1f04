"""Matrix factorisation by SGD, with or without biases."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from recsys_core.algorithms import settings as shared
from recsys_core.algorithms.algorithm import Cost, suited_factors
from recsys_core.algorithms.history import History
from recsys_core.algorithms.kernels.sgd import RATING, apply_ratings, deal_ratings
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.shared.biases import Biases
from recsys_core.algorithms.shared.factors import (
    FactorAlgorithm,
    FactorModel,
    check_stable,
    factor_cost,
    grid_size,
    random_factors,
)
from recsys_core.algorithms.shared.tables import equal_work
from recsys_core.compute.draws import new_counter
from recsys_core.compute.lanes import pad, padded
from recsys_core.compute.threads import run_tasks
from recsys_core.data.dataset import Dataset

_TILE_USERS = 24


class Parameters(NamedTuple):
    """All that SGD changes, in training units: rating = origin + unit × prediction."""

    w: np.ndarray
    h: np.ndarray
    mean: np.ndarray
    user_bias: np.ndarray
    item_bias: np.ndarray


@dataclass(frozen=True, kw_only=True)
class SquaredError(FactorAlgorithm):
    """With error e: w += α(e·h − λ·w), h += α(e·w − λ·h) and b += α(e − λ·b), old values on the right."""

    rates = True
    needs_ratings = True
    textbook: ClassVar[Mapping[str, Any]] = {
        "factors": 2,
        "epochs": 150,
        "learning_rate": 0.1,
        "regularization": 0.15,
        "initial_spread": 0.1,
        "normalize": False,
    }

    factors: int = shared.factors(64)
    epochs: int = shared.epochs(50, (10, 25, 50, 100, 200), follows_data=True)
    learning_rate: float = shared.learning_rate(0.01, (0.002, 0.005, 0.01, 0.02, 0.05))
    regularization: float = shared.regularization(0.07, (0.01, 0.04, 0.07, 0.1, 0.15, 0.3))
    initial_spread: float = shared.initial_spread(0.02)
    tolerance: float = setting(
        0.0, "Tolerance", "Stop once an epoch moves the parameters less than this (ε). 0 never stops early.",
        0, 1000, rare=True,
    )  # fmt: skip
    normalize: bool = setting(
        True, "Normalize ratings", "Train on ratings divided by their spread, so that any scale behaves alike.",
        rare=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        # A small table gives few updates in an epoch, so it needs more epochs to get anywhere.
        epochs = int(round(np.clip(50 * (2000 / len(data)) ** 0.5, 50, 400), -1))
        return {"factors": suited_factors(data, 64), "epochs": epochs}

    @abstractmethod
    def origin(self, mean: float, unit: float) -> float:
        """The rating that a prediction of zero stands for."""

    @abstractmethod
    def bias_rates(self) -> tuple[float, float]:
        """The learning rates of the biases and of the mean."""

    def bias_penalties(self, user_counts: np.ndarray, item_counts: np.ndarray) -> list[np.ndarray]:
        return [np.zeros(len(counts), np.float32) for counts in (user_counts, item_counts)]

    def cost(self, data: Dataset) -> Cost:
        return factor_cost(data, self.factors, 2 * len(data) * self.epochs, 40)

    def start(self, data: Dataset, seed: int) -> Descent:
        return Descent(self, data, seed)

    def train(self, data: Dataset, seed: int) -> Iterator[FactorModel]:
        descent = self.start(data, seed)
        for _ in range(self.epochs):
            before = [part.copy() for part in descent.parameters] if self.tolerance else []
            descent.run_epoch()
            yield descent.model()
            if self.tolerance and descent.distance_from(before) < self.tolerance:
                return

    def fold_in(self, model: FactorModel, newcomer: History) -> tuple[np.ndarray, float]:
        items, count = newcomer.items, len(newcomer.items)
        ratings = np.zeros(count, RATING)
        ratings["item"] = np.arange(count)
        ratings["value"] = (newcomer.rows.value - model.biases.mean - model.biases.item[items]) / model.unit
        zeros = (np.zeros(size, np.float32) for size in (1, 1, count))
        own = Parameters(padded(1, self.factors), pad(model.h[items]), *zeros)
        rng = np.random.default_rng(0)
        epochs = np.concatenate([rng.permutation(count) for _ in range(model.epoch)])
        rates = np.array([self.learning_rate, 0, self.bias_rates()[0], 0, 0], np.float32)
        penalties = self.bias_penalties(np.array([count]), np.ones(count))
        error = apply_ratings(ratings[epochs], *own, *penalties, rates, np.float32(self.regularization))
        check_stable(self, 1, error / len(epochs), own.w)
        return own.w[0, : self.factors], float(own.user_bias[0]) * model.unit


class Descent:
    """One training in progress, advanced an epoch or a few ratings at a time."""

    def __init__(self, algorithm: SquaredError, data: Dataset, seed: int) -> None:
        self.algorithm, self.data, self.epoch = algorithm, data, 0
        self._rng = rng = np.random.default_rng(seed)
        mean = float(data.value.mean())
        self._unit = (float(data.value.std()) or 1.0) if algorithm.normalize else 1.0
        if self._unit < 1e-9 * abs(mean):  # equal ratings, but for rounding
            self._unit = 1.0
        self._origin = algorithm.origin(mean, self._unit)
        counts = data.user_counts, data.item_counts
        self.parameters = Parameters(
            *(random_factors(rng, side, algorithm.factors, algorithm.initial_spread) for side in counts),
            *(np.zeros(size, np.float32) for size in (1, *data.shape)),
        )
        bias_rate, mean_rate = algorithm.bias_rates()
        rates = np.array([algorithm.learning_rate] * 2 + [bias_rate] * 2 + [mean_rate], np.float32)
        self._rule = (*algorithm.bias_penalties(*counts), rates, np.float32(algorithm.regularization))

        # Cells on one diagonal of the grid share no user and no item, so they can run together.
        # A learnt mean is shared by all, and so allows only one cell.
        self._size = size = 1 if mean_rate else grid_size(len(data))
        user_block, item_block = (np.repeat(np.arange(size), np.diff(equal_work(side, size))) for side in counts)
        # A cell is shuffled one tile of users at a time, so that their rows stay in the first-level cache.
        tiles = 1 if size == 1 else -(-len(data.users) // (size * _TILE_USERS))
        user_cell, item_cell = user_block * size * tiles + rng.integers(tiles, size=len(user_block)), item_block * tiles
        starts, filled = np.zeros(size**2 * tiles + 1, np.int64), np.zeros(size**2 * tiles, np.int64)
        self.ratings = np.empty(len(data), RATING)
        values = ((data.value - self._origin) / self._unit).astype(np.float32)
        positions = data.user.view(np.uint32), data.item.view(np.uint32)
        deal_ratings(*positions, values, user_cell, item_cell, new_counter(rng), starts, filled, self.ratings)
        self._cells = np.split(self.ratings, starts[tiles:-1:tiles])

    def apply(self, ratings: np.ndarray) -> float:
        """Update on a slice of `self.ratings`. Returns the sum of the squared errors."""
        return float(apply_ratings(ratings, *self.parameters, *self._rule))

    def run_epoch(self) -> None:
        size, error = self._size, 0.0
        for shift in self._rng.permutation(size):
            diagonal = [(block, (block + shift) % size) for block in range(size)]
            # A thread tends to get the same place in the order, so the larger side stays in its core's cache.
            diagonal.sort(key=lambda cell: cell[len(self.data.items) > len(self.data.users)])
            error += sum(run_tasks(self.apply, [self._cells[users * size + items] for users, items in diagonal]))
        self.epoch += 1
        # Errors show divergence only an update late, so the last epoch checks the parameters too.
        final = self.parameters if self.epoch == self.algorithm.epochs else ()
        check_stable(self.algorithm, self.epoch, (error / len(self.data)) ** 0.5, *final)

    def distance_from(self, earlier: list[np.ndarray]) -> float:
        moves = (np.square(now - then, dtype=float).sum() for now, then in zip(self.parameters, earlier, strict=True))
        return float(sum(moves) ** 0.5)

    def model(self) -> FactorModel:
        w, h, mean, user_bias, item_bias = self.parameters
        unit, factors = np.float64(self._unit), self.algorithm.factors
        return FactorModel(
            algorithm=self.algorithm,
            train=self.data,
            epoch=self.epoch,
            w=w[:, :factors],
            h=h[:, :factors],
            biases=Biases(float(self._origin + unit * mean[0]), unit * user_bias, unit * item_bias),
            unit=self._unit,
        )
