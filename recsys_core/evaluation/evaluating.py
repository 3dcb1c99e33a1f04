"""The public call that measures a model on rows of the caller's."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.data import Dataset
from recsys_core.data.reading import read
from recsys_core.errors import DataError
from recsys_core.evaluation.exam import Exam
from recsys_core.evaluation.goal import USUAL, Goal, Liked
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES
from recsys_core.evaluation.pair_files import read_pairs
from recsys_core.evaluation.submissions import assess_pairs
from recsys_core.models import Model, check_length


def evaluate(
    model: Model | pd.DataFrame,
    held_out: Dataset | pd.DataFrame,
    k: int = LIST_LENGTH,
    liked: Liked = USUAL,
    *,
    repeats: bool = False,
    **rules: Any,
) -> dict[str, float]:
    """Every measure that applies, by its key in MEASURES, with `users`, `unseen_rows` and `trained_rows` as counts.

    Rows that the model was trained on are left out, unless `held_out` is the training set itself.
    """
    check_length(k)
    if isinstance(model, pd.DataFrame):
        return _evaluate_table(model, held_out if isinstance(held_out, Dataset) else read(held_out), k, liked)
    if not isinstance(model, Model):
        raise DataError("Only a model from fit(), or a DataFrame of user, item and value, can be evaluated.")
    train, goal = model.train, Goal.of(model.train, liked, repeats, **rules)
    rows = placed_like(train, held_out if isinstance(held_out, Dataset) else read(held_out, kind=train.kind))
    if not len(rows):
        raise DataError("There are no held-out rows to evaluate on.")
    trained = _trained_on(train, rows, goal)
    if trained.all() and len(rows) < len(train):
        raise DataError(
            f"The model was trained on all {len(rows):,} of these rows, so they cannot show how well it predicts. "
            "Fit it on split.train, and evaluate it on split.test."
        )
    if trained.all():
        exam = Exam.on(train, rows, goal)
    else:  # without repeats no known pair is left, so there is no need to look for them again
        exam = (Exam.on_held_out if goal.repeats else Exam.on)(train, rows.subset(~trained), goal)
    exam.check_reachable(train, goal)
    result = exam.assess(model, k)
    figures = result.figures(k)
    if not figures:
        raise DataError("No held-out choice has both a user and an item that were in training.")
    seen = model.informed_items[rows.item] & np.append(train.user_counts > 0, False)[rows.user]
    users = len(result.lists.users) if result.lists else 0
    return figures | {"users": users, "unseen_rows": int((~seen).sum()), "trained_rows": int(trained.sum())}


def _evaluate_table(predictions: pd.DataFrame, rows: Dataset, k: int, liked: Liked) -> dict[str, float]:
    """With no training rows to go by, every held-out choice is to be found, and the catalogue is unknown."""
    exam = Exam(rows.choices(Goal.of(rows, liked).liked), rows)
    result = assess_pairs(read_pairs(predictions, rows), exam, None, k)
    figures = {name: value for name, value in result.figures(k).items() if MEASURES[name].per_user and value == value}
    return figures | {"users": len(result.lists.users) if result.lists else int(np.count_nonzero(rows.user_counts))}


def _trained_on(train: Dataset, rows: Dataset, goal: Goal) -> np.ndarray:
    """Where repeats count, a known pair is held out all the same if it came again later."""
    row = train.row_of(rows.user, rows.item)
    known = row >= 0
    if goal.repeats and train.time is not None and rows.time is not None:
        return known & ~(rows.time > train.time[row])
    is_training_set = len(rows) == len(train) and known.all()
    return known if is_training_set or not goal.repeats else np.zeros(len(rows), bool)


def placed_like(train: Dataset, other: Dataset) -> Dataset:
    """In the positions of `train`. Unknown ids get the position -1."""
    if other.users is train.users and other.items is train.items:
        return other
    user = train.users.positions(other.users.ids)[other.user]
    item = train.items.positions(other.items.ids)[other.item]
    order = np.argsort(user * (len(train.items) + 1) + item, kind="stable")
    time = None if other.time is None else other.time[order]
    return replace(train.with_rows(user[order], item[order], other.value[order]), kind=other.kind, time=time)
