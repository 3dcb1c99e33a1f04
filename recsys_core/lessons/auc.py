"""The AUC of scores that are set by hand, from the same ranking and measure as every run's."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from recsys_core.algorithms import Popularity
from recsys_core.errors import DataError
from recsys_core.evaluation import list_quality
from recsys_core.lessons.editable import ALBUMS, TICK, Sheet, as_dataset, complete_rows, read_sheet
from recsys_core.models import Biases, BiasModel, Centring

# Scores for the lecture's four albums. The first three are its examples.
EXAMPLES = {"first": (2, 8, 3, 7), "second": (3, 7, 2, 8), "third": (5, 8, 2, 3), "level": (5, 5, 5, 5)}
_SCORES = (-1000.0, 1000.0)
_ROC_POINTS = 1001  # so close that a step looks upright


class Count(NamedTuple):
    clicked: list[tuple[str, float]]  # names and scores, highest first
    others: list[tuple[str, float]]
    outcomes: np.ndarray  # clicked × others: 1 won, 0 tied, −1 lost
    auc: float
    roc: tuple[np.ndarray, np.ndarray]

    def pairs(self, outcome: int) -> int:
        return int((self.outcomes == outcome).sum())


def score_table(example: str) -> pd.DataFrame:
    albums = [album for album in ALBUMS if album != "Pet Sounds"]
    clicked = pd.array([False, True] * 2, "boolean")  # may be missing, as the Delete key leaves a tick
    return pd.DataFrame({"Album": albums, "Clicked": clicked, "Score": list(map(str, EXAMPLES[example]))})


def read_scores(table: pd.DataFrame) -> tuple[Sheet, list[str]]:
    sheet = read_sheet(table, [TICK, _SCORES])
    sheet = complete_rows(sheet, ~np.isnan(sheet.values[:, 1]), "no score")
    return sheet, sheet.remarks


def count(sheet: Sheet) -> Count:
    clicked, scores = sheet.values[:, 0] == 1, sheet.values[:, 1].astype(np.float32)
    if clicked.all() or not clicked.any():
        raise DataError(
            "AUC compares clicked albums with unclicked ones, so it needs at least one of each, with a score."
        )
    # Only items that somebody has are ranked, so a second listener has them all.
    rows = np.array([sheet.values[:, 0], np.ones(len(scores))])
    data = as_dataset(rows, ["listener", "everybody else"], sheet.names, "clicks")
    model = BiasModel(algorithm=Popularity(), train=data, centring=Centring(Biases.flat(data, item=scores), np.inf))
    quality = list_quality(model, data.subset(data.user == 0))
    order = np.argsort(-scores, kind="stable")
    sides = order[clicked[order]], order[~clicked[order]]
    winners, losers = ([(sheet.names[n], float(scores[n])) for n in side] for side in sides)
    outcomes = np.sign(scores[sides[0], None] - scores[sides[1]])
    return Count(winners, losers, outcomes, quality.mean("auc"), quality.roc(_ROC_POINTS))
