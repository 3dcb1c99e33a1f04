"""All that is needed to make a run again, apart from the data."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from recsys_core.algorithms import ALGORITHMS, Setting, checked_seed
from recsys_core.data import Dataset, SplitPlan, split_by, usual_plan
from recsys_core.errors import DataError
from recsys_core.evaluation.choosing import AUTO, AUTO_TITLE
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.trial import Trial


@dataclass(frozen=True)
class Recipe:
    algorithm: str
    settings: dict[str, Any] = field(default_factory=dict)  # those left out take their defaults
    seed: int = 0
    plan: SplitPlan = field(default_factory=SplitPlan)
    goal: Goal = field(default_factory=Goal)

    @classmethod
    def of(cls, run: Run) -> Recipe:
        return cls(run.algorithm.name, run.algorithm.settings, run.seed, run.trial.split.plan, run.trial.goal)

    @classmethod
    def first(cls, data: Dataset) -> Recipe:
        return cls(AUTO, plan=usual_plan(data), goal=Goal.of(data))

    @classmethod
    def checked(cls, algorithm: str, settings: Mapping[str, Any], seed: Any, plan: SplitPlan, goal: Goal) -> Recipe:
        """From a link or a file. Raises DataError or TrainingError, naming what is at fault."""
        declared = declared_settings(algorithm)
        if unknown := sorted(settings.keys() - declared.keys()):
            raise DataError(f"{algorithm} has no setting {unknown[0]}.")
        values = {name: declared[name].checked(name, value) for name, value in settings.items()}
        return cls(algorithm, values, checked_seed(seed), plan, goal)

    @property
    def title(self) -> str:
        return AUTO_TITLE if self.algorithm == AUTO else ALGORITHMS[self.algorithm].title

    @property
    def ground(self) -> Hashable:
        """Equal for recipes whose runs on one data set can be compared."""
        return self.plan, self.goal

    def new_trial(self, data: Dataset) -> Trial:
        return Trial(split_by(data, self.plan), self.goal)


def declared_settings(algorithm: str) -> dict[str, Setting]:
    if algorithm != AUTO and algorithm not in ALGORITHMS:
        raise DataError(f"algorithm must be one of {', '.join([AUTO, *ALGORITHMS])}.")
    return {} if algorithm == AUTO else ALGORITHMS[algorithm].declared()


def from_format_1(recipe: Recipe) -> Recipe:
    """Format 1 took every rating for a choice unless it named a line."""
    every_rating = {"liked": None} if "liked" in declared_settings(recipe.algorithm) else {}
    return replace(recipe, settings=every_rating | recipe.settings)
