"""Files that list (user, item) pairs of data that is known already, row by row as they stand."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from recsys_core.data import Dataset
from recsys_core.data.reading import Decisions, Source, Table, interpret, parse, read_ids, read_numbers
from recsys_core.errors import DataError
from recsys_core.limits import Limits
from recsys_core.models import Model

_MOST_COLUMNS = 12
_PREDICTED = re.compile(r"pred|^est|score|hat$|guess|^value$", re.IGNORECASE)
_READER_AGREES = 0.25  # the worth of each column that the headings or the layout point to, in shares of matching rows


@dataclass(frozen=True, eq=False)
class PairFile:
    table: Table
    columns: tuple[str, str]
    user_ids: np.ndarray
    item_ids: np.ndarray
    user: np.ndarray  # positions in the known data; -1 for an unknown id
    item: np.ndarray

    def values(self) -> np.ndarray:
        """From the one other column of numbers, or the one whose heading says that it is predicted."""
        separator = self.table.decisions.guesses.get("separator")
        others = [name for name in self.table.columns[:_MOST_COLUMNS] if name not in self.columns]
        read = {
            name: read_numbers(self.table.cells[name], Decisions(), separator.value if separator else "")[0]
            for name in others
        }
        numeric = [name for name, numbers in read.items() if np.isfinite(numbers).mean() > 0.5]
        named = [name for name in numeric if _PREDICTED.search(name)] or numeric
        if len(named) != 1:
            found = (
                "several columns that could hold them" if named else "no column of numbers beside the user and the item"
            )
            raise DataError(f"Predictions need three columns: user, item and value. This table has {found}.")
        if (unreadable := ~np.isfinite(read[named[0]])).any():
            raise DataError(f"Line {self.table.lines[unreadable][0]:,} has no number in “{named[0]}”.")
        return read[named[0]]


def read_pairs(source: Source, known: Dataset, limits: Limits | None = None) -> PairFile:
    """The two columns are those whose ids the data knows best."""
    table = parse(source, limits=limits)
    guesses = interpret(table).guesses
    ids = {name: read_ids(table.cells[name], table.verbatim) for name in table.columns[:_MOST_COLUMNS]}
    texts = {name: one.texts.to_numpy(zero_copy_only=False) for name, one in ids.items()}
    users, items = (
        {name: side.positions(texts[name])[ids[name].codes] for name in ids} for side in (known.users, known.items)
    )

    def known_share(columns: tuple[str, ...]) -> float:
        return float(((users[columns[0]] >= 0) & (items[columns[1]] >= 0)).mean())

    def fit(columns: tuple[str, ...]) -> float:
        agreeing = sum(
            side in guesses and guesses[side].value == name
            for side, name in zip(("user", "item"), columns, strict=True)
        )
        return known_share(columns) + _READER_AGREES * agreeing

    matching = [columns for columns in permutations(ids, 2) if len(table) and known_share(columns)]
    if not matching:
        raise DataError("No two of its columns hold users and items of this data.")
    user, item = max(matching, key=fit)
    user_ids, item_ids = (texts[name][ids[name].codes] for name in (user, item))
    return PairFile(table, (user, item), user_ids, item_ids, users[user], items[item])


def predictions_for(model: Model, pairs: PairFile) -> pd.DataFrame:
    """In the file's order, with its repeats, as a list to hand in must be."""
    return prediction_table(model, pairs.user, pairs.item).assign(user=pairs.user_ids, item=pairs.item_ids)


def prediction_table(model: Model, user: np.ndarray, item: np.ndarray) -> pd.DataFrame:
    column = "predicted" if model.predicts_ratings else "score"
    values, fallback = model.clipped(model.score_pairs(user, item)).round(5), ~model.covers(user, item)
    ids = {"user": model.users.ids[user], "item": model.items.ids[item]}
    return pd.DataFrame(ids | {column: values, "fallback": np.where(fallback, "yes", "")})
