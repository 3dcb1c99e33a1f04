"""Separated text as a table in which every cell is still text and every row knows its line."""

import re
from array import array
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from recsys_core.data.reading.cells import Column, compact, is_blank, release_memory, tidy
from recsys_core.data.reading.decisions import YES_NO, Decisions, Option
from recsys_core.data.reading.formats.broad import BROAD, read_broad
from recsys_core.data.reading.formats.dialect import HEAD_LINES, Dialect, head_lines
from recsys_core.data.reading.formats.header import find_header
from recsys_core.data.reading.formats.shapes import decide_shape, from_shape
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.size import MOST_COLUMNS, SPARE_LINES, check_cells, check_shape
from recsys_core.data.reading.table import Table, column_names
from recsys_core.errors import DataError
from recsys_core.limits import Limits

_RULE = re.compile(r":?[-=]{3,}:?|")  # the line under a header in Markdown or a database's printout
_USUAL_WIDTH = 0.8  # the share of rows that settles the width of a table with no header
_ROW_LIKE = 0.7  # the share of a cell's lines that look like rows, if its quote was a stray one
_BLOCK, _LARGEST_BLOCK, _MOST_LINES_A_ROW, _MOST_STRAY_CELLS = 2**20, 2**25, 20, 5000
_MANY_ROWS = 500_000
_MISFIT_WEIGHT = 3  # a row of an unusual length is copied this often on its way into the table


class _LongRow(Refusal):
    """A row does not fit in the block that is parsed at a time."""


def from_text(text: bytes, dialect: Dialect, decisions: Decisions, limits: Limits) -> Table:
    line_count = _count_lines(text)
    row_count = _count_rows(text, line_count, dialect, limits)
    check_shape(row_count - SPARE_LINES, 1, limits)
    text = dialect.regularize(text)
    head = head_lines(text, HEAD_LINES + decisions.given.get("skip_lines", 0))
    check_shape(1, _count_columns(head, dialect), limits)
    rows = dialect.split(b"".join(head))
    check_shape(1, max(map(len, rows.values()), default=0), limits)
    if (shape := decide_shape(rows, decisions)) != "table":
        return from_shape(text, rows, shape, dialect, decisions, limits)
    header, start = find_header(rows, decisions)
    body = {at: row for at, row in rows.items() if at >= start and not all(map(_RULE.fullmatch, row))}
    if not body:
        raise DataError("The file has column names but no rows of data.")
    widths = Counter(map(len, body.values()))
    usual = widths.most_common(1)[0][0]
    headings = _headings(header, list(body.values()), widths, decisions)
    width = len(headings)
    check_shape(row_count - SPARE_LINES, width, limits)

    skipped = min(body)
    del rows, body  # a million cells, in a wide sheet
    if width > BROAD:
        columns, lines, overlong = read_broad(text, skipped, dialect, width, limits)
        return Table(pa.table(columns, column_names(headings)), tuple(headings), lines, limits, decisions, overlong)
    data = pa.py_buffer(text)[sum(map(len, head[:skipped])) :]
    try:
        cells, overlong = _read_rows(data, dialect, usual, width, _BLOCK, limits)
    except _LongRow:
        cells, overlong = _read_rows(data, dialect, usual, width, _LARGEST_BLOCK, limits)
    lines = np.arange(skipped + 1, skipped + 1 + len(cells), dtype=np.int32)
    if dialect.quotes and skipped + len(cells) < line_count:
        lines = _lines_past_breaks(cells, lines, dialect, decisions)
    cells, filled = _without_empty_rows(cells)
    check_shape(len(cells), width, limits)
    columns = cells.columns
    del cells
    table = pa.table(_compacted(columns), column_names(headings))
    return Table(table, tuple(headings), lines[filled], limits, decisions, np.flatnonzero(overlong[filled]))


def _compacted(columns: list[Column]) -> list[Column]:
    """In place, so that each column's text is freed before the next takes memory."""

    def replace(place: int) -> None:
        columns[place] = compact(columns[place])
        if len(columns[place]) > _MANY_ROWS:
            release_memory()

    with ThreadPoolExecutor(min(2, pa.cpu_count())) as pool:  # Arrow releases the GIL
        list(pool.map(replace, range(len(columns))))
    return columns


def _count_lines(text: bytes) -> int:
    ends = text.count(b"\n")
    if b"\r" in text:
        ends += text.count(b"\r") - text.count(b"\r\n")
    return ends + (not text.endswith((b"\n", b"\r")))


