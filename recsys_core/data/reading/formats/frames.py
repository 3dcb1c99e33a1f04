"""Tables that arrive with typed columns: DataFrames and Parquet files."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.ids import id_list
from recsys_core.data.reading.cells import Column, encode
from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.size import check_bytes, check_shape
from recsys_core.data.reading.table import Table, column_names
from recsys_core.limits import Limits

_UUID_BYTES = 16
_OWN_FORMS = ({"user", "item"}, {"user", "item", "value"}, {"user", "item", "value", "time"})


def from_frame(frame: pd.DataFrame, decisions: Decisions, limits: Limits) -> Table:
    check_shape(len(frame), frame.shape[1], limits)
    verbatim = frame.columns.is_unique and set(frame.columns) in _OWN_FORMS
    numbered = frame.columns.name is None and list(frame.columns) == list(range(frame.shape[1]))
    headings = ["" if numbered else str(label).strip() for label in frame.columns]
    columns = [_from_series(series) for _, series in frame.items()]
    if not verbatim and (any(frame.index.names) or frame.index.dtype.kind not in "iu"):
        # As after `pivot` or `groupby`, the index holds ids.
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        headings = [str(level.name or "") for level in levels] + headings
        columns = [_from_series(level) for level in levels] + columns
    return _table(columns, headings, decisions, limits, verbatim)


def from_parquet(data: bytes, decisions: Decisions, limits: Limits) -> Table:
    import pyarrow.parquet as pq

    schema = pq.read_schema(pa.BufferReader(data))
    names = [field.name for field in schema if not pa.types.is_nested(field.type)]
    # Repeated text stays encoded until its true size is known.
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=names)
    about = file.metadata
    check_shape(about.num_rows, about.num_columns, limits)
    check_bytes(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)), limits)
    cells = file.read(names, use_threads=False)
    cells.validate(full=True)
    check_bytes(sum(_text_bytes(chunk) for column in cells.columns for chunk in column.chunks), limits)
    headings = ["" if name.startswith("__index_level_") else name.strip() for name in cells.column_names]
    return _table(cells.columns, headings, decisions, limits)


def _text_bytes(chunk: pa.Array) -> int:
    if (
        not pa.types.is_dictionary(chunk.type)
        or pa.types.is_primitive(chunk.type.value_type)
        or pa.types.is_decimal(chunk.type.value_type)
    ):
        return 0
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()


def _from_series(series: pd.Series | pd.Index) -> Column:
    try:
        column = pa.array(series, from_pandas=True)
        if not pa.types.is_nested(column.type) and not isinstance(column.type, pa.BaseExtensionType):
            return column
    except (pa.ArrowException, OverflowError, TypeError):
        pass  # cells of several types
    return pa.array(id_list(series), pa.string(), mask=np.asarray(series.isna()))


def _plain(column: Column) -> Column:
    """Only whole numbers, floats, times and text go further."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_boolean(column.type):
        return column.cast(pa.int8())
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return column.cast(pa.timestamp("s"), safe=False)
    if pa.types.is_floating(column.type):
        return column.cast(pa.float64())
    if pa.types.is_decimal(column.type):  # a float would round a long id
        return pc.replace_substring_regex(column.cast(pa.string()), r"\.0+$|(\.\d*[1-9])0+$", r"\1").fill_null("")
    if isinstance(column.type, pa.BaseExtensionType):
        return _plain(
            pa.chunked_array([chunk.storage for chunk in pa.chunked_array(column).chunks], column.type.storage_type)
        )
    if (
        pa.types.is_binary(column.type)
        or pa.types.is_large_binary(column.type)
        or pa.types.is_fixed_size_binary(column.type)
    ):
        return _from_binary(column)
    return column if pa.types.is_integer(column.type) else column.cast(pa.string()).fill_null("")


def _from_binary(column: Column) -> Column:
    """Text where it is text, and else a UUID's usual spelling, or a digest, which still tells the cells apart."""
    with suppress(pa.ArrowException):
        if column.type != pa.binary(_UUID_BYTES):
            return column.cast(pa.string()).fill_null("")
    codes, distinct = encode(column)
    return pa.array([_spelt(cell.as_py()) for cell in distinct], pa.string()).take(codes)


def _spelt(cell: bytes | None) -> str:
    if cell is None or len(cell) == _UUID_BYTES:
        return "" if cell is None else str(UUID(bytes=cell))
    return (cell if len(cell) <= 2 * _UUID_BYTES else sha256(cell).digest()).hex()


def _table(
    columns: Sequence[Column], headings: list[str], decisions: Decisions, limits: Limits, verbatim: bool = False
) -> Table:
    cells = pa.table([_plain(column) for column in columns], column_names(headings))
    lines = np.arange(1, cells.num_rows + 1, dtype=np.int32)
    return Table(cells, tuple(headings), lines, limits, decisions, verbatim=verbatim)
