"""How much memory a file will take to read, told from a glance at it."""

import gzip
import io
from contextlib import suppress
from zipfile import ZipFile

from recsys_core.data.reading.size import CELLS_PER_ROW, MOST_COLUMNS
from recsys_core.limits import MEGABYTE, Limits

# Bytes at the peak, fitted to `python -m benchmarks.reading_memory`.
_FIXED, _PER_BYTE, _PER_ROW, _PER_CELL, _PER_COLUMN, _PER_FILLED_CELL = 30 * MEGABYTE, 1.4, 65, 3, 1300, 70
_PER_BYTE_OF_WORKBOOK, _PER_BYTE_OF_OLD_WORKBOOK, _PER_TYPED_CELL = 3, 20, 12
_GLANCE, _WIDE = MEGABYTE, 30
_SEPARATORS = (b",", b";", b"\t", b"|", b"::", b" ")


def reading_memory(content: bytes, limits: Limits) -> int:
    """The bytes that `parse` and `interpret` add at their peak, beyond the content itself."""
    most = limits.file_mb * MEGABYTE
    with suppress(Exception):  # a damaged file is refused by `parse`, before it takes any
        return int(_FIXED + _estimate(content, most, limits))
    return _FIXED


def _estimate(content: bytes, most: int, limits: Limits) -> float:
    if content.startswith(b"\x1f\x8b"):
        size = min(max(int.from_bytes(content[-4:], "little"), len(content)), most)
        return size + _for_text(gzip.GzipFile(fileobj=io.BytesIO(content)).read(_GLANCE), size, limits)
    if content.startswith(b"PK\x03\x04"):
        with ZipFile(io.BytesIO(content)) as archive:
            largest = max(archive.infolist(), key=lambda entry: entry.file_size)
            size = min(sum(entry.file_size for entry in archive.infolist()), most)
            if largest.filename.endswith((".xml", ".bin")):
                return _PER_BYTE_OF_WORKBOOK * size
            with archive.open(largest) as stream:
                return size + _for_text(stream.read(_GLANCE), size, limits)
    if content.startswith(b"PAR1"):
        import pyarrow.parquet as pq

        about = pq.read_metadata(io.BytesIO(content))
        size = min(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)), most)
        rows = min(about.num_rows, limits.rows)
        cells = min(rows * about.num_columns, limits.rows * CELLS_PER_ROW)
        return _PER_BYTE * size + _PER_ROW * rows + _PER_TYPED_CELL * cells + _PER_COLUMN * about.num_columns
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _PER_BYTE_OF_OLD_WORKBOOK * min(len(content), most)
    return _for_text(content[:_GLANCE], min(len(content), most), limits)


def _for_text(start: bytes, size: int, limits: Limits) -> float:
    whole = size / max(len(start), 1)
    lines = max(start.count(b"\n"), start.count(b"\r"), 1)
    separator = max(_SEPARATORS[:-1], key=start.count)
    separator = separator if start.count(separator) >= lines / 2 else _SEPARATORS[-1]
    gaps = start.count(separator)
    columns = min(gaps / lines + 1, MOST_COLUMNS)
    cells = min((gaps + lines) * whole, limits.rows * CELLS_PER_ROW)
    filled = (gaps - 2 * start.count(2 * separator)) * whole if columns > _WIDE else 0
    entries = _PER_ROW * min(lines * whole, limits.rows) + _PER_FILLED_CELL * min(max(filled, 0), limits.rows)
    if separator == _SEPARATORS[-1]:  # perhaps baskets, where each cell is a row
        entries = max(entries, _PER_ROW * min(cells, limits.rows))
    return _PER_BYTE * size + _PER_CELL * cells + _PER_COLUMN * columns + entries
