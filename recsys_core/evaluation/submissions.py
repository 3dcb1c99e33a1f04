"""Somebody's own predictions, scored on the same rows as a model's."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from recsys_core.data import Dataset
from recsys_core.errors import DataError
from recsys_core.evaluation.exam import LONGEST_LIST, Assessment, Exam
from recsys_core.evaluation.metrics import ListQuality, RatingErrors
from recsys_core.evaluation.pair_files import PairFile, read_pairs
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.trial import Trial
from recsys_core.evaluation.verdicts import Verdict, judge
from recsys_core.limits import Limits

# A table that is mostly the held-out pairs themselves predicts their ratings: as lists, it would give the answers away.
_MOSTLY = 0.5


@dataclass(frozen=True, eq=False)
class Submission:
    trial: Trial
    result: Assessment
    verdict: Verdict
    file_name: str
    content: bytes = field(repr=False)
    seconds: float = np.nan
    is_yardstick: bool = False

    @classmethod
    def read(cls, file_name: str, content: bytes, trial: Trial, limits: Limits) -> Submission:
        result = assess_pairs(read_pairs(content, trial.split.data, limits), trial.test, trial.train)
        return cls(trial, result, judge(trial, result), file_name, content)


def assess_pairs(pairs: PairFile, exam: Exam, train: Dataset | None, length: int = LONGEST_LIST) -> Assessment:
    """As ratings if they cover the held-out pairs, and as lists if they go well beyond them."""
    values, held = pairs.values(), exam.to_rate
    row = np.where(pairs.user >= 0, held.row_of(pairs.user, pairs.item), -1)
    predicted = np.full(len(held), np.nan)
    predicted[row[row >= 0]] = values[row >= 0]
    missing, errors = np.isnan(predicted), None
    if held.scale and len(held) and not missing.any():
        errors = RatingErrors(held.user, held.value, np.clip(predicted, *held.scale))
    if (row >= 0).mean() < _MOSTLY and len(exam.to_rank):
        return Assessment(_as_lists(pairs, values, exam, train, length), errors)
    if errors:
        return Assessment(None, errors)
    if held.kind == "clicks" or not len(held):
        raise DataError("These are mostly the held-out pairs themselves. To judge lists, give each user's top items.")
    first = np.flatnonzero(missing)[0]
    raise DataError(
        f"{missing.sum():,} of the {len(held):,} held-out pairs have no prediction, such as user "
        f"{held.users.ids[held.user[first]]} with item {held.items.ids[held.item[first]]}. Predict every one."
    )


def _as_lists(pairs: PairFile, values: np.ndarray, exam: Exam, train: Dataset | None, length: int) -> ListQuality:
    """An unknown item keeps its place and is a miss. With no scores for the other items, there is no AUC."""
    hidden, users = exam.to_rank, np.flatnonzero(exam.to_rank.user_counts)
    usable = (
        np.isin(pairs.user, users) & ~pd.DataFrame({"user": pairs.user, "item": pairs.item_ids}).duplicated().to_numpy()
    )
    if train is not None and not exam.repeats:
        usable &= train.row_of(pairs.user, pairs.item) < 0
    if exam.allowed is not None:
        usable &= np.append(exam.allowed, True)[pairs.item]
    order = np.flatnonzero(usable)[np.lexsort((-values[usable], pairs.user[usable]))]
    user, item = pairs.user[order], pairs.item[order]
    place = np.arange(len(user)) - np.searchsorted(user, user)
    cells, top = (np.searchsorted(users, user)[place < length], place[place < length]), place < length
    lists, hits = np.full((len(users), length), -1, np.int32), np.zeros((len(users), length), bool)
    lists[cells], hits[cells] = item[top], hidden.row_of(user[top], item[top]) >= 0
    unranked = np.full(len(hidden), np.nan)
    return ListQuality(
        train or hidden, users, lists, hits, hidden.user_counts[users], unranked, unranked, exam.allowed, exam.repeats
    )


def largest_differences(submission: Submission, run: Run, n: int = 20) -> pd.DataFrame | None:
    """The held-out ratings on which the two disagree most, if both predict ratings."""
    own, theirs, rows = submission.result.errors, run.result.errors, run.trial.test.to_rate
    if own is None or theirs is None:
        return None
    gap = own.predicted - theirs.predicted
    worst = np.argsort(-np.abs(gap), kind="stable")[:n]
    words = rows.words
    columns = {
        words.user.title(): rows.users.labels[rows.user[worst]],
        words.item.title(): rows.items.labels[rows.item[worst]],
    }
    numbers = {"Real": rows.value, "Yours": own.predicted, "The run's": theirs.predicted, "Difference": gap}
    return pd.DataFrame(columns | {name: column[worst].round(3) for name, column in numbers.items()})
