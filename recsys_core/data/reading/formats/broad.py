"""Separated text with thousands of columns, for each of which Arrow's parser would take 14 kB."""

from array import array
from collections import defaultdict
from itertools import count

import numpy as np
import pyarrow as pa

from recsys_core.data.reading.cells import Column, as_text, release_memory
from recsys_core.data.reading.formats.dialect import Dialect
from recsys_core.data.reading.size import check_shape
from recsys_core.errors import DataError
from recsys_core.limits import Limits

BROAD = 500  # columns
_LABEL_COLUMNS, _FEW_ROWS, _MOST_DISTINCT = 100, 50, 500_000


def read_broad(
    text: bytes, skipped: int, dialect: Dialect, width: int, limits: Limits
) -> tuple[list[Column], np.ndarray, np.ndarray]:
    """The columns, each row's line, and the rows with too many cells. The columns share one list of distinct cells."""
    known: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    rows: list[np.ndarray] = []
    lines, overlong = array("i"), array("i")
    for above, row in dialect.rows(text):
        if above < skipped or not any(row):
            continue
        if any(row[width:]):
            overlong.append(len(rows))
        codes = np.zeros(width, np.min_scalar_type(-len(known) - width))
        codes[: len(row)] = list(map(known.__getitem__, row[:width]))
        rows.append(codes.astype(np.min_scalar_type(-len(known))))
        lines.append(above + 1)
        check_shape(len(rows), width, limits)
        if len(known) > max(_MOST_DISTINCT, limits.rows // 4):
            raise DataError(f"The file has {width:,} columns and too many different values for a sheet of ratings.")
    distinct = pa.array(list(known), pa.string())
    by_column = np.empty((width, len(rows)), np.min_scalar_type(-len(known)))
    for place, codes in enumerate(rows):
        by_column[:, place] = codes
    cells = pa.DictionaryArray.from_arrays(by_column.reshape(-1), distinct, safe=False)
    if len(rows) <= _FEW_ROWS:  # then the cost of each column counts for more than that of its cells
        cells = cells.dictionary_decode()
    release_memory()
    columns = [cells[at : at + len(rows)] for at in range(0, len(cells), max(len(rows), 1))]
    # Labels are worked on by their distinct cells, so they must not share the others'.
    columns[:_LABEL_COLUMNS] = [as_text(column) for column in columns[:_LABEL_COLUMNS]]
    return columns, np.array(lines, np.int32), np.array(overlong, int)
