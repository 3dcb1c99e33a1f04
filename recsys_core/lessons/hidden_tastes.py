"""Matrix factorisation with two factors, one update at a time, and beside SVD and PCA."""

from typing import NamedTuple

import numpy as np

from recsys_core.algorithms import Mf, configure, trained
from recsys_core.data import Dataset
from recsys_core.evaluation import RatingErrors
from recsys_core.lessons.editable import as_matrix, places_of
from recsys_core.models import FactorModel, Model

SEED = 17  # on the tutorial's table, it leaves both tastes pointing the positive way
_PRINTED_W = [[1.1995242, 1.1637173], [1.8714619, -0.02266505], [2.3267753, 0.27602595], [2.033842, 0.539499]]
_PRINTED_H_TRANSPOSED = [
    [1.6261001, 1.1259034, 2.131041, 2.2285593, 1.6074764],
    [-0.40649664, 0.7055319, 1.0405376, 0.39400166, 0.49699315],
]


class Update(NamedTuple):
    user: int
    item: int
    rating: float
    before: np.ndarray  # the user's vector above the item's
    after: np.ndarray
    guess_before: float
    guess_after: float


class Filling(NamedTuple):
    """What one method makes of the table."""

    predictions: np.ndarray
    known_error: float
    mean_of_blanks: float  # NaN if there are none


def tutorial_mf(data: Dataset) -> Mf:
    """Ratings take turns, so that any number of single steps can be replayed and a whole round is an epoch."""
    algorithm = configure("mf", data, "textbook", with_replacement=False)
    assert isinstance(algorithm, Mf)
    return algorithm


def replay(data: Dataset, steps: int, printed: bool = False) -> tuple[FactorModel, Update | None]:
    """The model after so many updates, and the last of them. `printed` starts from the tutorial's factors."""
    descent = tutorial_mf(data).start(data, SEED)
    w, h = descent.parameters.w[:, :2], descent.parameters.h[:, :2]
    if printed:
        for vectors, ids, values in (w, data.users, _PRINTED_W), (h, data.items, np.transpose(_PRINTED_H_TRANSPOSED)):
            places = np.array(places_of(ids))
            in_print = np.flatnonzero(places < len(values))
            vectors[in_print] = np.array(values)[places[in_print]]
    if not steps:
        return descent.model(), None
    epochs, turn = divmod(steps - 1, len(data))
    for _ in range(epochs):
        descent.run_epoch()
    descent.apply(descent.ratings[:turn])
    user, item, rating = descent.ratings[turn].tolist()

    def state() -> tuple[np.ndarray, float]:
        guess = descent.model().score_pairs(np.array([user]), np.array([item]))[0]
        return np.array([w[user], h[item]]), float(guess)

    before, guess_before = state()
    descent.apply(descent.ratings[turn : turn + 1])
    after, guess_after = state()
    return descent.model(), Update(user, item, rating, before, after, guess_before, guess_after)


def not_in_print(data: Dataset) -> list[str]:
    """The people in added rows, for whom the tutorial has no factors."""
    return list(data.users.labels[np.array(places_of(data.users)) >= len(_PRINTED_W)])


def filling(model: Model) -> Filling:
    data = model.train
    predictions = model.score_table(np.arange(len(data.users))).astype(float)
    blanks = predictions[np.isnan(as_matrix(data))]
    errors = RatingErrors(data.user, data.value, predictions[data.user, data.item])  # unclipped, as on the screen
    return Filling(predictions, errors.summary()["rmse"], blanks.mean() if len(blanks) else np.nan)


def three_fillings(data: Dataset) -> dict[str, Filling]:
    """Two factors each. They differ in what they take a blank to be: nothing, a zero, or the film's average."""
    algorithms = {
        "mf": tutorial_mf(data),
        "svd": configure("svd", data, "textbook", center="none"),
        "pca": configure("svd", data, "textbook", center="item"),
    }
    return {name: filling(trained(algorithm, data, SEED)) for name, algorithm in algorithms.items()}
