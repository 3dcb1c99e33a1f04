"""The small tables that a visitor edits. Whatever is odd in one becomes a remark, and the rest is used."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from recsys_core.data import Dataset, IdMap, Kind, listed, load_sample
from recsys_core.errors import DataError

MOST_ROWS = 8
LONGEST_NAME = 20
STARS = (0.0, 5.0)
# In the order of the two texts, which students will hold these tables against.
PEOPLE = ["Joe", "Ann", "Mary", "Steve"]
FILMS = ["Titanic", "Pulp Fiction", "Iron Man", "Forrest Gump", "The Mummy"]
ALBUMS = ["Exile on Main St.", "Run the Jewels", "Pet Sounds", "Illmatic", "The Blueprint"]


class Sheet(NamedTuple):
    names: list[str]  # distinct
    values: np.ndarray  # NaN where a cell is blank or unusable; a tick is 1
    remarks: list[str]


def tutorial_table() -> pd.DataFrame:
    """Cells are text, so that a typed word reaches us and can be answered."""
    ratings = _wide("tutorial").loc[PEOPLE, FILMS]
    return ratings.map(lambda value: "" if np.isnan(value) else f"{value:g}").reset_index(names="Name")


def album_table() -> pd.DataFrame:
    return _wide("albums")[ALBUMS].notna().reset_index(names="Name")


def _wide(sample: str) -> pd.DataFrame:
    return load_sample(sample).to_frame().pivot(index="user", columns="item", values="value").rename_axis(columns=None)


def cell_text(cell: Any, most: int) -> str:
    """An unticked box is as blank as an empty cell."""
    if isinstance(cell, (bool, np.bool_)):
        return "1" if cell else ""
    return " ".join(cell[:most].split()) if isinstance(cell, str) else "" if pd.isna(cell) else str(cell)


def first_rows(table: pd.DataFrame, most: int) -> tuple[list[list[Any]], list[str]]:
    return table.head(most).to_numpy().tolist(), [f"Only the first {most} rows are used."] if len(table) > most else []


def read_sheet(table: pd.DataFrame, low: float, high: float) -> Sheet:
    """The first column holds names, and the others numbers from `low` to `high`."""
    rows, remarks = first_rows(table, MOST_ROWS)
    names: list[str] = []
    values, unusable = [], []
    for number, row in enumerate(rows, 1):
        typed, *cells = (cell_text(cell, LONGEST_NAME) for cell in row)
        if not typed and not any(cells):
            remarks.append(f"Row {number} is empty and is left out.")
            continue
        name = typed or f"Row {number}"
        while name in names:
            name = f"{name} ({number})"
        if name != typed:
            remarks.append(f"Row {number} has {'the name of another' if typed else 'no name'}, so it is “{name}” here.")
        numbers = [_number(cell, low, high) for cell in cells]
        unusable += [f"“{cell}”" for cell, value in zip(cells, numbers, strict=True) if cell and np.isnan(value)]
        names.append(name)
        values.append(numbers)
    if unusable:
        remarks.append(f"Cells take numbers from {low:g} to {high:g}, so these count as blank: {listed(unusable)}.")
    return Sheet(names, np.array(values, float).reshape(-1, table.shape[1] - 1), remarks)


def _number(text: str, low: float, high: float) -> float:
    value = float(pd.to_numeric(text.replace(",", ".").replace("−", "-"), errors="coerce"))
    return value if low <= value <= high else np.nan


def complete_rows(sheet: Sheet, complete: np.ndarray, lack: str) -> Sheet:
    names = np.array(sheet.names, object)
    remarks = [] if complete.all() else [f"Left out, with {lack}: {listed(list(names[~complete]))}."]
    return Sheet(list(names[complete]), sheet.values[complete], sheet.remarks + remarks)


def as_dataset(values: np.ndarray, users: Any, items: Any, kind: Kind) -> Dataset:
    """Positions are the table's own rows and columns. NaN is a blank."""
    user, item = np.nonzero(~np.isnan(values))
    ids = IdMap(np.array(users, object)), IdMap(np.array(items, object))
    return Dataset(*ids, user, item, values[user, item], kind, STARS if kind == "ratings" else None)


def as_matrix(data: Dataset) -> np.ndarray:
    matrix = np.full(data.shape, np.nan)
    matrix[data.user, data.item] = data.value
    return matrix


def read_ratings(table: pd.DataFrame) -> tuple[Dataset, list[str]]:
    sheet = read_sheet(table, *STARS)
    names, values, remarks = complete_rows(sheet, ~np.isnan(sheet.values).all(1), "no ratings")
    if not names:
        raise DataError("The table has no ratings to learn from. Type a few, from 0 to 5, or press Reset.")
    films, rated = table.columns[1:], ~np.isnan(values).all(0)
    if not rated.all():
        remarks.append(f"Left out, as nobody rated them: {listed(list(films[~rated]))}.")
    if constant := [name for name, row in zip(names, values, strict=True) if np.nanmin(row) == np.nanmax(row)]:
        remarks.append(f"Ratings that never vary show no taste, only a level: {listed(constant)}.")
    return as_dataset(values[:, rated], names, films[rated], "ratings"), remarks


def read_clicks(table: pd.DataFrame) -> tuple[Dataset, list[str]]:
    names, values, remarks = read_sheet(table, 1, 1)
    if not names:
        raise DataError("The table is empty. Add a listener, or press Reset.")
    return as_dataset(values, names, table.columns[1:], "clicks"), remarks
