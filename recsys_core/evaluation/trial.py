"""One split with a goal and its yardsticks: the common ground on which runs are judged."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from recsys_core.algorithms import Algorithm, trained
from recsys_core.data import Dataset, Split
from recsys_core.evaluation.choosing import AUTO, Choice, choose, is_open, yardstick_names
from recsys_core.evaluation.deriving import Deriving
from recsys_core.evaluation.exam import Assessment, Exam
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.measures import DECIDING, LIST_LENGTH, MEASURES, Subject
from recsys_core.evaluation.rehearsal import Rehearsal
from recsys_core.evaluation.search import Candidate
from recsys_core.limits import Limits, python_limits


class Yardstick(NamedTuple):
    algorithm: Algorithm
    result: Assessment

    @property
    def title(self) -> str:
        return self.algorithm.title


@dataclass(frozen=True, eq=False)
class Trial(Deriving):
    split: Split
    goal: Goal = field(default_factory=Goal)
    _choices: dict[Hashable, Choice] = field(default_factory=dict, init=False)

    @property
    def ground(self) -> Hashable:
        """Equal for trials of one data set on which runs can be compared."""
        return self.split.plan, self.goal

    @property
    def train(self) -> Dataset:
        return self.split.train

    @property
    def looks_forward(self) -> bool:
        return self.split.plan.declared.by_time and not self.split.too_small

    @cached_property
    def rehearsal(self) -> Rehearsal:
        return Rehearsal(self.split, self.goal)

    def forget_what_can_be_remade(self, is_heavy: Callable[[object], bool]) -> None:
        super().forget_what_can_be_remade(is_heavy)
        vars(self).pop("rehearsal", None)

    @cached_property
    def test(self) -> Exam:
        if self.split.too_small:
            exam = Exam.on(self.train, self.train, self.goal)
        else:
            exam = Exam.on_held_out(self.train, self.split.test, self.goal)
        exam.check_reachable(self.train, self.goal)
        return exam

    def settled(
        self,
        name: str,
        settings: dict[str, Any],
        seed: int = 0,
        limits: Limits | None = None,
        report: Callable[[Candidate], None] = lambda _: None,
    ) -> Algorithm:
        """The algorithm with every setting decided, which for `auto` and `recent` takes some training."""
        if not is_open(name, settings):
            return self.goal.configure(name, self.train, **settings)
        if (key := (name, seed, *settings.items())) not in self._choices:
            self._choices[key] = choose(
                name, settings, self.train, self.rehearsal, seed, limits or python_limits(), report
            )
        return self._choices[key].algorithm

    def auto_choice(self, seed: int) -> Choice | None:
        """If it has been made."""
        return self._choices.get((AUTO, seed))

    @cached_property
    def _simple_methods(self) -> list[Algorithm]:
        names = yardstick_names(self.goal, self.looks_forward) + (["baseline"] if self.train.kind == "ratings" else [])
        return [self.settled(name, {}) for name in names]

    @cached_property
    def yardsticks(self) -> list[Yardstick]:
        return [Yardstick(one, self.test.assess(trained(one, self.train, 0))) for one in self._simple_methods]

    def yardstick(self, measure: str) -> Yardstick | None:
        """The strongest on the test rows, for the measure's subject."""
        return _strongest(self.yardsticks, MEASURES[measure].subject)

    @cached_property
    def watched_yardsticks(self) -> dict[str, tuple[str, float]]:
        """What the curves have to beat on their own rows: a title and a value for each measure."""
        train, exam = self.rehearsal.train, self.rehearsal.watched[0 if self.split.too_small else 1]
        if not len(train):
            return {}
        every = [Yardstick(one, exam.assess(trained(one, train, 0), LIST_LENGTH)) for one in self._simple_methods]
        strongest = {name: _strongest(every, MEASURES[name].subject) for name in ("auc", "rmse")}
        return {name: (one.title, one.result.value(name)) for name, one in strongest.items() if one}


def _strongest(yardsticks: list[Yardstick], subject: Subject) -> Yardstick | None:
    name = DECIDING[subject]
    rates = subject is Subject.RATINGS
    able = [one for one in yardsticks if one.algorithm.rates == rates and np.isfinite(one.result.value(name))]
    return max(able, key=lambda one: MEASURES[name].sign * one.result.value(name), default=None)
