"""All that is needed to make a run again, apart from the data."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import asdict, dataclass, field
from typing import Any

from recsys_core.data import Dataset, SplitPlan, split
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.trial import Trial


@dataclass(frozen=True)
class Recipe:
    algorithm: str
    settings: dict[str, Any] = field(default_factory=dict)  # those left out take their defaults
    seed: int = 0
    plan: SplitPlan = field(default_factory=SplitPlan)
    liked: float | None = None

    @classmethod
    def of(cls, run: Run) -> Recipe:
        return cls(run.algorithm.name, run.algorithm.settings, run.seed, run.trial.split.plan, run.trial.liked)

    @property
    def ground(self) -> Hashable:
        """Equal for recipes whose runs on one data set can be compared."""
        return self.plan, self.liked

    def new_trial(self, data: Dataset) -> Trial:
        return Trial(split(data, **asdict(self.plan)), self.liked)
