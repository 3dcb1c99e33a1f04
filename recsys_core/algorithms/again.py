from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from recsys_core.algorithms.popularity import Popularity
from recsys_core.data import Dataset
from recsys_core.models import BiasModel, Timing, recent_users


@dataclass(frozen=True, kw_only=True)
class Again(Popularity):
    """score = the number of days on which the user had the item, plus a fraction for its recent users"""

    name = "again"
    title = "Buy it again"
    summary = "A yardstick for lists that may hold repeats: what each person had most often, then recent bestsellers."
    formula = r"x_{ui} = d_{ui} + \epsilon\,n_i^{\text{recent}}"

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return data.repeat_share > 0

    @property
    def in_a_sentence(self) -> str:
        return "“buy it again”"

    def item_scores(self, choices: Dataset) -> np.ndarray:
        recent = recent_users(choices)
        return recent / (2 * recent.max())

    def train(self, data: Dataset, seed: int) -> Iterator[BiasModel]:
        timing = Timing(None, np.ones(len(data.items))) if data.kind == "clicks" else None
        return (replace(model, timing=timing) for model in super().train(data, seed))
