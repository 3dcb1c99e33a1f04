"""Every algorithm that ranks by taste can also favour what sells now, and the user's own past."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.data import Dataset
from recsys_core.errors import TrainingError
from recsys_core.models import Model, Timing, item_trends, reorder_rates

_MEMORY_PERIODS = 6


@dataclass(frozen=True, kw_only=True)
class Timed(Algorithm):
    """score = (taste + own past) × trend. Neither is learnt, so one training serves any of their settings."""

    unlearnt: ClassVar[tuple[str, ...]] = ("trend", "trend_days", "repeat_weight")

    trend: float = settings.trend()
    trend_days: float = settings.trend_days()
    repeat_weight: float = settings.repeat_weight()

    @abstractmethod
    def learn(self, data: Dataset, seed: int) -> Iterator[Model]:
        """As `train`, for the tastes alone."""

    def train(self, data: Dataset, seed: int) -> Iterator[Model]:
        timing = self._timing(data)
        for model in self.learn(data, seed):
            yield replace(model, timing=timing) if timing else model

    def learns_like(self, model: Model) -> bool:
        other, ignored = model.algorithm, dict.fromkeys(self.unlearnt)
        return self.name == other.name and self.settings | ignored == other.settings | ignored

    def reusing(self, model: Model) -> Model:
        """What training would give, from a model that it `learns_like`."""
        return replace(model, algorithm=self, timing=self._timing(model.train))

    def _timing(self, data: Dataset) -> Timing | None:
        if self.predicts_ratings(data.kind) or not (self.trend or self.repeat_weight):
            return None
        choices, trend = self.choices(data), None
        if self.trend:
            if choices.timeline is None:
                raise TrainingError("This data has no dates, so it has no trend to follow.", {"trend": 0.0})
            trend = (item_trends(choices, self.trend_days) ** self.trend).astype(np.float32)
        reorder = self.repeat_weight * reorder_rates(data) if self.repeat_weight and data.kind == "clicks" else None
        return Timing(trend, reorder, _MEMORY_PERIODS * data.timeline.period if data.timeline else np.inf)
