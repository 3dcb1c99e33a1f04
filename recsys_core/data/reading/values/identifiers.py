"""Id columns. An id is its text: 007, 7 and NA are three ids."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import Column, as_text, encode, flags, matches, tidy

_DIGITS = "0123456789"
# What shops put where a guest has no customer id.
PLACEHOLDER_IDS = ("0", "0.0", "-1", "guest", "anonymous")


class Ids(NamedTuple):
    codes: np.ndarray  # for each row, a position in `texts`
    texts: pa.Array  # distinct and in natural order; may hold ""

    def rows_with(self, chosen: np.ndarray) -> np.ndarray:
        """A mask over the distinct texts, spread over the rows."""
        return chosen[self.codes] if chosen.any() else np.zeros(len(self.codes), bool)

    def take(self, rows: np.ndarray) -> "Ids":
        return Ids(self.codes[rows], self.texts)


def read_ids(column: Column, verbatim: bool = False) -> Ids:
    codes, distinct = encode(column)
    text = as_text(distinct)
    merged, texts = encode(text if verbatim else _without_zero_fractions(tidy(text)))
    order = _natural_order(texts)
    rank = np.empty(len(texts), np.int32)
    rank[order] = np.arange(len(texts), dtype=np.int32)
    return Ids(rank[merged][codes], texts.take(order))


def _without_zero_fractions(text: pa.Array) -> pa.Array:
    """Spreadsheets and pandas write the id 17850 as 17850.0. Beside 1.1, though, 1.0 is an id of its own."""
    if not flags(pc.ends_with(text, "0")).any() or not pc.any(pc.match_substring_regex(text, "[.,]0")).as_py():
        return text
    if matches(text, r"-?\d+[.,]\d*[1-9]\d*").any():
        return text
    return pc.replace_substring_regex(text, r"^(-?\d+)[.,]00?$", r"\1")


def _natural_order(texts: pa.Array) -> np.ndarray:
    """Alphabetical, but by size for a number at the end: u2 comes before u10."""
    stem = pc.utf8_rtrim(texts, _DIGITS)
    keys = pa.table({"stem": pc.utf8_lower(stem), "length": pc.binary_length(texts), "text": texts})
    return pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
