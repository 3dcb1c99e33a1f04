"""Tries settings against the validation rows. The test rows are never looked at."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from recsys_core.algorithms import Algorithm, check_affordable, configure, trained
from recsys_core.data import Kind, Split
from recsys_core.errors import DataError, PastDeadline, TrainingError
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES
from recsys_core.evaluation.metrics import list_quality, mean_and_margin, rating_errors
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.trial import Trial
from recsys_core.limits import Limits, python_limits

DEFAULT_SECONDS = 20


@dataclass(frozen=True)
class Candidate:
    algorithm: Algorithm
    score: float  # NaN if it could not be trained
    margin: float = np.nan  # half the 95% interval
    failure: str = ""


@dataclass(frozen=True)
class Tuning:
    """What a tuning job has found so far."""

    varied: tuple[str, ...]  # the settings of a sweep or a grid; none for a search
    measure: str
    sampled: bool
    candidates: list[Candidate]  # the first is the one to beat
    best: Candidate
    recipe: Recipe  # of the best


class Tuner:
    """Starts from `base`, which stays the best until another candidate beats it."""

    def __init__(self, trial: Trial, base: Algorithm, seed: int = 0, limits: Limits | None = None) -> None:
        self.trial, self.base, self.seed, self._limits = trial, base, seed, limits or python_limits()
        self.measure = "rmse" if base.predicts_ratings(trial.train.kind) else "ndcg"
        self.tried: dict[Algorithm, Candidate] = {}
        if not len(trial.tuning.to_rate if self.measure == "rmse" else trial.tuning.to_rank):
            raise DataError("There are no validation rows to tune on: the data is too small to split.")

    @property
    def space(self) -> dict[str, tuple[Any, ...]]:
        return search_space(type(self.base), self.trial.train.kind)

    @property
    def best(self) -> Candidate:
        sign = 1 if MEASURES[self.measure].lower_is_better else -1
        return min(list(self.tried.values()), key=lambda one: np.nan_to_num(sign * one.score, nan=np.inf))

    def attempt(self, algorithm: Algorithm) -> Candidate:
        if algorithm not in self.tried:
            try:
                check_affordable(algorithm, self.trial.train, self._limits)
                self.tried[algorithm] = Candidate(algorithm, *self._score(algorithm))
            except PastDeadline:
                raise
            except TrainingError as error:
                self.tried[algorithm] = Candidate(algorithm, np.nan, failure=str(error))
        return self.tried[algorithm]

    def _score(self, algorithm: Algorithm) -> tuple[float, float]:
        model, exam = trained(algorithm, self.trial.train, self.seed), self.trial.tuning
        if self.measure == "ndcg":
            return mean_and_margin(list_quality(model, exam.to_rank, LIST_LENGTH).per_user("ndcg"))
        squared, margin = mean_and_margin(rating_errors(model, exam.to_rate).squared)
        return squared**0.5, margin / (2 * squared**0.5 or 1)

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
        return algorithm.cost(self.trial.train).seconds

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
    """The base's own value joins each axis, so that it has a place in the picture."""
    axes = [sorted({*values[name], getattr(base, name)}) for name in values]
    return [replace(base, **dict(zip(values, one, strict=True))) for one in itertools.product(*axes)]


def search_space(algorithm: type[Algorithm], kind: Kind) -> dict[str, tuple[Any, ...]]:
    return {name: one.search for name, one in algorithm.declared(kind).items() if one.search}


def tune(name: str, split: Split, seconds: float = DEFAULT_SECONDS, seed: int = 0) -> dict[str, Any]:
    """The best settings found on the validation rows within the time: the defaults, unless some beat them."""
    tuner = Tuner(Trial(split), configure(name, split.train), seed)
    for _ in tuner.search(seconds):
        pass
    return tuner.best.algorithm.settings
