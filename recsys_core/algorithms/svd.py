from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import suited_factors
from recsys_core.algorithms.factor_algorithm import FactorAlgorithm
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.timed import Timed
from recsys_core.algorithms.training.decomposition import decomposition_cost, right_singular_vectors
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import CENTERS, Centring, FactorModel, History, Rows


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SvdModel(FactorModel):
    singular_values: np.ndarray
    centring: Centring


@dataclass(frozen=True, kw_only=True)
class Svd(Timed, FactorAlgorithm):
    """centre + U·Σ·Vᵀ, the best fit of low rank to the centred matrix with zeros in its blanks."""

    name = "svd"
    title = "SVD"
    summary = "Compresses the whole table to its strongest patterns in one step, treating blanks as values."
    formula = r"\hat r_{ui} = c_{ui} + (U \Sigma V^\top)_{ui}"
    rates = True
    is_linear = True
    textbook: ClassVar[Mapping[str, Any]] = {"factors": 2, "center": "overall"}

    factors: int = settings.factors(16)
    center: str = setting(
        "baseline", "Centre on", "What a blank is taken to be. Centring on each item's mean gives PCA.",
        choices=CENTERS, only_for="ratings",
    )  # fmt: skip
    trend: float = settings.trend(only_for="clicks")
    trend_days: float = settings.trend_days(only_for="clicks")

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        return {"factors": suited_factors(data, int(np.clip(len(data) ** 0.5 / 18, 4, 64)))}

    def cost(self, data: Dataset) -> Cost:
        return decomposition_cost(data, len(data), len(data.users), self.factors)

    def learn(self, data: Dataset, seed: int) -> Iterator[SvdModel]:
        centring = Centring.of(data, self.center)
        matrix = Rows.by_user(data, centring.deviations(data)).matrix(len(data.items))
        values, vectors = right_singular_vectors(matrix, self.factors, seed)
        # Each side takes the root of the singular values, so that users and items share one map.
        h = vectors * np.sqrt(values, dtype=np.float32)
        w = _project(matrix @ h, values)
        yield SvdModel(
            algorithm=self,
            train=data,
            w=w,
            h=h,
            biases=centring.biases,
            singular_values=values,
            centring=centring,
        )

    def shares(self, model: Any, history: History) -> np.ndarray:
        values = (
            model.centring.for_newcomer(history.rows).deviations(history.rows)
            if model.predicts_ratings
            else history.weights
        )
        return _project(values[:, None] * model.h[history.items], model.singular_values)

    def fold_in(self, model: Any, newcomer: History) -> tuple[np.ndarray, float]:
        return super().fold_in(model, newcomer)[0], model.centring.for_newcomer(newcomer.rows).biases.user[0]


def _project(products: np.ndarray, singular_values: np.ndarray) -> np.ndarray:
    return (products / np.where(singular_values > 0, singular_values, 1)).astype(np.float32)
