"""Tries settings against the validation rows. The test rows are never looked at."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from recsys_core.algorithms import Algorithm, Timed, check_affordable, checked_seed, trained
from recsys_core.data import Dataset
from recsys_core.errors import DataError, PastDeadline, TrainingError
from recsys_core.evaluation.measures import DECIDING, LIST_LENGTH, MEASURES, Subject
from recsys_core.evaluation.metrics import mean_and_margin
from recsys_core.evaluation.rehearsal import Round
from recsys_core.limits import Limits, python_limits
from recsys_core.models import Model


@dataclass(frozen=True)
class Candidate:
    algorithm: Algorithm
    score: float  # NaN if it could not be trained
    margin: float = np.nan  # half the 95% interval; over several rounds, their standard deviation
    failure: str = ""
    by_round: tuple[float, ...] = ()


def deciding_measure(algorithm: Algorithm, data: Dataset) -> str:
    return DECIDING[Subject.RATINGS if algorithm.predicts_ratings(data.kind) else Subject.LISTS]


class Tuner:
    """Starts from `base`, which stays the best until another candidate beats it."""

    def __init__(
        self, rounds: Sequence[Round], base: Algorithm, seed: int = 0, limits: Limits | None = None, measure: str = ""
    ) -> None:
        self.rounds, self.train, self.base, self.seed = rounds, rounds[0].train, base, checked_seed(seed)
        self.measure, self._limits = measure or deciding_measure(base, self.train), limits or python_limits()
        self.tried: dict[Algorithm, Candidate] = {}
        self._parts: dict[Algorithm, np.ndarray] = {}
        self._last: Model | None = None
        exam = rounds[0].exam
        if not len(exam.to_rate if MEASURES[self.measure].subject is Subject.RATINGS else exam.to_rank):
            raise DataError("There are no validation rows to tune on: the data is too small to split.")

    @property
    def space(self) -> dict[str, tuple[Any, ...]]:
        return search_space(type(self.base), self.train)

    @property
    def best(self) -> Candidate:
        sign = MEASURES[self.measure].sign
        return max(list(self.tried.values()), key=lambda one: np.nan_to_num(sign * one.score, nan=-np.inf))

    def knows(self, model: Model) -> None:
        """Spares a training, if the model is one that it is asked for next."""
        self._last = model

    def attempt(self, algorithm: Algorithm) -> Candidate:
        if algorithm not in self.tried:
            try:
                check_affordable(algorithm, self.train, self._limits)
                self.tried[algorithm] = self._score(algorithm)
            except PastDeadline:
                raise
            except TrainingError as error:
                self.tried[algorithm] = Candidate(algorithm, np.nan, failure=str(error))
        return self.tried[algorithm]

    def lead(self, one: Algorithm, other: Algorithm) -> float:
        """How far one is ahead of the other, in standard errors of their difference on the same rows."""
        if self.attempt(one).failure or self.attempt(other).failure:
            return -np.inf if self.tried[one].failure else np.inf
        gain, margin = mean_and_margin(MEASURES[self.measure].sign * (self._parts[one] - self._parts[other]))
        return 1.96 * gain / margin if margin > 0 else 0.0

    def _score(self, algorithm: Algorithm) -> Candidate:
        measure, parts = MEASURES[self.measure], []
        for train, exam in self.rounds:
            asked = exam.assess(self._model(algorithm, train), LIST_LENGTH, measure.subject).parts(self.measure)
            parts.append(np.zeros(0) if asked is None else asked[1])
        self._parts[algorithm], scores = np.concatenate(parts, dtype=np.float32), tuple(map(measure.value, parts))
        if len(scores) > 1:
            return Candidate(algorithm, float(np.mean(scores)), float(np.std(scores, ddof=1)), by_round=scores)
        mean, margin = mean_and_margin(parts[0])
        spread = (measure.finish(mean + margin) - measure.finish(max(mean - margin, 0))) / 2
        return Candidate(algorithm, scores[0], spread if measure.per_user else np.nan)

    def _model(self, algorithm: Algorithm, train: Dataset) -> Model:
        last, self._last = self._last, None
        if last and last.train is train and last.algorithm == algorithm:
            self._last = last
        elif last and last.train is train and isinstance(algorithm, Timed) and algorithm.learns_like(last):
            self._last = algorithm.reusing(last)
        else:
            del last  # two models need not fit in memory at once
            self._last = trained(algorithm, train, self.seed)
        return self._last

    def grid(self, values: Mapping[str, Sequence[Any]]) -> Iterator[Candidate]:
        """The base, then every combination. With one setting it is a sweep."""
        return map(self.attempt, [self.base, *combinations(self.base, values)])

    def search(self, seconds: float = math.inf) -> Iterator[Candidate]:
        """Moves from the best so far, by small steps first. It starts nothing that it cannot expect to finish."""
        started = time.monotonic()
        yield self.attempt(self.base)
        pace = (time.monotonic() - started) / max(self._work(self.base), 1e-9)
        rng = np.random.default_rng(self.seed)
        while True:
            left = seconds - (time.monotonic() - started)
            # Twice its time: the winner is trained once more to make the run.
            fitting = (one for one in self._moves(rng) if one not in self.tried and 2 * pace * self._work(one) < left)
            if (algorithm := next(fitting, None)) is None:
                return
            began = time.monotonic()
            candidate = self.attempt(algorithm)
            if not candidate.failure:
                pace = (time.monotonic() - began) / max(self._work(algorithm), 1e-9)
            yield candidate

    def _work(self, algorithm: Algorithm) -> float:
        return algorithm.cost(self.train).seconds

    def _moves(self, rng: np.random.Generator) -> Iterator[Algorithm]:
        best, steps = self.best.algorithm, []
        for name, values in self.space.items():
            now = getattr(best, name)
            for side in ([one for one in values if one < now][::-1], [one for one in values if one > now]):
                steps += [(distance + 1, {name: value}) for distance, value in enumerate(side)]
        pairs = [(a + b, one | other) for (a, one), (b, other) in itertools.combinations(steps, 2)]
        moves = steps + [(distance, change) for distance, change in pairs if len(change) == 2]
        for index in np.argsort([distance + rng.random() for distance, _ in moves]):
            yield replace(best, **moves[index][1])


def combinations(base: Algorithm, values: Mapping[str, Sequence[Any]]) -> list[Algorithm]:
    return [replace(base, **dict(zip(values, one, strict=True))) for one in itertools.product(*values.values())]


def search_space(algorithm: type[Algorithm], data: Dataset) -> dict[str, tuple[Any, ...]]:
    return {name: one.search for name, one in algorithm.declared_for(data).items() if one.search}
