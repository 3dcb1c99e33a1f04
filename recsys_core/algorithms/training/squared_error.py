"""Matrix factorisation by SGD, with or without biases."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recsys_core.algorithms.factor_algorithm import ridge_shares
from recsys_core.algorithms.training.descent import Descent
from recsys_core.algorithms.training.descent_rule import DescentRule
from recsys_core.algorithms.training.factor_training import factor_cost
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import FactorModel, History

# Unlike λ it does not grow with the history: five ratings need holding back, and five hundred do not.
_NEWCOMER_PENALTY = 2.5


@dataclass(frozen=True, kw_only=True)
class SquaredError(DescentRule):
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
        average, moves = self._moves(model, newcomer)
        own = average + moves.sum(0)
        return own[:-1], float(own[-1]) * model.unit

    def shares(self, model: FactorModel, history: History) -> np.ndarray:
        return self._moves(model, history)[1][:, :-1]

    def _moves(self, model: FactorModel, history: History) -> tuple[np.ndarray, np.ndarray]:
        """Ridge regression on the items' vectors: the average user, and each rating's move from there. Biases last."""
        items = history.items
        unexplained = (history.rows.value - model.biases.mean - model.biases.item[items]) / model.unit
        design = np.column_stack([model.h[items], np.full(len(items), float(self.bias_rates()[0] > 0))])
        average = np.append(model.average_user, 0)
        surprise = unexplained - np.einsum("ij,j", design, average)
        return average, ridge_shares(history, design, surprise, _NEWCOMER_PENALTY * np.eye(len(average)))


def item_shrinkage(data: Dataset) -> float:
    """Imaginary average ratings for each item: many where items differ little next to the noise in one rating."""
    counts, deviations = data.item_counts[data.item_counts > 0], data.value - data.value.mean()
    between = (np.bincount(data.item, deviations, len(data.items))[data.item_counts > 0] ** 2 / counts).sum()
    noise = (np.einsum("i,i", deviations, deviations) - between) / max(len(data) - len(counts), 1)
    signal = max((between - len(counts) * noise) / len(data), 1e-200)
    # Half the Bayesian amount, as SGD stops short of the optimum. A tiny table would be washed out altogether.
    return float(round(min(np.clip(noise / signal / 2, 2, 50), len(data) / 20)))
