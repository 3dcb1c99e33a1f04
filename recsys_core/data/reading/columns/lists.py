"""Cells that list several items."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import as_text, compact
from recsys_core.data.reading.columns.profiles import Profile, profile
from recsys_core.data.reading.decisions import Decisions, Option
from recsys_core.data.reading.size import check_bytes, check_shape
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.item_lists import LIST_SEPARATORS, split_lists


def with_numbered_baskets(table: Table) -> Table:
    """A lone column of lists is a basket on each line."""
    if table.cells.num_columns > 1 or not profile(table)[0].list_separator:
        return table
    cells = pa.table({"basket": np.arange(1, len(table) + 1), "items": table.cells[0]})
    return replace(table, cells=cells, headings=tuple(cells.column_names))


def one_item_a_row(table: Table, item: Profile, decisions: Decisions) -> tuple[Table, np.ndarray | None]:
    """The table with a row for each item of each list, and the row that each came from. None if there are no lists."""
    options = [Option(None, "None: a cell is one item"), *(Option(*pair) for pair in LIST_SEPARATORS.items())]
    separator = decisions.decide("item_separator", None if table.verbatim else item.list_separator, options)
    if separator is None:
        return table, None
    text = as_text(item.column)
    count = len(text) + pc.sum(pc.count_substring(text, separator)).as_py()
    check_shape(count, table.cells.num_columns, table.limits, "items in lists")
    others = table.cells.drop_columns(item.name)
    check_bytes(others.nbytes * count // len(table) // 2, table.limits)
    rows, items = split_lists(text, separator)
    cells = others.take(rows).add_column(table.columns.index(item.name), item.name, compact(items))
    overlong = np.flatnonzero(np.isin(rows, table.overlong))
    return replace(table, cells=cells, lines=table.lines[rows], overlong=overlong, unit="entries"), rows
