"""Which rows make up one order, and what stands on an order's first line for all of them."""

import numpy as np
import pyarrow as pa

from recsys_core.data.reading.cells import NO_VALUE, Column, as_text, encode, is_among, is_blank, tidy
from recsys_core.data.reading.decisions import YES_NO, Decisions

_FOR_THE_ORDER = ("user", "status", "time")


def read_orders(cells: dict[str, Column], decisions: Decisions) -> np.ndarray | None:
    """A number for each row's order, or −1. Gaps in `cells` are filled from the other lines of the order."""
    if "order" not in cells:
        return None
    codes, distinct = encode(cells["order"])
    merged, texts = encode(tidy(as_text(distinct)))
    written = np.where(is_among(texts, NO_VALUE)[merged], -1, merged).astype(np.int32)[codes]
    blank = {role: _blank_rows(cells[role]) for role in _FOR_THE_ORDER if role in cells}
    order = continued(written) if is_written_once(written, blank["user"]) else written
    sources = {role: source for role, gaps in blank.items() if (source := sources_in_order(order, gaps)) is not None}
    if not sources or not decisions.decide("fill_down", True, YES_NO):
        return written
    for role, source in sources.items():
        cells[role] = cells[role].take(source)
    names = " and ".join(f"“{decisions.chosen(role)}”" for role in sources)
    decisions.notes.append(f"Empty cells under {names} were filled from another line of the same order.")
    return order


def is_written_once(order: np.ndarray, no_user: np.ndarray) -> bool:
    """As where a spreadsheet merges cells: the further lines of an order have neither its id nor its customer."""
    gaps = order < 0
    if gaps[0] or not gaps.any() or not no_user[gaps].all():
        return False
    return bool(np.bincount(order[~gaps]).max() == 1)


def continued(order: np.ndarray) -> np.ndarray:
    return order[np.maximum.accumulate(np.where(order >= 0, np.arange(len(order)), 0))]


def sources_in_order(order: np.ndarray, blank: np.ndarray) -> np.ndarray | None:
    """For each row the row to take its cell from: its own, or the first filled one of its order. None if all own."""
    if not blank.any():
        return None
    filled = np.flatnonzero(~blank & (order >= 0))[::-1]
    first = np.full(order.max() + 2, -1, np.int32)  # the last is for rows in no order
    first[order[filled]] = filled
    borrows = blank & (first[order] >= 0)
    return np.where(borrows, first[order], np.arange(len(order), dtype=np.int32)) if borrows.any() else None


def _blank_rows(column: Column) -> np.ndarray:
    if pa.types.is_dictionary(column.type):
        codes, distinct = encode(column)
        return is_blank(as_text(distinct))[codes]
    return is_blank(column) if pa.types.is_string(column.type) else column.is_null().to_numpy(zero_copy_only=False)
