"""The model of the yardsticks, which know nothing of personal taste."""

from dataclasses import dataclass, replace

import numpy as np

from recsys_core.models.biases import Centring
from recsys_core.models.history import History
from recsys_core.models.model import Model
from recsys_core.models.terms import Term, bias_terms, mean_term


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BiasModel(Model):
    centring: Centring

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.centring.biases.pairs(users, items)

    def _score_rows(self, users: np.ndarray) -> np.ndarray:
        return self.centring.biases.rows(users)

    def _terms(self, user: int, item: int) -> list[Term]:
        return bias_terms(self.centring.biases, user, item, self.predicts_ratings) or [mean_term(0)]

    def adopt(self, newcomer: History) -> "BiasModel":
        return replace(self, newcomer=newcomer, centring=self.centring.for_newcomer(newcomer.rows))
