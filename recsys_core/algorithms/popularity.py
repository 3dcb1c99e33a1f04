from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import Algorithm, ranking_cost
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import Biases, BiasModel, Centring


@dataclass(frozen=True, kw_only=True)
class Popularity(Algorithm):
    """score = the number of users who have the item"""

    name = "popularity"
    title = "Bestsellers"
    summary = "A yardstick for lists: everybody gets the items that the most people chose."
    formula = r"x_{ui} = n_i"
    is_yardstick = True

    liked: float | None = settings.liked()

    @property
    def in_a_sentence(self) -> str:
        return "bestsellers"

    def cost(self, data: Dataset) -> Cost:
        seconds, size = ranking_cost(data)
        return Cost(seconds, size + len(data) * 25)

    def train(self, data: Dataset, seed: int) -> Iterator[BiasModel]:
        biases = Biases.flat(data, item=self.item_scores(self.choices(data)))
        yield BiasModel(algorithm=self, train=data, centring=Centring(biases, np.inf))

    def item_scores(self, choices: Dataset) -> np.ndarray:
        return choices.item_counts.astype(float)
