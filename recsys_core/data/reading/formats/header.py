"""Where the table starts among the first rows of a file, and whether it starts with column names."""

import re
from collections.abc import Callable
from statistics import median

from recsys_core.data.reading.cells import NO_VALUE
from recsys_core.data.reading.columns.headings import roles_of
from recsys_core.data.reading.decisions import YES_NO, Decisions, listed
from recsys_core.data.reading.values.dates import DATE
from recsys_core.errors import DataError

Row = list[str]

_FIGURE = re.compile(rf"[-+−]?[.,]?\d[\d.,\s]*(e[-+]?\d+)?|{DATE}", re.I)
_TITLE_ROWS, _COLUMNS_SEEN = 30, 60
_FULL_ROW, _MOSTLY = 0.7, 0.6  # shares of the fullest row, and of a column's cells
_ROWS_TO_JUDGE = 10


def find_header(rows: dict[int, Row], decisions: Decisions) -> tuple[int, bool]:
    """The number of lines above the table, and whether its first row is a header."""
    least = decisions.given.get("skip_lines", 0)
    filled = {above: row for above, row in rows.items() if above >= least and any(row)}
    if not filled:
        raise DataError("The file has no rows of data." if least else "The file is empty, or is not a table.")
    table = [row[:_COLUMNS_SEEN] for row in filled.values()]
    start = 0 if "skip_lines" in decisions.given else _first_row(table)
    above = list(filled)[start]
    decisions.decide("skip_lines", above)
    first, body = table[start], table[start + 1 :]
    named = _is_header(first, body)
    question = ""
    if not named and _stands_apart(first, body):
        named, question = True, f"Is the first row ({listed(first)}) a row of column names?"
    return above, decisions.decide("header", named, YES_NO, question)


def names_user_and_item(row: Row) -> bool:
    return {"user", "item"} <= _roles(row)


def _roles(row: Row) -> set[str]:
    return {role for cell in row[:_COLUMNS_SEEN] for role in roles_of(cell)}


def _count(row: Row) -> int:
    return sum(map(bool, row))


def _first_row(table: list[Row]) -> int:
    top = range(min(len(table), _TITLE_ROWS))
    usual = median(map(_count, table[len(table) // 2 :]))
    # A sheet's corner may be empty, so a header can have one cell fewer than the fullest row.
    fullest = max(map(_count, table))
    full = max(2, min(fullest - 1, _FULL_ROW * fullest))
    for position in top:
        row = table[position]
        if names_user_and_item(row) and _count(row) > usual / 2 and not any(map(_FIGURE.fullmatch, row)):
            return position
    for position in top:
        row, below = table[position], table[position + 1 :]
        if _count(row) >= full and not row[0].startswith("%") and _is_header(row, below):
            # Group names or export details may lie just above the real header.
            if below and _count(below[0]) > _count(row) and _names_figures(below[0], below[1:]):
                continue
            return position
        if _count(row) >= max(full, usual) and not _is_remark(row):
            break
    is_title = [_count(row) < 2 or _is_remark(row) for row in table[:_TITLE_ROWS]]
    return is_title.index(False) if False in is_title else 0


def _is_remark(row: Row) -> bool:
    return row[0].startswith(("# ", "%")) or row[0].endswith(":")


def _columns(row: Row, body: list[Row]) -> list[tuple[str, Row]]:
    """Each cell of the row, with the filled cells below it."""
    return [
        (cell, [other[at] for other in body if at < len(other) and other[at].lower() not in NO_VALUE])
        for at, cell in enumerate(row)
    ]


def _mostly(cells: Row, test: Callable[[str], object]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > _MOSTLY * len(cells)


def _names_figures(row: Row, body: list[Row]) -> bool:
    """Words stand over the columns of numbers and dates."""
    over = [cell for cell, below in _columns(row, body[:50]) if _mostly(below, _FIGURE.fullmatch)]
    words = [cell for cell in over if cell.lower() not in NO_VALUE and not _FIGURE.fullmatch(cell)]
    return len(words) > sum(map(bool, over)) / 2


def _is_header(row: Row, body: list[Row]) -> bool:
    columns = [(cell, below) for cell, below in _columns(row, body) if cell or below]
    if not columns or not body:
        return bool(_roles(row))
    if _names_figures(row, body):
        return True
    (corner, labels), cells = columns[0], [cell for cell, _ in columns[1:]]
    if not any(map(_FIGURE.fullmatch, row)):
        known = any(roles_of(cell) and cell not in below for cell, below in columns)
        coded = [cell for cell, below in columns if below and all(map(_has_digit, below))]
        if known or (len(coded) == len(columns) and not any(map(_has_digit, coded))):
            return True
    # Item ids, which may be numbers, stand over a wide sheet: all different, beside a blank or named corner.
    distinct = len(cells) > 1 and all(cells) and len(set(cells)) == len(cells)
    wordy = not _FIGURE.fullmatch(corner) and corner not in labels and _mostly(labels, _FIGURE.fullmatch)
    if len(set(labels)) == len(labels) and (not corner or roles_of(corner) or (wordy and len(cells) > 3)):
        return distinct
    counting = all(map(str.isdecimal, cells)) and cells == sorted(cells, key=lambda cell: (len(cell), cell))
    return distinct and counting and len(cells) > 6


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _stands_apart(row: Row, body: list[Row]) -> bool:
    """In a table of words alone, cells that never come again while nearly all the others do."""
    columns = [(cell, below) for cell, below in _columns(row, body) if below]
    if len(row) > 2 and row == [str(at) for at in range(len(row))]:  # pandas' names for unnamed columns
        return all(other[0] != "0" for other in body)
    if len(body) < _ROWS_TO_JUDGE or any(map(_has_digit, row)):
        return False
    return all(cell not in below and len(set(below)) < len(below) / 2 for cell, below in columns)
