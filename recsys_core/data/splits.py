"""Cuts a data set into rows to learn from, rows to steer by and rows to be judged on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from recsys_core.data.dataset import Dataset
from recsys_core.data.joining import with_test
from recsys_core.data.split_methods import Cut, Part, SplitPlan, long_date, parts_by_time
from recsys_core.data.timeline import DAY
from recsys_core.errors import DataError

FEWEST_ROWS = 100
MOST_FOLDS = 100
RETURNING_USERS = 100  # who must act in a period for it to be the test by default
_USERS_TO_CHOOSE = 50
_LONGER_PERIODS = (90, 180, 365)  # for a slow log of many years


@dataclass(frozen=True, eq=False)
class Split:
    """The parts keep the ids and positions of the whole. A pair can be in two of them only by being repeated."""

    plan: SplitPlan
    data: Dataset
    cut: Cut

    @cached_property
    def train(self) -> Dataset:
        if self.plan.declared.trains_on_validation:
            return self._rows(Part.TRAIN, Part.VALIDATION)
        return self.before_validation

    @cached_property
    def before_validation(self) -> Dataset:
        """What a model may learn from if it is to be scored on the validation rows."""
        return self._rows(Part.TRAIN)

    @cached_property
    def validation(self) -> Dataset:
        return self._rows(Part.VALIDATION)

    @cached_property
    def test(self) -> Dataset:
        return self._rows(Part.TEST)

    def _rows(self, first: Part, last: Part | None = None) -> Dataset:
        def inside(parts: np.ndarray) -> np.ndarray:
            return (parts >= first) & (parts <= (last or first))

        returns = self.data.returns
        if returns is not None and self.cut.edges is not None:
            returns = returns.where(inside(parts_by_time(returns.time, self.cut.edges)))
        return self.data.of_events(inside(self.cut.events), returns)

    @property
    def too_small(self) -> bool:
        """Then every row is in `train`, and the other parts are empty."""
        return not self.cut.events.any()

    @property
    def unseen(self) -> tuple[int, int]:
        """How many test rows have a user, and how many an item, that training never saw."""
        users, items = self.train.user_counts[self.test.user], self.train.item_counts[self.test.item]
        return int((users == 0).sum()), int((items == 0).sum())

    @property
    def tested_on(self) -> str:
        return self.plan.declared.tested_on(self.plan, self.test)

    def earlier(self, periods: int) -> Split | None:
        """The same test some periods before, if the plan has periods and the data goes back so far."""
        if self.plan.days is None:
            return None
        start = np.datetime64(self.plan.start, "D") - periods * self.plan.days * DAY
        try:
            return split_by(self.data, replace(self.plan, start=str(start)))
        except DataError:
            return None

    def describe(self) -> str:
        words = self.data.words
        if self.too_small:
            return (
                f"With only {len(self.data)} rows the data is too small to split, so the model trains on all "
                "of it. Its figures show how well it remembers, not how well it predicts."
            )
        steering = f"{len(self.validation):,} for the curves and tuning"
        if self.plan.declared.trains_on_validation:
            steering = f"of which {len(self.validation):,} were first held back for the curves and tuning"
        users, items = self.unseen
        return (
            f"Tested on {self.tested_on}: {len(self.train):,} rows to train on, {steering}, and {len(self.test):,} "
            f"for the final test. Of the test rows, {users:,} concern a {words.user} and {items:,} {words.an_item} "
            "never seen in training."
        )


def split(
    data: Dataset,
    method: str | None = None,
    test: float | Dataset | None = None,
    validation: float | None = None,
    seed: int = 0,
    *,
    start: Any = None,
    days: int | None = None,
) -> Split:
    """With no method and no shares, it looks forward where the dates allow it, and else splits at random.

    `test` is a share, or a data set that is to be the test.
    """
    if not isinstance(data, Dataset):
        raise DataError("A split needs a data set. Pass the file or the DataFrame through read() first.")
    if isinstance(test, Dataset):
        data, method, test = with_test(data, test), "file", None
    shares = {name: share for name, share in (("test", test), ("validation", validation)) if share is not None}
    if start is not None or days is not None:
        if method not in (None, "date", "period"):
            raise DataError("start and days belong to a split by date.")
        method = "period"
    plan = SplitPlan(method or "random", seed=seed, start=start, days=days, **shares)
    return split_by(data, plan if method or shares else usual_plan(data, seed))


def split_by(data: Dataset, plan: SplitPlan) -> Split:
    if len(data) < FEWEST_ROWS and plan.start is None and data.given_test is None:
        return Split(plan, data, Cut(np.full(len(data.events), Part.TRAIN, np.int8)))
    if plan.declared.by_time and data.timeline is None:
        raise DataError("This data has no dates, so it can only be split at random.")
    if not plan.declared.suits(data):
        raise DataError(f"“{plan.declared.label}” does not suit this data. Split at random instead.")
    plan = with_period(data, plan)
    cut = plan.declared.cut(data, plan)
    counts = np.bincount(cut.events, minlength=len(Part))
    if data.timeline and plan.start and not (counts[Part.TEST] and counts[: Part.TEST].any()):
        raise DataError(
            f"The test period needs events both before it and in it. The data runs from "
            f"{long_date(data.timeline.first)} to {long_date(data.timeline.last)}."
        )
    if not counts[Part.TEST]:
        raise DataError("Too few events come late enough to be held out this way. Split at random instead.")
    return Split(plan, data, cut)


def folds_of(data: Dataset, count: int, seed: int = 0) -> Iterator[tuple[Dataset, Dataset]]:
    """For each fold, the other rows and its own. Every pair is in exactly one fold."""
    if not isinstance(data, Dataset):
        raise DataError("Folds need a data set. Pass the file or the DataFrame through read() first.")
    if not isinstance(count, Integral) or not 2 <= count <= min(MOST_FOLDS, len(data)):
        raise DataError(f"folds must be a whole number from 2 to {max(min(MOST_FOLDS, len(data)), 2)}.")
    fold = np.random.default_rng(seed).permutation(len(data)) % count
    return ((data.subset(fold != number), data.subset(fold == number)) for number in range(count))


def with_period(data: Dataset, plan: SplitPlan) -> SplitPlan:
    """A period that is left open is the data's last."""
    if "days" not in plan.declared.fields or data.timeline is None:
        return plan
    days = plan.days or data.timeline.period
    return replace(plan, days=days, start=plan.start or str(data.timeline.start_of_last(days)))


def usual_plan(data: Dataset, seed: int = 0) -> SplitPlan:
    if data.given_test is not None:
        return SplitPlan("file", seed=seed)
    return last_period(data) or SplitPlan(seed=seed)


def last_period(data: Dataset, fewest_users: int = RETURNING_USERS) -> SplitPlan | None:
    """The shortest closing period that suits the data's span and in which enough known users act."""
    if (timeline := data.timeline) is None:
        return None
    (pair, age), user = timeline.occasions, data.user
    for days in filter(timeline.holds, (timeline.period, *_LONGER_PERIODS)):
        acts, known = (
            np.bincount(user[pair[side]], minlength=len(data.users)) > 0 for side in (age < days, age >= days)
        )
        if (acts & known).sum() >= fewest_users:
            return with_period(data, SplitPlan("period", days=days))
    return None


def for_choosing(data: Dataset) -> Split:
    """For data that is trained on whole: only its validation rows, and those before them, are meant for use."""
    if (plan := last_period(data, _USERS_TO_CHOOSE)) is None or data.timeline is None:
        return split_by(data, SplitPlan(test=0.01, validation=0.2))
    plan = replace(plan, start=str(data.timeline.start_of_last(0)))
    return Split(plan, data, plan.declared.cut(data, plan))
