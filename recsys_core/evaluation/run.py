"""A training that is watched as it goes and judged when it ends."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from recsys_core.algorithms import Algorithm, trained
from recsys_core.data import Words
from recsys_core.evaluation.choosing import Choice
from recsys_core.evaluation.deriving import Deriving
from recsys_core.evaluation.exam import Assessment, Exam
from recsys_core.evaluation.measures import LIST_LENGTH
from recsys_core.evaluation.metrics import mean_and_margin
from recsys_core.evaluation.trial import Trial
from recsys_core.evaluation.verdicts import Verdict, judge
from recsys_core.limits import Cost
from recsys_core.models import Model

_CURVE_POINTS = 12


class Gauges(NamedTuple):
    """NaN where a measure does not apply."""

    auc: float = np.nan
    auc_margin: float = np.nan  # half the 95% interval
    ndcg: float = np.nan
    rmse: float = np.nan


class CurvePoint(NamedTuple):
    epoch: int
    training: Gauges
    validation: Gauges


@dataclass(frozen=True, eq=False)
class Run(Deriving):
    trial: Trial
    algorithm: Algorithm
    seed: int
    model: Model
    curve: list[CurvePoint]  # empty for a method that has no epochs
    result: Assessment
    verdict: Verdict
    seconds: float  # of training and testing, without the time spent on the curve
    rehearsed: Model | None = None  # the twin that the curves followed, while there is memory for it

    @property
    def words(self) -> Words:
        return self.trial.train.words

    @property
    def is_yardstick(self) -> bool:
        return self.algorithm.is_yardstick

    @property
    def choice(self) -> Choice | None:
        """What `auto` tried, if this is the run that it ended in."""
        choice = self.trial.auto_choice(self.seed)
        return choice if choice and choice.algorithm == self.algorithm else None

    def forget_what_can_be_remade(self, is_heavy: Callable[[object], bool]) -> None:
        super().forget_what_can_be_remade(is_heavy)
        object.__setattr__(self, "rehearsed", None)
        self.model.forget_caches()
        self.trial.forget_what_can_be_remade(is_heavy)

    def refit(self) -> Model:
        """The same method trained on every row, for lists that are meant for use."""
        split = self.trial.split
        return self.model if split.too_small else trained(self.algorithm, split.data, self.seed)


class Training:
    """Loop over it to train, an epoch a step. `finish` judges whatever has been learnt by then."""

    def __init__(self, trial: Trial, algorithm: Algorithm, seed: int = 0) -> None:
        self.trial, self.algorithm, self.seed = trial, algorithm, seed
        self.curve: list[CurvePoint] = []
        self._seconds, self._has_curve = 0.0, _has_curve(trial, algorithm)
        self._watched: Model | None = None

    def __iter__(self) -> Iterator[int]:
        self._exam = self.trial.test  # a threshold that nothing reaches is refused before any work is done
        # Denser at the start, where curves move fastest.
        watched = set(np.ceil(np.linspace(0, 1, _CURVE_POINTS) ** 1.6 * (self.algorithm.epoch_count - 1) + 1))
        rehearsed = (
            self.algorithm.train(self.trial.rehearsal.train, self.seed)
            if _rehearses(self.trial, self.algorithm)
            else None
        )
        started = time.perf_counter()
        for model in self.algorithm.train(self.trial.train, self.seed):
            self._seconds += time.perf_counter() - started
            # The tested model has seen the validation rows, so the curves follow a twin that has not.
            self._model, self._watched = model, next(rehearsed, self._watched) if rehearsed else model
            if model.epoch in watched:
                self._watch()
            yield model.epoch
            started = time.perf_counter()

    def _watch(self) -> None:
        model = self._watched
        if model and self._has_curve and not (self.curve and self.curve[-1].epoch == model.epoch):
            training, validation = (_gauges(exam, model) for exam in self.trial.rehearsal.watched)
            self.curve.append(CurvePoint(model.epoch, training, validation))

    def finish(self) -> Run:
        self._watch()
        algorithm, model, started = self.algorithm, self._model, time.perf_counter()
        if model.epoch < algorithm.epoch_count:  # so that its settings reproduce it
            stopped_at: dict[str, Any] = {"epochs": model.epoch}
            algorithm = replace(algorithm, **stopped_at)
        result = self._exam.assess(model)
        seconds = self._seconds + time.perf_counter() - started
        twin = None if self._watched is model else self._watched
        verdict = judge(self.trial, result, algorithm.is_yardstick)
        return Run(self.trial, algorithm, self.seed, model, self.curve, result, verdict, seconds, twin)

    def complete(self) -> Run:
        for _ in self:
            pass
        return self.finish()


def _has_curve(trial: Trial, algorithm: Algorithm) -> bool:
    return "epochs" in algorithm.declared() and len(trial.rehearsal.train.choices(algorithm.settings.get("liked"))) > 0


def _rehearses(trial: Trial, algorithm: Algorithm) -> bool:
    return trial.rehearsal.train is not trial.train and _has_curve(trial, algorithm)


def training_cost(trial: Trial, algorithm: Algorithm) -> Cost:
    seconds, size = algorithm.cost(trial.train)
    return Cost(2 * seconds, 2 * size) if _rehearses(trial, algorithm) else Cost(seconds, size)


def _gauges(exam: Exam, model: Model) -> Gauges:
    result = exam.assess(model, LIST_LENGTH)
    rmse = result.errors.summary()["rmse"] if result.errors else np.nan
    if result.lists is None:
        return Gauges(rmse=rmse)
    return Gauges(*mean_and_margin(result.lists.per_user("auc")), result.lists.mean("ndcg"), rmse)
