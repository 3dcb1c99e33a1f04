"""A sheet of users by items, such as a survey export, as one entry for each filled cell."""

import re
from itertools import groupby, islice

import numpy as np
import pyarrow as pa

from recsys_core.data.reading.cells import NO_VALUE, as_text, encode, flags, is_among, is_blank, release_memory, tidy
from recsys_core.data.reading.columns.headings import WEAK_USER
from recsys_core.data.reading.columns.layout import LABEL_COLUMNS, with_shared_answers
from recsys_core.data.reading.columns.profiles import Profile, best_named, first_name
from recsys_core.data.reading.decisions import Decisions, Option, as_options, listed, look_up
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.size import check_shape
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.identifiers import read_ids
from recsys_core.data.reading.values.scale import MARKERS, SCALE_TOP

_GRID_QUESTION = re.compile(r"(.+) \[(.+)\]", re.S)  # "Rate these films [Wicked]"
_BLOCK_CELLS = 50_000
_ENDS = 5  # columns at the right end that may hold totals or remarks


def wide_entries(table: Table, columns: list[Profile], decisions: Decisions, users_in_rows: bool) -> Entries:
    role = "user" if users_in_rows else "item"
    ends = columns[:LABEL_COLUMNS] + columns[LABEL_COLUMNS:][-_ENDS:]
    top = _usual_top(ends)
    label = decisions.pick(role, _label(ends, role, top), table.columns, none="None: number the rows")
    dated = [column for column in ends if column.is_date or ("time" in column.roles and _is_far(column, top))]
    time = decisions.pick("time", first_name(dated), table.columns, none="None")
    ignored = _ignored(table, ends, (label, time), top, decisions)
    apart = {label, time, *ignored}
    grid = [column for column in columns if column.name not in apart]

    row, position, written = _filled_cells(table, grid)
    release_memory()
    down = read_ids(table.cells[label] if label else pa.array(np.arange(1, len(table) + 1))).take(row)
    across = read_ids(pa.array(_column_ids(grid))).take(position)
    user, item = (down, across) if users_in_rows else (across, down)
    return Entries(table, user, item, written, {}, row=row)


