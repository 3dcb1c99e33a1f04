"""What every algorithm that learns vectors adds to the declaration."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.compute import serial_blas
from recsys_core.models import FactorModel, History


@dataclass(frozen=True, kw_only=True)
class FactorAlgorithm(Algorithm):
    constant_term: ClassVar[str] = ""  # its name in explanations, where it is not the average rating
    is_linear: ClassVar[bool] = False  # a user's vector is exactly the sum of `shares`

    def shares(self, model: FactorModel, history: History) -> np.ndarray:
        """What each row of a history adds to its person's vector. Unless a method knows better, by ridge regression."""
        own = model.h[history.items].astype(float)
        ridge = (np.trace(model.item_gram) + history.totals(np.square(own).sum(1))) / model.factor_count + 1e-9
        prior = model.item_gram + ridge[:, None, None] * np.eye(model.factor_count)
        return ridge_shares(history, own, history.weights, prior)

    def fold_in(self, model: FactorModel, newcomer: History) -> tuple[np.ndarray, float]:
        """The newcomer's row of w and their bias, with the items held still."""
        with serial_blas:
            return self.shares(model, newcomer).sum(0), 0.0


def ridge_shares(
    history: History, design: np.ndarray, targets: np.ndarray, prior: np.ndarray, emphasis: np.ndarray | None = None
) -> np.ndarray:
    """Each row's part of the x that solves (prior + Σ emphasis·d·dᵀ)·x = Σ target·d over its person's rows d."""
    stack = history.stacked(design)
    stressed = stack if emphasis is None else stack * history.stacked(emphasis)[..., None]
    with serial_blas:
        return np.linalg.solve(prior + stressed.mT @ stack, stack.mT).mT[history.filled] * targets[:, None]
