"""Tells a list of items in a cell from a title with a comma in it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import encode, matches

LIST_SEPARATORS = {
    "|": "Pipe",
    ";": "Semicolon",
    "\n": "Line break",
    ",": "Comma",
    " / ": "Slash",
    " + ": "Plus",
    " ": "Space",
}
_SOME_CELLS, _FEWEST_LISTS, _WANDERING = 0.2, 3, 0.4
_CODES = r"\[?([a-z]{0,4}[-_]?\d+ ?)+\]?"


def split_lists(text: pa.Array, separator: str) -> tuple[np.ndarray, pa.Array]:
    """Each item's cell, and the item. The brackets and quotes of ["a", "b"] go."""
    bracketed = pc.match_substring_regex(text, r"(?s)^\[.*\]$")
    lists = pc.split_pattern(pc.if_else(bracketed, pc.utf8_slice_codeunits(text, 1, -1), text), separator)
    rows, items = pc.list_parent_indices(lists).to_numpy(), pc.utf8_trim_whitespace(pc.list_flatten(lists))
    return rows, pc.if_else(bracketed.take(rows), pc.utf8_trim(items, "\"'"), items)


def list_separator(cells: pa.Array) -> str | None:
    """In lists, an item comes first in one cell and later in another. The parts of "Mug, blue" keep their places."""
    cells = pc.unique(cells)
    for separator in LIST_SEPARATORS:
        several = pc.match_substring(cells, separator).true_count
        if several < max(_FEWEST_LISTS, _SOME_CELLS * len(cells)):
            continue
        if separator == " " and not matches(cells, _CODES).all():
            continue
        rows, items = split_lists(cells, separator)
        codes, first = encode(items)[0], np.diff(rows, prepend=-1) != 0
        wanders = np.isin(codes, np.intersect1d(codes[first], codes[~first]))
        if wanders.mean() > _WANDERING or matches(cells, r"\[.*\]").all():
            return separator
    return None
