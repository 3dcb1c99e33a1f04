"""The outcome of a search, and the public call that makes one."""

import math
import re
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import pandas as pd

from recsys_core.algorithms import Algorithm, Setting
from recsys_core.data import Split
from recsys_core.errors import DataError
from recsys_core.evaluation.cross_validation import USUAL_FOLDS, fold_rounds, folded_data
from recsys_core.evaluation.goal import USUAL, Goal, Liked
from recsys_core.evaluation.measures import MEASURES
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.rehearsal import Rehearsal, Round
from recsys_core.evaluation.search import Candidate, Tuner
from recsys_core.evaluation.trial import Trial

DEFAULT_SECONDS = 20
MOST_VALUES = 30
_RANGE = re.compile(r"(\S+)\s+to\s+(\S+)(?:\s+(?:by|step)\s+(\S+))?", re.IGNORECASE)


class Judge(Enum):
    """The rows that score each setting. Only the first leaves the test rows untouched, so only it names a winner."""

    VALIDATION = "The validation rows"
    FOLDS = "Cross-validation"
    TEST = "The test rows"


@dataclass(frozen=True)
class TuningPlan:
    recipe: Recipe  # to start from
    values: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # of a sweep or a grid; none for a search
    seconds: float = DEFAULT_SECONDS  # of a search
    measure: str = ""  # by default, the one that decides
    judge: Judge = Judge.VALIDATION
    folds: int = USUAL_FOLDS

    def rounds(self, trial: Trial) -> list[Round]:
        if self.judge is Judge.FOLDS:
            return list(fold_rounds(folded_data(trial), self.folds, self.recipe.seed, trial.goal))
        return trial.rehearsal.rounds if self.judge is Judge.VALIDATION else [Round(trial.train, trial.test)]


@dataclass(frozen=True)
class Tuning:
    """What a tuning job has found so far."""

    plan: TuningPlan
    measure: str
    sampled: bool
    start: Candidate | None  # the one to beat, where a winner is chosen
    candidates: list[Candidate]  # those that were asked for
    untried: list[Algorithm]
    best: Candidate
    stopped: bool = False

    @property
    def varied(self) -> tuple[str, ...]:
        return tuple(self.plan.values)

    @property
    def rows(self) -> str:
        """What the scores were measured on, for an axis."""
        return {Judge.VALIDATION: "validation rows", Judge.TEST: "test rows"}.get(
            self.plan.judge, f"{self.plan.folds} folds"
        )

    @property
    def spread(self) -> str:
        return "standard deviation" if self.plan.judge is Judge.FOLDS else "95% interval"

    def to_frame(self) -> pd.DataFrame:
        label = MEASURES[self.measure].label
        names = self.varied or tuple(name for name, one in self.best.algorithm.declared().items() if one.search)
        return pd.DataFrame(
            {name: one.algorithm.settings[name] for name in names}
            | {label: one.score, f"± {self.spread}": one.margin}
            | {f"Fold {number}": score for number, score in enumerate(one.by_round, 1)}
            for one in self.candidates
        )


def typed_values(text: str, name: str, declared: Setting) -> tuple[Any, ...]:
    """From "10, 20, 40" or "10 to 100 by 10". Raises DataError or TrainingError, naming what is wrong."""
    if steps := _RANGE.fullmatch(text.strip()):
        first, last, step = (_number(part or "1") for part in steps.groups())
        count = int(min((last - first) / step + 1e-9, MOST_VALUES)) + 1 if last >= first and step > 0 else 0
        values: list[Any] = [round(first + n * step, 10) for n in range(min(count, MOST_VALUES + 1))]
    else:
        parts = [part for part in re.split(r"[\s;,]+", text) if part]
        values = [part.lower() if declared.choices else _number(part) for part in parts]
    if not 1 <= len(values) <= MOST_VALUES:
        raise DataError(f"Give from 1 to {MOST_VALUES} values, such as “10, 20, 40” or “10 to 100 by 10”.")
    return tuple(sorted({declared.checked(name, value) for value in values}))


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise DataError(f"“{text[:20]}” is not a number. Write decimals with a point, and ranges as “10 to 100 by 10”.")


def tune(
    name: str, split: Split, seconds: float = DEFAULT_SECONDS, seed: int = 0, liked: Liked = USUAL, **goal: Any
) -> dict[str, Any]:
    """The best settings found on the validation rows within the time: the defaults, unless some beat them."""
    if not isinstance(split, Split):
        raise DataError("Tuning needs validation rows. Pass the result of split(data), not the data set.")
    aim = Goal.of(split.train, liked, **goal)
    tuner = Tuner(Rehearsal(split, aim).rounds, aim.configure(name, split.train), seed)
    for _ in tuner.search(seconds):
        pass
    return tuner.best.algorithm.settings
