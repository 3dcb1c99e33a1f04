"""Ranks every item for many users, a block of users at a time."""

from __future__ import annotations

from numbers import Integral
from typing import NamedTuple

import numpy as np

from recsys_core.compute import run_tasks, serial_blas
from recsys_core.data import Dataset
from recsys_core.errors import DataError
from recsys_core.models.kernels.top_lists import rank_block
from recsys_core.models.scorer import Scorer


class Ranking(NamedTuple):
    items: np.ndarray  # users × length, best first; -1 where nothing is left to offer
    scores: np.ndarray
    hits: np.ndarray  # which places hold a hidden item
    rivals: np.ndarray  # for each user, how many items are neither known nor hidden
    above: np.ndarray  # for each hidden row of the ranked users, the rivals that score higher
    level: np.ndarray  # and those that score the same


def check_length(length: int) -> None:
    if not isinstance(length, Integral) or length < 1:
        raise DataError("A list needs at least one place, and a whole number of them.")


def rank_items(
    model: Scorer,
    users: np.ndarray,
    length: int,
    *,
    hidden: Dataset | None = None,
    allowed: np.ndarray | None = None,
    repeats: bool = False,
) -> Ranking:
    """Top lists from the items seen in training. `allowed` is a mask that narrows those further."""
    order = model.ranking_order(users)
    users = (users if order is None else users[order]).astype(np.int64)
    known, (offered, places) = model.known, model.train.catalogue
    barred = np.zeros(0, np.int64) if allowed is None else np.flatnonzero(~allowed[offered])
    # One more user than there are, with no rows, stands for every unknown one.
    owners = np.where(users < 0, len(known.users), users)
    nothing = np.zeros(len(known.users) + 2, np.int64), np.zeros(0, np.int32)
    masked = known.sent_back if repeats else known
    known_rows = np.append(masked.user_starts, len(masked)), masked.item
    hidden_rows = nothing if hidden is None else (np.append(hidden.user_starts, len(hidden)), hidden.item)

    shape = len(users), max(1, min(length, len(offered)))
    items, scores = np.empty(shape, np.int32), np.empty(shape, np.float32)
    hits = np.empty(shape, bool)
    ranks, rivals = np.zeros((len(hidden_rows[1]), 3), np.float32), np.empty(len(users), np.int64)

    def rank(span: slice) -> None:
        block = model.score_rows(users[span])
        rank_block(
            block,
            owners[span],
            barred,
            places,
            *known_rows,
            *hidden_rows,
            items[span],
            scores[span],
            hits[span],
            ranks,
            rivals[span],
        )

    with serial_blas:
        run_tasks(rank, model.prepare_to_rank(users))
    if order is not None:
        for part in (items, scores, hits, rivals):
            part[order] = part.copy()
    return Ranking(np.append(offered, -1).astype(np.int32)[items], scores, hits, rivals, ranks[:, 1], ranks[:, 2])
