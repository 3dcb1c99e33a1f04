"""Text that is no table: a basket on each line, a user followed by their items, or blocks under a label."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import numpy as np
import pyarrow as pa

from recsys_core.data.reading.cells import compact
from recsys_core.data.reading.columns.headings import roles_of
from recsys_core.data.reading.decisions import YES_NO, Decisions, Option, listed
from recsys_core.data.reading.formats.dialect import Dialect
from recsys_core.data.reading.formats.header import Row, names_user_and_item
from recsys_core.data.reading.size import check_shape
from recsys_core.data.reading.table import Table, column_names
from recsys_core.data.reading.values.dates import DATE
from recsys_core.data.reading.values.grades import grade
from recsys_core.data.reading.values.scale import SCALE_TOP
from recsys_core.errors import DataError
from recsys_core.limits import Limits

_SHAPES = (
    Option("table", "A row of a table"),
    Option("baskets", "The items of one basket"),
    Option("user_lists", "A user, and then their items"),
    Option("blocks", "An item, with its ratings on the lines below"),
)
_FEWEST_LINES, _LINES_SEEN, _CELLS_SEEN, _BATCH = 4, 200, 5000, 2000
# Shares of the lines or cells at the top of the file.
_MOSTLY, _SOME, _FEW = 0.8, 0.3, 0.1
_NUMBER, _DATE = re.compile(r"[-+]?\d*[.,]?\d+"), re.compile(DATE, re.I)
_NUMBERED_LABEL, _FIELD = re.compile(r"\d+:"), re.compile(r"([\w/ ]{1,40}): ")
_MARKUP, _TITLE_LINES = re.compile(r"sep=.?|```\w*", re.I), 5
_LABELLED = re.compile(r"(.+?):(?: +(.*))?")


def decide_shape(rows: dict[int, Row], decisions: Decisions) -> str:
    least = decisions.given.get("skip_lines", _lines_of_title(rows))
    lines = [_trimmed(row[:_LINES_SEEN]) for above, row in rows.items() if above >= least and any(row[:_LINES_SEEN])]
    guess, question = "table", ""
    if lines and "shape" not in decisions.settled and not decisions.given.get("header"):
        _refuse_fields(lines)
        guess, question = _as_blocks(lines) or _as_lists(lines) or (guess, question)
    return decisions.decide("shape", guess, _SHAPES, question)


def _lines_of_title(rows: dict[int, Row]) -> int:
    """A note for a program, or a few lines set off by an empty one that share no cell with the rest."""
    top = list(rows.items())[:_TITLE_LINES]
    count = next((above for above, row in top if not (row and _MARKUP.fullmatch(row[0]))), 0)
    end = max((above for above, row in top if not any(row)), default=0)
    title = {cell for above, row in top if above < end for cell in row if cell}
    is_title = title and not any(title.intersection(row) for above, row in rows.items() if above > end)
    # The first of several blocks is set off too.
    return end if is_title and all(any(row) for above, row in list(rows.items())[:-1] if above > end) else count


def _trimmed(row: Row) -> Row:
    return row if row[-1] else row[: max((at + 1 for at, cell in enumerate(row) if cell), default=0)]


def _refuse_fields(lines: list[Row]) -> None:
    fields = Counter(match[1] for row in lines if (match := _FIELD.match(f"{row[0]} ")))
    if fields.total() > _MOSTLY * len(lines) and 1 < len(fields) <= fields.total() / 2:
        counts = sorted(fields.values())
        if counts[len(counts) // 2] >= counts[-1] - 1:
            raise DataError(
                f"The file is in blocks, with one field on each line ({listed(list(fields))}). "
                "Save it as a table with one row for each rating."
            )


def _as_blocks(lines: list[Row]) -> tuple[str, str] | None:
    if len(lines) > 1 and len(lines[0]) == 1 and _NUMBERED_LABEL.fullmatch(lines[0][0]) and len(lines[1]) > 1:
        return "blocks", ""
    labels, body = [row[0] for row in lines if len(row) == 1], [row for row in lines if len(row) > 1]
    starts = sum(len(one) == 1 and len(below) > 1 for one, below in pairwise(lines))
    if len(lines[0]) > 1 or starts < max(2, _MOSTLY * len(labels)) or any(map(names_user_and_item, body[:2])):
        return None
    # Unlike in baskets, the other lines have one length, a rating in them, and none of the labels.
    if len(set(map(len, body))) > 1 or not all(any(map(_is_rating, row[1:])) for row in body):
        return None
    if len(set(labels)) < len(labels) or len(body) < 2 * len(labels) - 1:
        return None
    return (
        "blocks",
        f"The file seems to be in blocks, each under a line such as {listed(labels[:1])}. What is such a line?",
    )


def _is_rating(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and abs(float(cell.replace(",", "."))) <= SCALE_TOP


def _as_lists(lines: list[Row]) -> tuple[str, str] | None:
    """In lists, the same item turns up in different places of a line, and seldom twice in one."""
    header = lines[0] if _is_list_header(lines[0]) else None
    lines = lines[bool(header) :]
    if len(lines) < _FEWEST_LINES or (not header and any(len(row) > 1 and _names_columns(row) for row in lines[:5])):
        return None
    labelled = all(_LABELLED.fullmatch(row[0]) for row in lines)
    lines = [_with_label_apart(row) for row in lines] if labelled else lines
    has_gaps = sum("" in row for row in lines) > _FEW * len(lines)
    if _is_sheet(lines, has_gaps):
        return None
    lines = [list(filter(None, row)) for row in lines]
    later = [cell for row in lines for cell in row[1:]]
    if sum(len(set(row[1:])) < len(row) - 1 for row in lines) > _SOME * len(lines) or not _are_items(later):
        return None
    lengths = Counter(map(len, lines))
    numeric = all(map(_NUMBER.fullmatch, later))
    ragged = len(lengths) > 1 and lengths.most_common(1)[0][1] < _MOSTLY * len(lines)
    if not ragged and (numeric or lengths.most_common(1)[0][0] < 2):
        return None
    two_lengths = numeric and len(lengths) == 2  # as in a table whose last column has gaps
    if two_lengths and all(_is_rating(row[-1]) for row in lines if len(row) == max(lengths)):
        return None
    places = Counter(cell for cell, _ in {(cell, at) for row in lines for at, cell in enumerate(row)})
    wandering = sum(places[cell] > 1 for cell in later) / len(later)
    needed = _MOSTLY if not ragged else _FEW if len(lengths) > _FEWEST_LINES else _SOME
    if wandering < needed:
        return None
    firsts, items = [row[0] for row in lines], set(later)
    as_items = sum(first in items for first in firsts) / len(firsts)
    counting = all(map(str.isdecimal, firsts)) and firsts == sorted(set(firsts), key=lambda one: (len(one), one))
    if labelled or (header and roles_of(header[0]).keys() & {"user", "order", "row"}):
        return "user_lists", ""
    question = f"Each line seems to be a list, such as {listed(lines[0], 4)}. What does it hold?"
    if counting or as_items < _FEW:
        return "user_lists", question
    return "baskets", "" if as_items > _SOME and (ragged or header) and not (two_lengths or has_gaps) else question


def _is_sheet(lines: list[Row], has_gaps: bool) -> bool:
    """Numbers with gaps or under a row of words, or gaps under a row that shares nothing with the rest."""
    top, below = lines[0][1:], [cell for row in lines[1:] for cell in row[1:] if cell]
    if sum(bool(_NUMBER.fullmatch(cell)) for cell in below) > len(below) / 2:
        return has_gaps or (bool(top) and not any(map(_NUMBER.fullmatch, top)))
    return has_gaps and set(top).isdisjoint(below)


def _are_items(cells: list[str]) -> bool:
    """Rather than the ratings, prices and dates of a table."""
    distinct = list(filter(None, dict.fromkeys(cells[:_CELLS_SEEN])))
    if len(distinct) <= SCALE_TOP // 2 + 1 and all(map(_is_rating, distinct)):
        return False
    other = sum(bool(_DATE.fullmatch(cell) or re.fullmatch(r"-?\d+[.,]\d+", cell)) for cell in distinct)
    graded = len(distinct) <= SCALE_TOP and np.isfinite([grade(cell) for cell in distinct]).mean() > 1 / 2
    return other < _FEW * len(distinct) and not graded


def _names_columns(row: Row) -> bool:
    return (
        sum(
            bool(roles_of(cell).keys() & {"user", "item", "rating", "order"})
            for cell in row[:20]
            if not cell[-1:].isdigit()
        )
        > 1
    )


def _is_list_header(row: Row) -> bool:
    """Such as "Items", "user, items" or "Customer, Item 1, Item 2"."""
    first, rest = (row[0], row[1:]) if roles_of(row[0]).keys() & {"user", "order", "row"} else ("", row)
    stems = {cell.rstrip("0123456789 _(#)") for cell in rest[:50]}
    numbered = len(rest) > 1 and all(
        str(place) in cell for place, cell in enumerate(rest[1:50], 1 + ("0" not in rest[0]))
    )
    if numbered and len(stems) == 1:
        return "item" in roles_of(stems.pop()) or (not first and rest[0] == "0")
    return len(rest) == 1 and "item" in roles_of(rest[0]) and not rest[0][-1].isdigit()


def _with_label_apart(row: Row) -> Row:
    match = _LABELLED.fullmatch(row[0])
    return [match[1], *filter(None, [match[2]]), *row[1:]] if match else row


def from_shape(
    text: bytes, head: dict[int, Row], shape: str, dialect: Dialect, decisions: Decisions, limits: Limits
) -> Table:
    """A long table with a row for each item of a list, or each line of a block."""
    least = decisions.decide("skip_lines", _lines_of_title(head))
    rows = (
        (above + 1, _trimmed(row))
        for above, row in dialect.rows(text)
        if above >= least and any(row) and row[0] != "```"
    )
    top = list(islice(rows, _LINES_SEEN))
    if not top:
        raise DataError("The file has no rows of data.")
    if shape == "blocks":
        width = max(len(row) for _, row in top)
        headings, entries = ["", "item (the line above)", *[""] * (width - 1)], _in_blocks(chain(top, rows), width)
    else:
        header = top[0][1] if decisions.decide("header", _is_list_header(top[0][1]), YES_NO) else []
        top = top[bool(header) :]
        labelled = all(_LABELLED.fullmatch(row[0]) for _, row in top)
        owner = "basket" if shape == "baskets" else header[0] if header and roles_of(header[0]) else "user"
        headings, entries = [owner, "item"], _in_lists(chain(top, rows), shape == "baskets", labelled)
    chunks, lines, count = [], array("i"), 0
    while batch := list(islice(entries, _BATCH)):
        for line, cells_of_line in batch:
            lines.extend([line] * (len(cells_of_line) // len(headings)))
        check_shape(count := len(lines), len(headings), limits, "entries")
        flat = list(chain.from_iterable(cells_of_line for _, cells_of_line in batch))
        chunks.append([pa.array(flat[at :: len(headings)], pa.string()) for at in range(len(headings))])
    if not count:
        raise DataError("The file has no rows of data.")
    cells = pa.table(
        [compact(pa.chunked_array(column)) for column in zip(*chunks, strict=True)], column_names(headings)
    )
    unit = "rows" if shape == "blocks" else "entries"
    return Table(cells, tuple(headings), np.array(lines, np.int32), limits, decisions, unit=unit)


def _in_lists(rows: Iterable[tuple[int, Row]], are_baskets: bool, labelled: bool) -> Iterator[tuple[int, Row]]:
    """For each line, the cells of all its rows, one after the other."""
    for number, (line, row) in enumerate(rows, 1):
        owner, *items = [str(number), *row] if are_baskets else _with_label_apart(row) if labelled else row
        items = list(filter(None, items)) or [""]
        cells = [owner] * (2 * len(items))
        cells[1::2] = items
        yield line, cells


def _in_blocks(rows: Iterable[tuple[int, Row]], width: int) -> Iterator[tuple[int, Row]]:
    label = ""
    for line, row in rows:
        if len(row) == 1:
            label = row[0].removesuffix(":")
        elif len(row) > width:
            raise DataError(f"Line {line:,} has more cells than the other lines of the file's blocks.")
        else:
            yield line, [row[0], label, *row[1:], *[""] * (width - len(row))]
