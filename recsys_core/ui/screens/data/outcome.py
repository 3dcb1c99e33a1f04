"""Reading a request in its turn among the server's jobs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import pandas as pd

from recsys_core.data.reading import Reading, Table, interpret, parse
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE, Cost, app_limits
from recsys_core.ui.screens.data.request import File, Request
from recsys_core.workspace import Workspace, tasks

# A larger table is parsed again for each correction: that costs a moment, and keeping it would cost runs.
_TABLE_SHARE_OF_BUDGET = 0.05
_PEAK_PER_PACKED_BYTE = 25


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    reading: Reading
    head: pd.DataFrame | None = None  # the file's first cells; None if it gave no table at all


def read_in_turn(workspace: Workspace, request: Request) -> Outcome:
    packed = sum(len(file.packed) for file in (request.file, request.names) if file)
    return tasks.wait_for(lambda: _read(workspace, request), reading_cost(packed))


def reading_cost(packed_bytes: int) -> Cost:
    """Judged by the compressed size, since the real size of a .gz or .zip upload is not known yet."""
    return Cost(1, min(packed_bytes * _PEAK_PER_PACKED_BYTE, app_limits().job_mb * MEGABYTE))


def _read(workspace: Workspace, request: Request) -> Outcome:
    try:
        table = _table(workspace, request)
    except DataError as error:
        return Outcome(request, Reading({}, (), str(error)))
    try:
        names = _names(request.names)
    except DataError as error:
        reading = Reading({}, (), f"The file of names cannot be read. {error}")
    else:
        reading = interpret(table, request.choices, names=names)
    return Outcome(request, reading, _shortened(table.head()))


def _table(workspace: Workspace, request: Request) -> Table:
    limits, source = app_limits(), (request.file.digest, request.file_choices)
    held_source, table = workspace.held.pop("table", (None, None))
    if held_source != source:
        table = parse(request.file.content(), request.choices, limits=limits)
    if table.nbytes <= limits.visitor_mb * MEGABYTE * _TABLE_SHARE_OF_BUDGET:
        workspace.held["table"] = source, table
    return table


def _names(file: File | None) -> Table | None:
    return parse(file.content(), limits=app_limits()) if file else None


def _shortened(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.map(lambda cell: (cell or "")[:200] if isinstance(cell, str) else "")


def lightened(outcome: Outcome) -> Outcome:
    """Without what the project holds already."""
    return replace(outcome, reading=replace(outcome.reading, dataset=None, receipt=None))
