"""Stochastic gradient descent on squared error, over a grid of blocks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from recsys_core.algorithms.kernels.sgd import RATING, apply_ratings, deal_ratings
from recsys_core.algorithms.settings import pace
from recsys_core.algorithms.training.descent_rule import DescentRule
from recsys_core.algorithms.training.factor_training import check_stable, grid_size, random_factors
from recsys_core.compute import new_counter, run_tasks
from recsys_core.data import Dataset
from recsys_core.models import Biases, FactorModel, equal_work

_TILE_USERS = 24


class Parameters(NamedTuple):
    """All that SGD changes, in training units: rating = origin + unit × prediction."""

    w: np.ndarray
    h: np.ndarray
    mean: np.ndarray
    user_bias: np.ndarray
    item_bias: np.ndarray


class Descent:
    """One training in progress, advanced an epoch or a few ratings at a time."""

    def __init__(self, algorithm: DescentRule, data: Dataset, seed: int) -> None:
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
        for vectors, side in zip(self.parameters[:2], counts, strict=True):
            vectors[side > 0, 0] += algorithm.head_start
        bias_rate, mean_rate = algorithm.bias_rates()
        self._first_rates = np.array([algorithm.learning_rate] * 2 + [bias_rate] * 2 + [mean_rate], np.float32)
        self._rates = self._first_rates.copy()
        self._rule = (*algorithm.bias_penalties(*counts), self._rates, np.float32(algorithm.regularization))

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
            cells = [self._cells[users * size + items] for users, items in diagonal]
            if self.algorithm.with_replacement:
                cells = [self._rng.choice(cell, len(cell)) for cell in cells]
            error += sum(run_tasks(self.apply, cells))
        self.epoch += 1
        self._rates[:] = self._first_rates * pace(self.algorithm, self.epoch)
        # Errors show divergence only an update late, so the last epoch checks the parameters too.
        final = self.parameters if self.epoch == self.algorithm.epochs else ()
        check_stable(self.algorithm, self.epoch, (error / len(self.data)) ** 0.5, *final)

    def distance_from(self, earlier: list[np.ndarray]) -> float:
        moves = (np.square(now - then, dtype=float).sum() for now, then in zip(self.parameters, earlier, strict=True))
        return float(sum(moves) ** 0.5)

    def model(self) -> FactorModel:
        w, h, mean, user_bias, item_bias = self.parameters
        unit, factors = np.float64(self._unit), self.algorithm.factors
        w, h = w[:, :factors], h[:, :factors]
        return FactorModel(
            algorithm=self.algorithm,
            train=self.data,
            epoch=self.epoch,
            w=w,
            h=self.algorithm.tempered(w, h, self.data),
            biases=Biases(float(self._origin + unit * mean[0]), unit * user_bias, unit * item_bias),
            unit=self._unit,
        )
