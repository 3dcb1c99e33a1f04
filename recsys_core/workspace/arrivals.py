"""A visitor's file between its upload and its project, and what came of reading it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from recsys_core.data import with_test
from recsys_core.data.reading import Reading, Table, choices_for_test, interpret, parse, read
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE, Cost, app_limits
from recsys_core.workspace.request import File, Request

# A larger table is parsed again for each correction: that costs a moment, and keeping it would cost runs.
_TABLE_SHARE_OF_BUDGET = 0.05
_PEAK_PER_PACKED_BYTE = 25
_BYTES_A_SECOND = 300e6  # of a reading's memory
_READING_SHARE_OF_JOBS = 0.85


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    reading: Reading
    head: pd.DataFrame | None = None  # the file's first cells; None if it gave no table at all


class Parsed(NamedTuple):
    request: Request
    table: Table

    def serves(self, request: Request) -> bool:
        return (self.request.file.digest, self.request.file_choices) == (request.file.digest, request.file_choices)


@dataclass(eq=False)
class Arrivals:
    wanted: Request | None = None  # asked for, and not read yet
    unsettled: Outcome | None = None  # a doubt or a problem keeps it from becoming the current data
    project_file: File | None = None  # not opened yet
    names: File | None = None  # item names that came before their data
    parsed: Parsed | None = None  # spares the next correction its first step

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unsettled or self.project_file or self.names)


def request_cost(request: Request) -> Cost:
    """Some of the jobs' memory is left out, so that a small long job never holds a reading up."""
    size = sum(file.size + file.peak_bytes for file in (request.file, request.names, request.test) if file)
    return Cost(min(1, size / _BYTES_A_SECOND), min(size, _READING_SHARE_OF_JOBS * app_limits().job_mb * MEGABYTE))


def reading_cost(packed_bytes: int) -> Cost:
    """For rows of which only the compressed size is known."""
    return Cost(1, min(packed_bytes * _PEAK_PER_PACKED_BYTE, app_limits().job_mb * MEGABYTE))


def read_request(arrivals: Arrivals, request: Request) -> Outcome:
    try:
        table = _table(arrivals, request)
    except DataError as error:
        return Outcome(request, Reading.refused(error))
    try:
        names = _names(request.names)
    except DataError as error:
        reading = Reading({}, (), f"The file of names cannot be read. {error}")
    else:
        reading = interpret(table, request.choices, names=names)
        reading = _with_test(reading, request.test, names)
    return Outcome(request, reading, _shortened(table.head()))


def _with_test(reading: Reading, file: File | None, names: Table | None) -> Reading:
    if file is None or reading.dataset is None or reading.receipt is None:
        return reading
    try:
        test = read(file.content(), names=names, limits=app_limits(), **choices_for_test(reading.receipt.choices))
        data = with_test(reading.dataset, test)
    except DataError as error:
        return replace(reading, dataset=None, problem=f"The test file cannot be used. {Reading.refused(error).problem}")
    return replace(reading, dataset=data, receipt=data.receipt)


def _table(arrivals: Arrivals, request: Request) -> Table:
    limits, parsed, arrivals.parsed = app_limits(), arrivals.parsed, None
    if not (parsed and parsed.serves(request)):
        parsed = Parsed(request, parse(request.file.content(), request.choices, limits=limits))
    if parsed.table.nbytes <= limits.visitor_mb * MEGABYTE * _TABLE_SHARE_OF_BUDGET:
        arrivals.parsed = parsed
    return parsed.table


def _names(file: File | None) -> Table | None:
    return parse(file.content(), limits=app_limits()) if file else None


def _shortened(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.map(lambda cell: (cell or "")[:200] if isinstance(cell, str) else "")


def lightened(outcome: Outcome) -> Outcome:
    """Without what the project holds already."""
    return replace(outcome, reading=replace(outcome.reading, dataset=None, receipt=None))
