"""What every algorithm that learns vectors adds to the declaration."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.models import FactorModel, History


@dataclass(frozen=True, kw_only=True)
class FactorAlgorithm(Algorithm):
    constant_term: ClassVar[str] = ""  # its name in explanations, where it is not the average rating

    @abstractmethod
    def fold_in(self, model: FactorModel, newcomer: History) -> tuple[np.ndarray, float]:
        """The newcomer's row of w and their bias, with the items held still."""
