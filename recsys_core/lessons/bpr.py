"""BPR with two factors, one triple at a time."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recsys_core.algorithms import Bpr, configure
from recsys_core.data import Dataset
from recsys_core.errors import DataError
from recsys_core.evaluation import list_quality
from recsys_core.lessons.item_pairs import pair_counts
from recsys_core.models import FactorModel

MOST_TRIPLES = 150
LEARNING_RATE = 0.3
SEED = 95  # on the starting table, no two vectors begin on top of each other, and Alex is drawn first
_SPREAD = 0.5  # wide enough for the starting vectors to be told apart in a picture
_CURVE_POINTS = 20


class Draw(NamedTuple):
    user: int
    clicked: int
    other: int
    before: np.ndarray  # the three vectors, in that order
    after: np.ndarray
    margin_before: float
    margin_after: float

    @property
    def push(self) -> float:
        """z, the slope of ln sigmoid at the margin: how hard the triple moves its vectors."""
        return float(expit(-self.margin_before))


class Progress(NamedTuple):
    model: FactorModel
    last: Draw | None
    auc: dict[int, float]  # on the training clicks, by the number of triples drawn


def replay_triples(clicks: Dataset, steps: int, regularization: float) -> Progress:
    """The first `steps` of one fixed series of triples."""
    if not pair_counts(clicks).any():
        raise DataError("There is no triple to draw: somebody must click one album and skip one that another clicked.")
    settings = {"learning_rate": LEARNING_RATE, "regularization": regularization, "initial_spread": _SPREAD}
    algorithm = configure("bpr", clicks, "textbook", factors=2, **settings)
    assert isinstance(algorithm, Bpr)
    ascent = algorithm.start(clicks, SEED)
    # Whoever clicked everything yields no triple, so many more are asked for than are needed.
    triples = ascent.draw(40 * MOST_TRIPLES)[:, :steps]

    def auc() -> float:
        return list_quality(algorithm.model(clicks, ascent), clicks).mean("auc")

    if not steps:
        return Progress(algorithm.model(clicks, ascent), None, {0: auc()})
    curve, done = {}, 0
    for mark in np.unique(np.linspace(0, steps - 1, _CURVE_POINTS).astype(int)).tolist():
        ascent.apply(triples[:, done:mark])
        curve[mark], done = auc(), mark
    user, clicked, other = triples[:, -1].tolist()

    def state() -> tuple[np.ndarray, float]:
        model = algorithm.model(clicks, ascent)
        scores = model.score_pairs(np.array([user, user]), np.array([clicked, other]))
        return np.array([model.w[user], model.h[clicked], model.h[other]]), float(scores[0] - scores[1])

    before, margin_before = state()
    ascent.apply(triples[:, -1:])
    after, margin_after = state()
    last = Draw(user, clicked, other, before, after, margin_before, margin_after)
    return Progress(algorithm.model(clicks, ascent), last, curve | {steps: auc()})
