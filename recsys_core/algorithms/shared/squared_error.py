"""Matrix factorisation by SGD, with or without biases."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings as shared
from recsys_core.algorithms.algorithm import Cost, suited_factors
from recsys_core.algorithms.history import History
from recsys_core.algorithms.kernels.sgd import RATING, apply_ratings
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.shared.descent import Descent, Parameters
from recsys_core.algorithms.shared.factor_training import check_stable, factor_cost
from recsys_core.algorithms.shared.factors import FactorAlgorithm, FactorModel
from recsys_core.compute.lanes import pad, padded
from recsys_core.data.dataset import Dataset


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
        "with_replacement": True,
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
    with_replacement: bool = setting(
        False, "Draw with replacement", "Pick each rating at random, as the tutorial does, instead of taking turns.",
        rare=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        # A small table gives few updates in an epoch, so it needs more epochs to get anywhere.
        epochs = int(round(np.clip(50 * (10_000 / len(data)) ** 0.5, 50, 400), -1))
        return {"factors": suited_factors(data, 64), "epochs": epochs}

    @property
    def head_start(self) -> float:
        """Added to the first factor of every vector before training."""
        return 0.0

    @abstractmethod
    def origin(self, mean: float, unit: float) -> float:
        """The rating that a prediction of zero stands for."""

    @abstractmethod
    def bias_rates(self) -> tuple[float, float]:
        """The learning rates of the biases and of the mean."""

    def bias_penalties(self, user_counts: np.ndarray, item_counts: np.ndarray) -> list[np.ndarray]:
        return [np.zeros(len(counts), np.float32) for counts in (user_counts, item_counts)]

    def tempered(self, w: np.ndarray, h: np.ndarray, data: Dataset) -> np.ndarray:
        """The learnt item vectors as the model uses them."""
        return h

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
        own.w[0, 0], rng = self.head_start, np.random.default_rng(0)
        epochs = np.concatenate([rng.permutation(count) for _ in range(model.epoch)])
        rates = np.array([self.learning_rate, 0, self.bias_rates()[0], 0, 0], np.float32)
        penalties = self.bias_penalties(np.array([count]), np.ones(count))
        error = apply_ratings(ratings[epochs], *own, *penalties, rates, np.float32(self.regularization))
        check_stable(self, 1, error / len(epochs), own.w)
        return own.w[0, : self.factors], float(own.user_bias[0]) * model.unit


def item_shrinkage(data: Dataset) -> float:
    """Imaginary average ratings for each item: many where items differ little next to the noise in one rating."""
    counts, deviations = data.item_counts[data.item_counts > 0], data.value - data.value.mean()
    between = (np.bincount(data.item, deviations, len(data.items))[data.item_counts > 0] ** 2 / counts).sum()
    noise = (np.einsum("i,i", deviations, deviations) - between) / max(len(data) - len(counts), 1)
    signal = max((between - len(counts) * noise) / len(data), 1e-200)
    # Half the Bayesian amount, as SGD stops short of the optimum. A tiny table would be washed out altogether.
    return float(round(min(np.clip(noise / signal / 2, 2, 50), len(data) / 20)))
