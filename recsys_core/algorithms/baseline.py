from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from recsys_core.algorithms.algorithm import Algorithm, ranking_cost
from recsys_core.algorithms.settings import setting
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import BiasModel, BiasSolver, Centring

_TRIED = (1.0, 3.0, 10.0, 30.0, 100.0)


@dataclass(frozen=True, kw_only=True)
class Baseline(Algorithm):
    """prediction = μ + b_u + b_i"""

    name = "baseline"
    title = "Baseline estimate"
    summary = "The yardstick for ratings: the average, adjusted for generous people and well-liked items."
    formula = r"\hat r_{ui} = \mu + b_u + b_i"
    rates = True
    needs_ratings = True
    is_yardstick = True

    regularization: float = setting(
        5.0, "Item regularization", "Each item starts with this many imaginary average ratings.", 0, 10_000,
        search=_TRIED, follows_data=True,
    )  # fmt: skip
    user_regularization: float = setting(
        5.0, "User regularization", "Each user starts with this many imaginary average ratings.", 0, 10_000,
        search=_TRIED, follows_data=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        # A yardstick that is badly set is too easy to beat, so these come from the data.
        users, items = BiasSolver(data).estimate_shrinkage()
        return {"regularization": items, "user_regularization": users}

    @property
    def in_a_sentence(self) -> str:
        return "simple averages"

    def cost(self, data: Dataset) -> Cost:
        seconds, size = ranking_cost(data)
        return Cost(seconds + len(data) * 5e-8, size + len(data) * 30)

    def train(self, data: Dataset, seed: int) -> Iterator[BiasModel]:
        biases = BiasSolver(data).solve(self.user_regularization, self.regularization)
        yield BiasModel(algorithm=self, train=data, centring=Centring(biases, self.user_regularization))
