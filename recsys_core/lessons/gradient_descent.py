"""One person's two tastes learnt with the films held still: a loss with two parameters, which can be drawn."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from recsys_core.algorithms import Mf, configure
from recsys_core.lessons.editable import FILMS, STARS, as_dataset, complete_rows, read_sheet, refusal

START = np.array([-1.0, -1.0])
MOST_EPOCHS = 100
_TRAITS = (-5.0, 5.0)
_FARTHEST = 1e6
Ending = Literal["epochs", "tolerance", "diverged"]


class Problem(NamedTuple):
    films: np.ndarray  # films × 2
    ratings: np.ndarray

    def loss(self, points: np.ndarray) -> np.ndarray:
        """The mean squared error at each point of an array whose last axis is the two tastes."""
        return np.square(self.ratings - points @ self.films.T).mean(-1)

    @property
    def best(self) -> np.ndarray:
        """The lowest point of the surface; where a whole valley is level, the one nearest to the start."""
        return START + np.linalg.lstsq(self.films, self.ratings - self.films @ START)[0]


class Path(NamedTuple):
    points: np.ndarray  # the start, then one for each update
    losses: np.ndarray  # at the start and after each epoch
    ending: Ending

    @property
    def epochs(self) -> int:
        return len(self.losses) - 1


def film_table() -> pd.DataFrame:
    columns = {"Action": "0.3 1.3 1.6 0.7 1.4", "Romance": "1.6 0.2 0.5 1.4 0.9", "Rating": "5 1 3 5 2"}
    return pd.DataFrame({"Film": FILMS} | {name: cells.split() for name, cells in columns.items()})


def read_problem(table: pd.DataFrame) -> tuple[Problem, list[str]]:
    sheet = read_sheet(table, [_TRAITS, _TRAITS, STARS])
    _, values, remarks, _ = complete_rows(sheet, ~np.isnan(sheet.values).any(1), "a number missing")
    if not values[:, :2].any():
        raise refusal(
            "There is no slope to follow. Give a film some action or romance and a rating, or press Reset.", remarks
        )
    return Problem(values[:, :2], values[:, 2]), remarks


class Pulls:
    """Where each rating alone would move a point. The kernel sees one copy of the person for each film."""

    def __init__(self, problem: Problem, rate: float) -> None:
        self._films, names = problem.films, [str(n) for n in range(len(problem.ratings))]
        data = as_dataset(np.where(np.eye(len(names)), problem.ratings, np.nan), names, names, "ratings")
        algorithm = configure("mf", data, "textbook", learning_rate=rate, regularization=0)
        assert isinstance(algorithm, Mf)
        self._descent = algorithm.start(data, 0)
        self._w, self._h = (vectors[:, :2] for vectors in self._descent.parameters[:2])

    def __call__(self, point: np.ndarray) -> np.ndarray:
        self._w[:], self._h[:] = point, self._films
        self._descent.apply(self._descent.ratings)
        return self._w.astype(float)


def descend(problem: Problem, rate: float, stochastic: bool, epochs: int, tolerance: float = 0) -> Path:
    """A full step goes to the mean of the pulls; a stochastic epoch follows them one by one, in a random order."""
    pulls, rng = Pulls(problem, rate), np.random.default_rng(0)
    points, ends, settled = [START], [START], False
    while len(ends) <= epochs and not settled and np.abs(points[-1]).max() < _FARTHEST:
        if stochastic:
            for film in rng.permutation(len(problem.ratings)):
                points.append(pulls(points[-1])[film])
        else:
            points.append(pulls(points[-1]).mean(0))
        settled = bool(np.linalg.norm(points[-1] - ends[-1]) < tolerance)
        ends.append(points[-1])
    losses = problem.loss(np.array(ends))
    diverged = not losses[-1] <= 2 * losses[0] + 1e-6
    return Path(np.array(points), losses, "diverged" if diverged else "tolerance" if settled else "epochs")
