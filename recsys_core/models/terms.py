"""The parts that a score adds up from."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from recsys_core.models.biases import Biases

Role = Literal["mean", "user bias", "item bias", "factor", "neighbour", "own past", "trend", "fallback"]


class Term(NamedTuple):
    term: str
    contribution: float
    role: Role
    position: int = -1  # of the neighbour or the factor
    weight: float = np.nan  # the neighbour's similarity, or the user's value on the factor
    value: float = np.nan  # the neighbour's rating less its centre, or the item's value on the factor
    overlap: float = np.nan  # how many ratings or clicks the similarity rests on


def as_frame(terms: list[Term]) -> pd.DataFrame:
    return pd.DataFrame(terms, columns=list(Term._fields)).drop(columns="position")


def mean_term(mean: float) -> Term:
    return Term("Average rating", float(mean), "mean")


def bias_terms(biases: Biases, user: int, item: int, ratings: bool) -> list[Term]:
    """Only the parts that the model has."""
    standing = "reputation" if ratings else "popularity"
    parts = [
        (biases.mean != 0, mean_term(biases.mean)),
        (biases.user.any(), Term("This user's generosity", float(biases.user[user]), "user bias")),
        (biases.item.any(), Term(f"This item's {standing}", float(biases.item[item]), "item bias")),
    ]
    return [term for present, term in parts if present]


def fallback_term(score: float, ratings: bool, reason: str) -> Term:
    stand_in = "the baseline estimate" if ratings else "popularity"
    return Term(f"Fallback to {stand_in}: {reason}", score, "fallback")