def _count_rows(text: bytes, line_count: int, dialect: Dialect, limits: Limits) -> int:
    """About how many. Line breaks within quotes are sought only where there would be too many otherwise."""
    if line_count <= limits.rows or not dialect.quotes or b'"' not in text:
        return line_count
    inside, quoted = 0, False
    for at in range(0, len(text), _BLOCK):
        block = np.frombuffer(text[at : at + _BLOCK], np.uint8)
        within = np.logical_xor.accumulate(block == ord('"')) ^ quoted
        inside, quoted = inside + int(np.count_nonzero(within & (block == ord("\n")))), within[-1]
    return max(line_count - inside, line_count // _MOST_LINES_A_ROW)


def _count_columns(head: list[bytes], dialect: Dialect) -> int:
    """At least this many, told before a line of millions of cells is split."""
    return max((line.count(dialect.delimiter.encode()) for line in head[:1] if b'"' not in line), default=0)


def _headings(header: list[str], body: list[list[str]], widths: Counter[int], decisions: Decisions) -> list[str]:
    """One for each column of the table, blank where the file gives none."""
    usual, as_usual = widths.most_common(1)[0]
    if not header:
        return [""] * (usual if as_usual > _USUAL_WIDTH * len(body) else max(widths))
    headings = tidy(pa.array(header, pa.string())).to_pylist()
    # If some rows fit the header, the longer ones have a stray separator, as in an unquoted 4,5.
    if usual <= len(headings) or widths[len(headings)] or not any(any(row[len(headings) :]) for row in body):
        return headings
    # R writes row names in the first column, with no heading for them.
    if usual == len(headings) + 1 and len({row[0] for row in body}) == len(body):
        return ["", *headings]
    decisions.notes.append(f"The header names {len(headings)} columns, but the rows have {usual}.")
    return headings + [""] * (usual - len(headings))


def _split(data: pa.Buffer | bytes, dialect: Dialect, width: int, block: int, on_misfit: object = None) -> pa.Table:
    names = list(map(str, range(width)))
    try:
        return csv.read_csv(
            pa.BufferReader(data),
            # Only a serial read numbers the rows that do not fit.
            csv.ReadOptions(column_names=names, use_threads=False, block_size=max(block, 4000 * width)),
            csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quotes and '"',
                escape_char=dialect.backslashes and "\\",
                newlines_in_values=dialect.quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_misfit,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        raise _LongRow(
            f"The file cannot be split into rows: a row is over {block // 2**20} MB long, or a quotation mark is "
            "never closed.",
            "quotes",
        ) from error


def _read_rows(
    data: pa.Buffer, dialect: Dialect, usual: int, width: int, block: int, limits: Limits
) -> tuple[pa.Table, np.ndarray]:
    """Every row at the given width, and whether it had more cells than that."""
    texts: dict[int, bytearray] = defaultdict(bytearray)
    places: dict[int, array[int]] = defaultdict(lambda: array("i"))

    def set_aside(row: csv.InvalidRow) -> str:
        texts[row.actual_columns] += row.text.encode() + b"\n"
        places[row.actual_columns].append(row.number - 1)
        return "skip"

    parts = [_resized(_split(data, dialect, usual, block, set_aside), width)]
    if not texts:
        return parts[0]
    if sum(texts) > 5 * MOST_COLUMNS or max(texts) > _MOST_STRAY_CELLS:
        raise Refusal("The rows of the file differ too much in length to make a table.", "shape", "separator")
    check_cells(sum(count * len(rows) for count, rows in places.items()), limits, _MISFIT_WEIGHT)
    parts += [_resized(_split(bytes(text), dialect, count, block), width) for count, text in texts.items()]
    cells = pa.concat_tables(part for part, _ in parts)
    misfits = np.concatenate(list(places.values()))
    if len(cells) != len(parts[0][0]) + len(misfits):
        raise Refusal(
            "The file cannot be split into rows. Check its separator and its quotation marks.", "separator", "quotes"
        )
    order = np.full(len(cells), -1, np.int32)
    order[misfits] = np.arange(len(cells) - len(misfits), len(cells))
    order[order < 0] = np.arange(len(cells) - len(misfits))
    return cells.take(order), np.concatenate([overlong for _, overlong in parts])[order]


def _resized(cells: pa.Table, width: int) -> tuple[pa.Table, np.ndarray]:
    columns, overlong = cells.columns, np.zeros(len(cells), bool)
    for extra in columns[width:]:
        overlong |= ~is_blank(extra)
    if overlong.any():  # the last cell keeps the rest, for the download of rows left out
        joined = pc.binary_join_element_wise(*columns[width - 1 :], " | ")
        columns[width - 1] = pc.if_else(pa.array(overlong), joined, columns[width - 1])
    if len(columns) < width:
        columns += [pa.repeat("", len(cells))] * (width - len(columns))
    return pa.table(columns[:width], list(map(str, range(width)))), overlong


def _lines_past_breaks(cells: pa.Table, lines: np.ndarray, dialect: Dialect, decisions: Decisions) -> np.ndarray:
    """A quoted cell may hold line breaks. If it holds whole rows, its opening quote was a stray one."""
    breaks = np.zeros(len(cells), np.int32)
    swallowed = np.zeros(len(cells), bool)
    gap = re.escape(dialect.delimiter)
    row = rf"[\r\n][^\r\n{gap}]*({gap}[^\r\n{gap} ][^\r\n{gap}]*|{gap}){{{min(cells.num_columns - 1, 50)}}}"
    for column in cells.columns:
        inside = pc.count_substring_regex(column, r"\r\n?|\n").to_numpy()
        if inside.any():
            breaks += inside
            swallowed |= pc.count_substring_regex(column, row).to_numpy() > _ROW_LIKE * np.maximum(inside - 1, 0)
    lines = lines + np.cumsum(breaks, dtype=np.int32) - breaks
    if swallowed.any() and "quotes" not in decisions.given:
        answers = [
            Option(False, "Quotation marks are ordinary characters here"),
            Option(True, "That cell really has several lines"),
        ]
        decisions.decide(
            "quotes",
            False,
            YES_NO,
            f"A quotation mark on line {lines[swallowed.argmax()]:,} seems not to be closed: "
            "it takes in the rows below. Which is true?",
            answers,
        )
        raise Refusal("The file cannot be split into rows until that is settled.")
    return lines


def _without_empty_rows(cells: pa.Table) -> tuple[pa.Table, np.ndarray]:
    batches, filled = [], []
    for batch in cells.to_batches():
        empty = np.ones(len(batch), bool)
        for column in batch.columns:
            empty &= is_blank(column)
            if not empty.any():
                break
        batches.append(batch.filter(~empty) if empty.any() else batch)
        filled.append(~empty)
    return pa.Table.from_batches(batches, cells.schema), np.concatenate(filled)
