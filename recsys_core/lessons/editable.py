"""The small tables that a visitor edits. Whatever is odd in one becomes a remark, and the rest is used."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from recsys_core.data import Dataset, IdMap, Kind, listed, load_sample
from recsys_core.errors import DataError

MOST_ROWS = 8
LONGEST_NAME = 20
Range = tuple[float, float]
STARS: Range = (0.0, 5.0)
TICK: Range = (1.0, 1.0)
_QUOTED = 30  # characters of what was left out
# In the order of the two texts, which students will hold these tables against.
PEOPLE = ["Joe", "Ann", "Mary", "Steve"]
FILMS = ["Titanic", "Pulp Fiction", "Iron Man", "Forrest Gump", "The Mummy"]
ALBUMS = ["Exile on Main St.", "Run the Jewels", "Pet Sounds", "Illmatic", "The Blueprint"]


class Sheet(NamedTuple):
    names: list[str]  # distinct
    values: np.ndarray  # NaN where a cell is blank or unusable; a tick is 1
    remarks: list[str]
    rows: Sequence[int] = ()  # where each name stands in the table


def tutorial_table() -> pd.DataFrame:
    """Cells are text, so that a typed word reaches us and can be answered."""
    ratings = _wide("tutorial").loc[PEOPLE, FILMS]
    return ratings.map(lambda value: "" if np.isnan(value) else f"{value:g}").reset_index(names="Name")


def album_table() -> pd.DataFrame:
    """Ticks may be missing, as the Delete key leaves them."""
    return _wide("albums")[ALBUMS].notna().astype("boolean").reset_index(names="Name")


def _wide(sample: str) -> pd.DataFrame:
    return load_sample(sample).to_frame().pivot(index="user", columns="item", values="value").rename_axis(columns=None)


def cell_text(cell: Any) -> str:
    """An unticked box is as blank as an empty cell."""
    if isinstance(cell, (bool, np.bool_)):
        return "1" if cell else ""
    return "" if pd.isna(cell) else " ".join(str(cell).split())


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _QUOTED else f"“{text[:_QUOTED]}…”"


def shortened(text: str, most: int, what: str) -> tuple[str, list[str]]:
    """Cut between words where there are several, so that no half of a word counts as one."""
    if len(text) <= most:
        return text, []
    kept = text[: most + 1].rpartition(" ")[0] or text[:most]
    return kept, [f"{what} is longer than {most} characters, so {quoted(text[len(kept) :].strip())} is left out."]


def first_rows(table: pd.DataFrame, most: int) -> tuple[list[list[str]], list[str]]:
    rows = [list(map(cell_text, row)) for row in table.to_numpy().tolist()]
    if len(rows) <= most:
        return rows, []
    beyond = [quoted(row[0]) if row[0] else f"row {number}" for number, row in enumerate(rows[most:], most + 1)]
    if len(beyond) > most:
        beyond[most:] = [f"{len(beyond) - most} more"]
    return rows[:most], [f"Only the first {most} rows are used, which leaves out {listed(beyond)}."]


def read_sheet(table: pd.DataFrame, ranges: Sequence[Range]) -> Sheet:
    """The first column holds names, and each of the others numbers within its range."""
    rows, remarks = first_rows(table, MOST_ROWS)
    names: list[str] = []
    values, places = [], []
    for number, (typed, *cells) in enumerate(rows, 1):
        if not typed and not any(cells):
            remarks.append(f"Row {number} is empty and is left out.")
            continue
        typed, cut = shortened(typed, LONGEST_NAME, f"The name in row {number}")
        remarks += cut
        name = typed or f"Row {number}"
        while name in names:
            name = f"{name} ({number})"
        if name != typed:
            remarks.append(f"Row {number} has {'the name of another' if typed else 'no name'}, so it is “{name}” here.")
        numbers = [_number(cell, *limits) for cell, limits in zip(cells, ranges, strict=True)]
        remarks += [
            f"{name}, {column}: {quoted(cell)} is not a number from {low:g} to {high:g}, so it counts as blank."
            for column, cell, value, (low, high) in zip(table.columns[1:], cells, numbers, ranges, strict=True)
            if cell and np.isnan(value)
        ]
        names.append(name)
        values.append(numbers)
        places.append(number - 1)
    return Sheet(names, np.array(values, float).reshape(-1, len(ranges)), remarks, places)


def _number(text: str, low: float, high: float) -> float:
    value = float(pd.to_numeric(text.replace(",", ".").replace("−", "-"), errors="coerce"))
    return value if low <= value <= high else np.nan


def complete_rows(sheet: Sheet, complete: np.ndarray, lack: str) -> Sheet:
    names, rows = np.array(sheet.names, object), np.array(sheet.rows, int)
    remarks = [] if complete.all() else [f"Left out, with {lack}: {listed(list(names[~complete]))}."]
    return Sheet(list(names[complete]), sheet.values[complete], sheet.remarks + remarks, rows[complete].tolist())


def refusal(message: str, remarks: list[str]) -> DataError:
    """The remarks come first, as they say why so little is left."""
    return DataError(" ".join([*remarks, message]))


def _by_place(places: Any, names: Any) -> IdMap:
    """A row or a column is known by its place in the table, which a new name or a cleared neighbour does not move."""
    return IdMap(np.array([str(place) for place in places], object), np.array(names, object))


def places_of(ids: IdMap) -> list[int]:
    """Where in its table each person or item of `read_ratings` or `read_clicks` stands."""
    return [int(place) for place in ids.ids]


def as_dataset(values: np.ndarray, users: Any, items: Any, kind: Kind) -> Dataset:
    """Positions are the table's own rows and columns. NaN is a blank."""
    user, item = np.nonzero(~np.isnan(values))
    user_ids, item_ids = (side if isinstance(side, IdMap) else IdMap(np.array(side, object)) for side in (users, items))
    return Dataset(user_ids, item_ids, user, item, values[user, item], kind, STARS if kind == "ratings" else None)


def as_matrix(data: Dataset) -> np.ndarray:
    matrix = np.full(data.shape, np.nan)
    matrix[data.user, data.item] = data.value
    return matrix


def read_ratings(table: pd.DataFrame) -> tuple[Dataset, list[str]]:
    sheet = read_sheet(table, [STARS] * len(table.columns[1:]))
    names, values, remarks, rows = complete_rows(sheet, ~np.isnan(sheet.values).all(1), "no ratings")
    if not names:
        raise refusal("The table has no ratings to learn from. Type a few, from 0 to 5, or press Reset.", remarks)
    films, rated = table.columns[1:], ~np.isnan(values).all(0)
    if not rated.all():
        remarks.append(f"Left out, as nobody rated them: {listed(list(films[~rated]))}.")
    if constant := [name for name, row in zip(names, values, strict=True) if np.nanmin(row) == np.nanmax(row)]:
        remarks.append(f"Ratings that never vary show no taste, only a level: {listed(constant)}.")
    return as_dataset(
        values[:, rated], _by_place(rows, names), _by_place(np.flatnonzero(rated), films[rated]), "ratings"
    ), remarks


def read_clicks(table: pd.DataFrame) -> tuple[Dataset, list[str]]:
    albums = table.columns[1:]
    names, values, remarks, rows = read_sheet(table, [TICK] * len(albums))
    if not names:
        raise DataError("The table is empty. Add a listener, or press Reset.")
    return as_dataset(values, _by_place(rows, names), _by_place(range(len(albums)), albums), "clicks"), remarks
