"""One rating predicted from neighbours, in the tutorial's form."""

from typing import NamedTuple

import numpy as np

from recsys_core.algorithms import configure, trained
from recsys_core.data import Dataset
from recsys_core.models import NeighbourModel, Term


class Vote(NamedTuple):
    names: list[str]  # of the people or of the films
    row: int  # whose neighbours are asked
    similarities: np.ndarray  # NaN on the diagonal
    average: float  # of the row's own ratings
    neighbours: list[Term]  # none if no similarity is defined
    prediction: float


def vote(algorithm: str, data: Dataset, user: int, item: int, k: int) -> Vote:
    model = trained(configure(algorithm, data, "textbook", neighbors=k), data, 0)
    assert isinstance(model, NeighbourModel)
    ids, row = (data.users, user) if model.by_users else (data.items, item)
    similarities = model.similarity.table(np.arange(len(ids))).toarray().astype(float)
    np.fill_diagonal(similarities, np.nan)
    terms = model.terms(user, item)
    average = sum(term.contribution for term in terms if term.role != "neighbour")
    neighbours = [term for term in terms if term.role == "neighbour"]
    return Vote(list(ids.labels), row, similarities, average, neighbours, sum(term.contribution for term in terms))
