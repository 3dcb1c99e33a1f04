"""Where the table starts among the first rows of a file, and whether it starts with column names."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import zip_longest
from operator import or_
from statistics import median

from recsys_core.data.reading.cells import NO_VALUE
from recsys_core.data.reading.columns.headings import roles_of
from recsys_core.data.reading.decisions import YES_NO, Decisions, listed
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.values.dates import DATE
from recsys_core.errors import DataError

Row = list[str]

_FIGURE = re.compile(rf"[-+−]?[.,]?\d[\d.,\s]*(e[-+]?\d+)?|{DATE}", re.I)
_TITLE_ROWS, _COLUMNS_SEEN = 30, 60
_FULL_ROW, _MOSTLY = 0.7, 0.6  # shares of the fullest row, and of a column's cells
_ROWS_TO_JUDGE, _MOST_HEADER_ROWS, _FEWEST_QUESTIONS = 10, 3, 3
_NO_HEADING = re.compile(r"\{.*\}|(open-ended )?response", re.I | re.S)  # a survey tool's note on the column


def find_header(rows: dict[int, Row], decisions: Decisions) -> tuple[Row, int]:
    """The headings, if there are any, and the number of lines above the first row of data."""
    least = decisions.given.get("skip_lines", 0)
    filled = {above: row for above, row in rows.items() if above >= least and any(row)}
    if not filled and least:
        decisions.decide("skip_lines", least)
        raise Refusal("The file has no rows of data.", "skip_lines")
    if not filled:
        raise DataError("The file is empty, or is not a table.")
    table, places = [row[:_COLUMNS_SEEN] for row in filled.values()], list(filled)
    start = 0 if "skip_lines" in decisions.given else _first_row(table)
    if start and _fills_gaps(table[start - 1], table[start]):
        start -= 1
    decisions.decide("skip_lines", places[start])
    first, body = table[start], table[start + 1 :]
    named = _is_header(first, body) or (len(body) > 1 and _fills_gaps(first, body[0]) and _is_header(body[0], body[1:]))
    question = ""
    if not named and _stands_apart(first, body):
        named, question = True, f"Is the first row ({listed(first)}) a row of column names?"
    if not decisions.decide("header", named, YES_NO, question):
        return [], places[start]
    header = places[start : start + decisions.decide("header_rows", _header_rows(first, body))]
    return _merged([filled[above] for above in header]), header[-1] + 1


def _fills_gaps(upper: Row, lower: Row) -> bool:
    """A survey's first row names its own columns and its questions, and the second the items of each question."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    only_upper, only_lower = sum(bool(a) and not b for a, b in pairs), sum(bool(b) and not a for a, b in pairs)
    in_words = not any(map(_FIGURE.fullmatch, upper + lower)) and len(set(filter(None, lower))) > only_lower
    return bool(upper[0]) and not lower[0] and only_upper > 0 and only_lower > 1 and bool(_roles(upper)) and in_words


def _header_rows(first: Row, body: list[Row]) -> int:
    count = 1
    while count < _MOST_HEADER_ROWS and len(body) > count and _is_subheader(first, body[count - 1], body[count:]):
        count += 1
    return count


def _is_subheader(first: Row, row: Row, body: list[Row]) -> bool:
    """Words that never come again, all different, stand over the numbers, dates or few answers below."""
    if _count(row) < _FEWEST_QUESTIONS or any(map(_FIGURE.fullmatch, row)):
        return False
    columns = [(cell, below) for cell, below in _columns(row, body) if cell]
    over_answers = [
        cell for cell, below in columns if _mostly(below, _FIGURE.fullmatch) or len(set(below)) < len(below) / 2
    ]
    fresh = all(cell not in below for cell, below in columns)
    is_whole = _count(row) >= _FULL_ROW * _count(first) and _names_figures(row, body[1:])
    return fresh and len(set(over_answers)) >= _FEWEST_QUESTIONS and (is_whole or _fills_gaps(first, row))


def _merged(rows: list[Row]) -> Row:
    """One heading for each column. Of "Rate these - Mug" under "Q1_1", the item is Mug."""
    if len(rows) == 1:
        return rows[0]
    headings, lowered = [], []
    for at, cells in enumerate(zip_longest(*rows, fillvalue="")):
        lower = next((cell for cell in cells[:0:-1] if cell and not _NO_HEADING.fullmatch(cell)), "")
        starts_group = at + 1 < len(rows[0]) and not rows[0][at + 1]
        keeps_upper = not lower or (at < _COLUMNS_SEEN and bool(roles_of(cells[0])) and not starts_group)
        headings.append(cells[0] if keeps_upper else lower)
        lowered += [] if keeps_upper else [at]
    questions = Counter(headings[at].partition(" - ")[0] for at in lowered if " - " in headings[at])
    if len(shared := [question for question, items in questions.items() if items > 1]) == 1:
        return [heading.removeprefix(f"{shared[0]} - ") for heading in headings]
    return headings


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
    repeating = [len(set(below)) < len(below) / 2 for _, below in columns]
    unlike = [" " not in cell and _mostly(below, lambda one: " " in one or _has_digit(one)) for cell, below in columns]
    fresh = all(cell not in below for cell, below in columns)
    return fresh and (any(repeating) or len(unlike) > 1) and all(map(or_, repeating, unlike))
