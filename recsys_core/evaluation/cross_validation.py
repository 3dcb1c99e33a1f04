"""k-fold cross-validation: every pair is held out once."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from recsys_core.algorithms import ALGORITHMS, checked_seed, trained
from recsys_core.data import Dataset, folds_of
from recsys_core.errors import DataError
from recsys_core.evaluation.choosing import AUTO
from recsys_core.evaluation.exam import Exam
from recsys_core.evaluation.fitting import fit
from recsys_core.evaluation.goal import USUAL, Goal
from recsys_core.evaluation.measures import LIST_LENGTH
from recsys_core.evaluation.rehearsal import Round
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.trial import Trial
from recsys_core.models import Model, check_length

USUAL_FOLDS = 5


def cross_validate(
    name: str, data: Dataset, /, folds: int = USUAL_FOLDS, seed: int = 0, k: int = LIST_LENGTH, **settings: Any
) -> pd.DataFrame:
    """A row for each fold and a column for each measure. It takes the settings of `fit`, and `liked` for any."""
    check_length(k)
    parts = folds_of(data, folds, checked_seed(seed))
    goal = Goal.of(data, settings.get("liked", USUAL))
    if name != AUTO and name in ALGORITHMS and "liked" not in ALGORITHMS[name].declared():
        settings.pop("liked", None)
    return _table(_rounds(parts, goal), lambda train: fit(name, train, seed=seed, **settings), k)


def cross_validated(run: Run, folds: int) -> pd.DataFrame:
    rounds = fold_rounds(folded_data(run.trial), folds, run.seed, run.trial.goal)
    return _table(rounds, lambda train: trained(run.algorithm, train, run.seed), LIST_LENGTH)


def folded_data(trial: Trial) -> Dataset:
    """All of it, apart from a test file."""
    return trial.split.data if trial.split.data.given_test is None else trial.train


def fold_rounds(data: Dataset, folds: int, seed: int, goal: Goal) -> Iterator[Round]:
    return _rounds(folds_of(data, folds, seed), goal)


def _rounds(parts: Iterator[tuple[Dataset, Dataset]], goal: Goal) -> Iterator[Round]:
    # A fold holds a pair with all its repeats, so there are none to find.
    return (Round(train, Exam.on_held_out(train, held, replace(goal, repeats=False))) for train, held in parts)


def _table(rounds: Iterator[Round], model_of: Callable[[Dataset], Model], k: int) -> pd.DataFrame:
    table = pd.DataFrame([exam.assess(model_of(train), k).figures(k) for train, exam in rounds])
    if table.empty:
        raise DataError("No held-out row has both a user and an item that the other folds know.")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="fold"))
