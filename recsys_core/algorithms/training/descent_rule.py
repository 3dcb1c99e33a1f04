"""The settings of matrix factorisation by SGD, and the points at which its two forms differ."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import suited_factors
from recsys_core.algorithms.factor_algorithm import FactorAlgorithm
from recsys_core.algorithms.settings import setting
from recsys_core.data import Dataset


@dataclass(frozen=True, kw_only=True)
class DescentRule(FactorAlgorithm):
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

    factors: int = settings.factors(64)
    epochs: int = settings.epochs(35, (10, 20, 35, 70, 140), follows_data=True)
    learning_rate: float = settings.learning_rate(0.04, (0.005, 0.01, 0.02, 0.04, 0.08), follows_data=True)
    regularization: float = settings.regularization(0.07, (0.01, 0.04, 0.07, 0.1, 0.15, 0.3), follows_data=True)
    initial_spread: float = settings.initial_spread(0.02)
    slowdown: float = settings.slowdown(0.16)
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
