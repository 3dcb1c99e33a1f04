"""The model of the yardsticks, which know nothing of personal taste."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recsys_core.models.biases import Biases, Centring
from recsys_core.models.history import History
from recsys_core.models.model import Model
from recsys_core.models.terms import Term, bias_terms, mean_term


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BiasModel(Model):
    centring: Centring

    @cached_property
    def score_unit(self) -> float:
        return 1.0

    @cached_property
    def stand_in(self) -> Biases:
        """A list that is the same for everybody serves strangers too."""
        return super().stand_in if self.predicts_ratings else self.centring.biases

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.centring.biases.pairs(users, items)

    def _score_rows(self, users: np.ndarray) -> np.ndarray:
        return self.centring.biases.rows(users, self.train.catalogue.items)

    def _terms(self, user: int, item: int) -> list[Term]:
        return bias_terms(self.centring.biases, user, item, self.predicts_ratings) or [mean_term(0)]

    def adopt(self, newcomer: History) -> "BiasModel":
        centring = self.centring.for_newcomer(newcomer.rows)
        return replace(self, newcomer=newcomer, trained=self.trained or self, centring=centring)
