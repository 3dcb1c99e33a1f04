"""Matrix factorisation by SGD, with or without biases."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings as shared
from recsys_core.algorithms.algorithm import Cost, suited_factors
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.training.descent import Descent
from recsys_core.algorithms.training.factor_training import factor_cost
from recsys_core.compute.threads import serial_blas
from recsys_core.data.dataset import Dataset
from recsys_core.models.factor_model import FactorAlgorithm, FactorModel
from recsys_core.models.history import History

# Unlike λ it does not grow with the history: five ratings need holding back, and five hundred do not.
_NEWCOMER_PENALTY = 2.5


@dataclass(frozen=True, kw_only=True)
class SquaredError(FactorAlgorithm):
    """With error e: w += α(e·h − λ·w), h += α(e·w − λ·h) and b += α(e − λ·b), old values on the right."""

    rates = True
    needs_ratings = True
    textbook: ClassVar[Mapping[str, Any]] = {
        "factors": 2,
        "epochs": 150,
        "learning_rate": 0.1,
        "slowdown": 0.0,
        "regularization": 0.15,
        "initial_spread": 0.1,
        "normalize": False,
        "with_replacement": True,
    }

    factors: int = shared.factors(64)
    epochs: int = shared.epochs(35, (10, 20, 35, 70, 140), follows_data=True)
    learning_rate: float = shared.learning_rate(0.04, (0.005, 0.01, 0.02, 0.04, 0.08), follows_data=True)
    regularization: float = shared.regularization(0.07, (0.01, 0.04, 0.07, 0.1, 0.15, 0.3), follows_data=True)
    initial_spread: float = shared.initial_spread(0.02)
    slowdown: float = shared.slowdown(0.16)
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
        stretch = float(np.clip((10_000 / len(data)) ** 0.5, 1, 10))
        # Steps overshoot on a rating that lies about 1 / rate spreads from the mean.
        furthest = np.ptp(data.value) / (data.value.std() or 1)
        # The more ratings stand behind each vector, the less it needs holding back.
        evidence = len(data) / (np.count_nonzero(data.user_counts) + np.count_nonzero(data.item_counts))
        return {
            "regularization": round(0.07 * float(np.clip(40 / evidence, 0.2, 1)) ** 0.5, 3),
            "factors": suited_factors(data, 64),
            "epochs": 5 * round(7 * stretch),
            "slowdown": round(0.16 / stretch, 2),
            "learning_rate": float(f"{0.4 / max(furthest, 10):.1g}"),
        }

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
        return factor_cost(data, self.factors, (2 + self.with_replacement) * len(data) * self.epochs, 35)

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
        """Ridge regression on the items' vectors, starting from the average user."""
        items = newcomer.items
        unexplained = (newcomer.rows.value - model.biases.mean - model.biases.item[items]) / model.unit
        design = np.column_stack([model.h[items], np.full(len(items), float(self.bias_rates()[0] > 0))])
        average = np.append(model.w.sum(0, float) / np.count_nonzero(model.train.user_counts), 0)
        with serial_blas:
            gram = design.T @ design + _NEWCOMER_PENALTY * np.eye(len(average))
            own = average + np.linalg.solve(gram, design.T @ (unexplained - design @ average))
        return own[:-1], float(own[-1]) * model.unit


def item_shrinkage(data: Dataset) -> float:
    """Imaginary average ratings for each item: many where items differ little next to the noise in one rating."""
    counts, deviations = data.item_counts[data.item_counts > 0], data.value - data.value.mean()
    between = (np.bincount(data.item, deviations, len(data.items))[data.item_counts > 0] ** 2 / counts).sum()
    noise = (np.einsum("i,i", deviations, deviations) - between) / max(len(data) - len(counts), 1)
    signal = max((between - len(counts) * noise) / len(data), 1e-200)
    # Half the Bayesian amount, as SGD stops short of the optimum. A tiny table would be washed out altogether.
    return float(round(min(np.clip(noise / signal / 2, 2, 50), len(data) / 20)))
