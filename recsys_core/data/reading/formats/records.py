"""JSON Lines, or a JSON array of records, as a table of text."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from recsys_core.data.reading.cells import compact
from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.formats.encoding import decoded
from recsys_core.data.reading.size import check_shape
from recsys_core.data.reading.table import Table, column_names
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE, Limits

_START = re.compile(rb'\s*(?:(?://|```).*\s+)*(\[\s*)?\{\s*["}]')
_Record = tuple[int, dict[str, Any]]  # with its line
_BETWEEN = re.compile(r"(?:[\s,\[\]]+|//.*\n|```(?:json\w*)?)*+")
_LARGEST_RECORD, _MOST_KEYS, _BATCH_CELLS = 8 * MEGABYTE, 1000, 100_000
# Numbers stay as they are written, so that a long id keeps its digits.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False)


def is_json(text: bytes) -> bool:
    return _START.match(text[:1000]) is not None


def from_json(text: bytes, decisions: Decisions, limits: Limits) -> Table:
    columns: dict[str, list[pa.Array]] = {}
    batch: list[dict[str, str]] = []
    lines: list[int] = []
    keys: dict[str, None] = {}

    def add_batch() -> None:
        for key in keys:
            chunks = columns.setdefault(key, [pa.repeat("", len(lines) - len(batch))])
            chunks.append(pa.array([record.get(key, "") for record in batch], pa.string()))
        batch.clear()

    try:
        for line, record in _unwrapped(_records(text)):
            batch.append(cells := _flattened(record))
            lines.append(line)
            if not keys.keys() >= cells.keys():
                keys |= dict.fromkeys(cells)
            if len(keys) > _MOST_KEYS:
                raise DataError(f"The JSON records have over {_MOST_KEYS:,} fields. Use one record for each rating.")
            if len(batch) * (len(keys) + 1) > _BATCH_CELLS:
                check_shape(len(lines), len(keys), limits)
                add_batch()
        check_shape(len(lines), len(keys), limits)
        add_batch()
    except (RecursionError, UnicodeError) as error:
        raise DataError("The JSON is nested too deeply, or holds characters that are no text.") from error
    if not keys or (len(lines) == 1 and text.lstrip().startswith(b"{") and any("." in key for key in keys)):
        raise DataError("This JSON is not a list of records. It needs one record for each rating or click.")
    headings = _headings(list(keys))
    cells_by_key = [compact(pa.chunked_array(columns.pop(key))) for key in keys]
    return Table(pa.table(cells_by_key, column_names(headings)), headings, np.array(lines, np.int32), limits, decisions)


def _headings(keys: list[str]) -> tuple[str, ...]:
    return tuple(key.encode(errors="replace").decode().strip() for key in keys)


def _unwrapped(records: Iterator[_Record]) -> Iterable[_Record]:
    """A lone object, such as {"count": 2, "results": [ … ]}, stands for its longest list of records."""
    first = list(islice(records, 2))
    if len(first) != 1:
        return chain(first, records)
    lists = [one for one in first[0][1].values() if isinstance(one, list) and all(isinstance(r, dict) for r in one)]
    lists.sort(key=len)
    return list(enumerate(lists[-1], 1)) if any(lists) else first


def _records(text: bytes) -> Iterator[_Record]:
    """Each record with its line. Only a little of the text is decoded at a time."""
    rest, line, failure = "", 1, ""
    for block in decoded(text, "utf_8"):
        rest, at = rest + block, 0
        while True:
            between = _BETWEEN.match(rest, at)
            assert between is not None
            line, at = line + between[0].count("\n"), between.end()
            try:
                record, end = _DECODER.raw_decode(rest, at)
            except ValueError as error:  # the block may end within the record
                failure = str(error).partition(":")[0].lower()
                break
            if not isinstance(record, dict):
                raise DataError(f"Line {line:,} of the JSON holds something other than a record.")
            yield line, record
            line, at = line + rest.count("\n", at, end), end
        rest = rest[at:]
        if len(rest) > _LARGEST_RECORD:
            break
    if rest:
        raise DataError(
            f"The JSON record on line {line:,} cannot be read ({failure}). It is damaged, cut off, or over "
            f"{_LARGEST_RECORD // MEGABYTE} MB long."
        )


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """{"user": {"id": 1}} has the column user.id. A list of plain values is one cell, and other lists are skipped."""
    cells = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[prefix + key] = value
        elif isinstance(value, dict):
            cells |= _flattened(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            cells[prefix + key] = "" if value is None else json.dumps(value)
        elif all(isinstance(one, str) for one in value):
            cells[prefix + key] = "|".join(value)
    return cells
