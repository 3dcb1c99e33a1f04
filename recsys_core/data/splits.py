"""Cuts a data set into rows to learn from, rows to steer by and rows to be judged on."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from recsys_core.data.dataset import Dataset
from recsys_core.errors import DataError

METHODS = {"random": "Random rows", "last": "Each user's last events", "date": "One date for everybody"}
FEWEST_ROWS = 100
_TRAIN, _VALIDATION, _TEST = range(3)


@dataclass(frozen=True)
class SplitPlan:
    method: str = "random"
    test: float = 0.2
    validation: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise DataError(f"The split must be one of {', '.join(METHODS)}.")
        for name, most in (("test", 0.5), ("validation", 0.3)):
            share = getattr(self, name)
            if not isinstance(share, Real) or not 0.01 <= float(share) <= most:
                raise DataError(f"The {name} share must lie between 0.01 and {most}.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise DataError(f"The split's seed must be a whole number from 0 to {2**32 - 1}.")


@dataclass(frozen=True, eq=False)
class Split:
    """The parts keep the ids and positions of the whole."""

    plan: SplitPlan
    data: Dataset
    train: Dataset
    validation: Dataset
    test: Dataset

    @property
    def too_small(self) -> bool:
        """Then every row is in `train`, and the other parts are empty."""
        return len(self.data) < FEWEST_ROWS

    @property
    def unseen(self) -> tuple[int, int]:
        """How many test rows have a user, and how many an item, that training never saw."""
        users, items = self.train.user_counts[self.test.user], self.train.item_counts[self.test.item]
        return int((users == 0).sum()), int((items == 0).sum())

    def describe(self) -> str:
        if self.too_small:
            return (
                f"With only {len(self.data)} rows the data is too small to split, so the model trains on all "
                "of it. Its figures show how well it remembers, not how well it predicts."
            )
        how = {"random": "at random", "last": "by each user's last events", "date": "by date"}[self.plan.method]
        if self.plan.method == "date" and self.test.time is not None:
            how += f", testing from {self.test.time.min().astype('datetime64[D]')}"
        users, items = self.unseen
        return (
            f"Split {how}: {len(self.train):,} rows to train on, {len(self.validation):,} for the curves and "
            f"tuning, {len(self.test):,} for the final test. Of the test rows, {users:,} concern a user and "
            f"{items:,} an item never seen in training."
        )


def split(data: Dataset, method: str = "random", test: float = 0.2, validation: float = 0.1, seed: int = 0) -> Split:
    """Rows with no date always go to training when the split is by time."""
    plan = SplitPlan(method, test, validation, seed)
    part = _parts(data, plan) if len(data) >= FEWEST_ROWS else np.full(len(data), _TRAIN)
    return Split(plan, data, *(data.subset(part == which) for which in (_TRAIN, _VALIDATION, _TEST)))


def _parts(data: Dataset, plan: SplitPlan) -> np.ndarray:
    rng, part = np.random.default_rng(plan.seed), np.full(len(data), _TRAIN, np.int8)
    held = plan.test + plan.validation
    if plan.method == "random":
        part[: round(len(data) * held)] = _VALIDATION
        part[: round(len(data) * plan.test)] = _TEST
        return rng.permutation(part)
    if data.time is None or np.isnat(data.time).all():
        raise DataError("This data has no dates, so it can only be split at random.")
    dated, seconds = ~np.isnat(data.time), data.time.astype(np.int64)
    if plan.method == "date":
        cuts = np.quantile(seconds[dated], [1 - held, 1 - plan.test], method="lower")
        part[:] = np.searchsorted(cuts, seconds)
    else:
        # Events of one moment, such as a basket, are ordered by chance rather than by item.
        order = np.lexsort((rng.random(len(data)), seconds, data.user))
        later, counts = (
            data.user_starts[data.user + 1] - np.arange(len(data)) - 1,
            data.user_counts[data.user],
        )
        for which, share in ((_VALIDATION, held), (_TEST, plan.test)):
            part[order[later < np.minimum(np.floor(counts * share + 0.5), counts - 1)]] = which
    part[~dated] = _TRAIN
    if not (part == _TEST).any():
        raise DataError("Too few events come late enough to be held out this way. Split at random instead.")
    return part
