"""The ways to hide rows for a test. Each is one declaration, from which pages, links and docs follow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import date
from enum import IntEnum
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from recsys_core.data.dataset import Dataset
from recsys_core.data.timeline import DAY
from recsys_core.errors import DataError

LARGEST_SEED = 2**32 - 1
SHARES = {"test": (0.01, 0.5), "validation": (0.01, 0.3)}
LONGEST_PERIOD = 3650


class Part(IntEnum):
    TRAIN, VALIDATION, TEST, LATER = range(4)


class Cut(NamedTuple):
    events: np.ndarray  # the Part of each
    edges: np.ndarray | None = None  # the moments at which the parts after the first begin, if everybody shares them


@dataclass(frozen=True)
class SplitPlan:
    """Fields that its method does not use are reset, so that plans which hide the same rows are equal."""

    method: str = "random"
    test: float = 0.2
    validation: float = 0.1
    seed: int = 0
    start: str | None = None  # the test period's first day, as 2011-11-09
    days: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise DataError(f"The split must be one of {', '.join(METHODS)}.")
        for name, (least, most) in SHARES.items():
            if not isinstance(share := getattr(self, name), Real) or not least <= float(share) <= most:
                raise DataError(f"The {name} share must lie between {least} and {most}.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed <= LARGEST_SEED:
            raise DataError(f"The split's seed must be a whole number from 0 to {LARGEST_SEED}.")
        if self.days is not None and not (isinstance(self.days, Integral) and 1 <= self.days <= LONGEST_PERIOD):
            raise DataError(f"days must be a whole number from 1 to {LONGEST_PERIOD}.")
        object.__setattr__(self, "start", None if self.start is None else _as_day(self.start))
        for field in fields(self)[1:]:
            if field.name not in self.declared.fields:
                object.__setattr__(self, field.name, field.default)

    @property
    def declared(self) -> SplitMethod:
        return METHODS[self.method]

    @property
    def short_name(self) -> str:
        """Enough to tell it from the plans that a visitor is likely to have beside it."""
        if self.start:
            return f"{_days(self.days)} from {self.start}"
        changed = [field.name for field in fields(self)[1:] if getattr(self, field.name) != field.default]
        return ", ".join([f"{self.method} split", *(f"{name} {getattr(self, name):g}" for name in changed)])

    @property
    def arguments(self) -> dict[str, Any]:
        """For `split`."""
        return {"method": self.method} | {name: getattr(self, name) for name in self.declared.fields}


def _as_day(start: Any) -> str:
    try:
        return date.fromisoformat(str(start)[:10]).isoformat()
    except ValueError:
        raise DataError("start must be a date such as 2011-11-09.") from None


def long_date(day: Any) -> str:
    when = date.fromisoformat(str(day)[:10])
    return f"{when.day} {when:%B} {when.year}"


@dataclass(frozen=True)
class SplitMethod:
    label: str
    summary: str
    cut: Callable[[Dataset, SplitPlan], Cut]
    tested_on: Callable[[SplitPlan, Dataset], str]  # from the test rows, words that follow "tested on"
    fields: tuple[str, ...] = ("test", "validation", "seed")  # of the plan
    by_time: bool = False
    trains_on_validation: bool = False  # once the choices are made
    offered: Callable[[Dataset], bool] = lambda data: True

    def suits(self, data: Dataset) -> bool:
        return self.offered(data) and (data.timeline is not None or not self.by_time)


def _at_random(data: Dataset, plan: SplitPlan) -> Cut:
    part = np.full(len(data), Part.TRAIN, np.int8)
    part[: round(len(data) * (plan.test + plan.validation))] = Part.VALIDATION
    part[: round(len(data) * plan.test)] = Part.TEST
    return Cut(np.random.default_rng(plan.seed).permutation(part)[data.events.pair])


def _given(data: Dataset, plan: SplitPlan) -> Cut:
    assert data.given_test is not None
    steering = np.random.default_rng(plan.seed).random(len(data)) < plan.validation
    return Cut(np.select([data.given_test, steering], [Part.TEST, Part.VALIDATION]).astype(np.int8))


def _last_events(data: Dataset, plan: SplitPlan) -> Cut:
    events = data.events
    assert events.time is not None
    user, part = data.user[events.pair], np.full(len(events), Part.TRAIN, np.int8)
    # Events of one moment, such as a basket, are ordered by chance rather than by item.
    order = np.lexsort((np.random.default_rng(plan.seed).random(len(events)), events.time.view(np.int64), user))
    counts = np.bincount(user)
    later, counts = counts.cumsum()[user] - np.arange(len(events)) - 1, counts[user]
    for which, share in ((Part.VALIDATION, plan.test + plan.validation), (Part.TEST, plan.test)):
        part[order[later < np.minimum(np.floor(counts * share + 0.5), counts - 1)]] = which
    part[np.isnat(events.time)] = Part.TRAIN
    return Cut(part)


def parts_by_time(times: np.ndarray | None, edges: np.ndarray) -> np.ndarray:
    assert times is not None
    # A missing date is the smallest number, so it lands in training.
    return np.searchsorted(edges.astype(times.dtype).view(np.int64), times.view(np.int64), "right").astype(np.int8)


def _latest_share(data: Dataset, plan: SplitPlan) -> Cut:
    times = data.events.time
    assert times is not None
    shares = [1 - (plan.test + plan.validation), 1 - plan.test]
    edges = (np.quantile(times[~np.isnat(times)].view(np.int64), shares, method="lower") + 1).astype(times.dtype)
    return Cut(parts_by_time(times, edges), edges)


def _period(data: Dataset, plan: SplitPlan) -> Cut:
    assert plan.days is not None
    edges = np.datetime64(plan.start, "D") + np.arange(-1, 2) * plan.days * DAY
    return Cut(parts_by_time(data.events.time, edges), edges)


def _days(count: int | None) -> str:
    return "day" if count == 1 else f"{count} days"


def _first_day(rows: Dataset) -> str:
    assert rows.events.time is not None
    return long_date(rows.events.time.min())


METHODS = {
    "period": SplitMethod(
        "The next period",
        "Learn from all before one day, and test on the days that follow. Choices are made on the period before.",
        _period,
        lambda plan, test: f"the {_days(plan.days)} from {long_date(plan.start)}",
        fields=("start", "days"),
        by_time=True,
        trains_on_validation=True,
    ),
    "random": SplitMethod(
        "Random rows",
        "Pairs drawn at random, each with all its repeats. It tests filling in blanks, not the future.",
        _at_random,
        lambda plan, test: f"{plan.test:.0%} of the {test.words.rows}, set aside at random",
    ),
    "last": SplitMethod(
        "Each user's last events",
        "A user keeps at least one event, and events of one moment are ordered by the seed.",
        _last_events,
        lambda plan, test: f"each {test.words.user}'s latest {test.words.rows}",
        by_time=True,
    ),
    "date": SplitMethod(
        "The latest share of all events",
        "All events after one moment, the same for everybody. Events of one moment stay together.",
        _latest_share,
        lambda plan, test: f"everything from {_first_day(test)} on",
        by_time=True,
    ),
    "file": SplitMethod(
        "The test file",
        "The rows of a second file. Choices are made on a random share of the training file.",
        _given,
        lambda plan, test: f"the {len(test):,} rows of the test file",
        fields=("validation", "seed"),
        trains_on_validation=True,
        offered=lambda data: data.given_test is not None,
    ),
}