def _filled_cells(table: Table, grid: list[Profile]) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """The row, the column and the text of each. Columns of one type are taken many at a time."""
    places, written, start, count = [], [], 0, 0
    for _, run in groupby(grid, lambda column: column.column.type):
        while block := [profile.column for profile in islice(run, max(_BLOCK_CELLS // len(table), 1))]:
            cells = pa.chunked_array([chunk for column in block for chunk in column.chunks], block[0].type)
            cells = cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells
            is_text = pa.types.is_string(cells.type)
            filled = ~is_blank(cells) if is_text else ~flags(cells.is_null(nan_is_null=True))
            places.append((start + np.flatnonzero(filled)).astype(np.uint32))
            written.append(as_text(cells.combine_chunks().filter(filled)))
            start, count = start + len(cells), count + len(places[-1])
            check_shape(count, 1, table.limits, "filled cells")
    if not count:
        cause = (
            "No column of the sheet holds ratings or counts. They must be numbers, words that rate, or x for a click."
        )
        raise Refusal(cause, "layout", "ignore")
    codes, distinct = encode(pa.chunked_array(written))
    filled = ~is_among(tidy(distinct), NO_VALUE)[codes]
    position, row = (
        part.astype(np.int32, copy=False) for part in np.divmod(np.concatenate(places)[filled], len(table))
    )
    return row, position, pa.DictionaryArray.from_arrays(codes[filled], distinct)


def _usual_top(columns: list[Profile]) -> float:
    """The largest value of a typical column, markers aside."""
    values = [np.abs(column.numbers[~np.isin(column.numbers, MARKERS)]) for column in columns[1:]]
    tops = [each.max() for each in values if len(each)]
    return float(np.quantile(tops, 0.5, method="lower")) if tops else 1


def _is_far(column: Profile, top: float) -> bool:
    """Whether the column's numbers lie off the rating scale that the others share."""
    values = column.numbers[~np.isin(column.numbers, MARKERS)]
    return (
        top <= SCALE_TOP and column.is_numeric and len(values) > 0 and bool(np.median(values) > max(2 * top, SCALE_TOP))
    )


def _label(columns: list[Profile], role: str, top: float) -> str | None:
    filled = [column for column in columns if not column.is_empty and not column.is_date]
    named = [c for c in filled if role in c.roles and (c is filled[0] or not c.is_small_scale or c.is_unique)]
    if sure := [
        column for column in named if column.roles[role] < WEAK_USER and column.distinct > len(column.sample) / 2
    ]:
        return best_named(sure, role)[0].name
    if ids := [column for column in named if column.roles[role] == 0 and not column.is_sparse]:
        return ids[0].name
    # Two respondents may share a first name, and are still two people.
    unique = [c for c in filled if c.is_unique and (len(c.filled) == len(c.sample) or c is filled[0])]
    words = [column for column in unique if not column.is_numeric and "aside" not in column.roles]
    numbered = [
        column
        for column in unique
        if column is filled[0]
        and "aside" not in column.roles
        and (column.is_row_number or "row" in column.roles or _is_far(column, top) or _is_corner(column, columns))
    ]
    responses = [column for column in words if "row" in column.roles]
    return first_name([column for column in named if column in unique] or numbered or responses or words)


def _is_corner(column: Profile, columns: list[Profile]) -> bool:
    return not column.heading and any(other.heading for other in columns)


def _ignored(
    table: Table, ends: list[Profile], taken: tuple[str | None, ...], top: float, decisions: Decisions
) -> list[str]:
    if "ignore" in decisions.given:
        decisions.given["ignore"] = [look_up("ignore", one, table.columns) for one in decisions.given["ignore"]]
    columns = [column for column in ends if column.name not in taken]
    questions = with_shared_answers(columns)
    plain = [
        column.name
        for column in columns
        if not column.is_empty
        and column not in questions
        and (
            not len(column.numbers)
            or (not column.is_numeric and column.distinct - len(np.unique(column.numbers)) > 3)
            or column.roles.keys() & {"aside", "row"}
            or _is_corner(column, columns)
            or _is_bookkeeping(column, ends)
        )
    ]
    far = [column for column in columns if column.name not in plain and _is_far(column, top)]
    guess = plain + [column.name for column in far]
    question = f"The numbers in {far[0].describe()} are far larger than the rest. Are they ratings too?" if far else ""
    answers = [Option(guess, "No, ignore them"), Option(plain, "Yes, keep them")]
    ignored = decisions.decide("ignore", guess, as_options(table.columns), question, answers)
    if ignored:
        decisions.notes.append(f"These columns were not read as ratings: {listed(ignored, 8)}.")
    return ignored


def _is_bookkeeping(column: Profile, columns: list[Profile]) -> bool:
    """A survey tool puts flags and ids of its own before the answers, among its columns of text."""
    answers = [other for other in columns if other.is_numeric and other.distinct > 2 and not other.roles]
    before = columns[: columns.index(answers[0])] if answers else []
    among_text = column in before and any(
        not other.is_numeric and not other.is_empty for other in before[before.index(column) :]
    )
    is_flag = column.share("[01]|true|false") == 1
    is_constant = column.distinct == 1 and len(column.filled) == len(column.sample) > _ENDS
    if "bookkeeping" in column.roles:
        return among_text or is_constant or (column in before and (is_flag or not column.is_small_scale))
    return (among_text and (is_flag or is_constant)) or (column.roles.get("user") == 0 and not column.is_small_scale)


def _column_ids(grid: list[Profile]) -> list[str]:
    if not any(column.heading for column in grid):
        return [str(number) for number in range(1, len(grid) + 1)]
    parts = [_GRID_QUESTION.fullmatch(column.name) for column in grid]
    if len({match[1] for match in parts if match}) == 1 and sum(map(bool, parts)) > 1:
        return [match[2] if match else column.name for match, column in zip(parts, grid, strict=True)]
    return [column.name for column in grid]
