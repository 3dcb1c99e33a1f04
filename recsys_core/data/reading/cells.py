"""Columns as Arrow arrays. Work is done once for each distinct cell and then spread over the rows."""

import unicodedata
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Column = pa.ChunkedArray | pa.Array

# How programs and people write "nothing here". In an id column these are ids like any other.
NO_VALUE = ("", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "nil", "\\n", "<na>", "-", "--", "–", "—", "?")


def encode(column: Column) -> tuple[np.ndarray, pa.Array]:
    """The column's distinct cells, and for each row the position of its cell among them."""
    if not pa.types.is_dictionary(column.type):
        column = pc.dictionary_encode(column, null_encoding="encode")
    if isinstance(column, pa.ChunkedArray):
        if column.num_chunks != 1:
            # The chunks of one encoding share a dictionary, which Arrow's own concatenation would compare.
            indices = pa.chunked_array([chunk.indices for chunk in column.chunks], pa.int32())
            distinct = column.chunks[-1].dictionary if column.chunks else pa.array([], column.type.value_type)
            return indices.to_numpy(), distinct
        column = column.chunk(0)
    return column.indices.to_numpy(), column.dictionary


def compact(column: Column) -> Column:
    """A repetitive column in encoded form, which is smaller and quicker to interpret again."""
    head = column[:20_000]
    if len(column) < 1000 or len(pc.unique(head)) > 0.9 * len(head):
        return column
    return pa.DictionaryArray.from_arrays(*encode(column), safe=False)


def as_text(column: Column) -> pa.Array:
    """Cells as text, with "" for a missing one. A whole number has no fraction: 17850.0 is "17850"."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**63))
        digits = pc.if_else(whole, column, 0).cast(pa.int64(), safe=False).cast(pa.string())
        text = pc.if_else(whole, digits, pc.if_else(pc.is_nan(column), "", text))
    return text.fill_null("")


def tidy(text: pa.Array) -> pa.Array:
    """Without what nobody can see: padding, and the difference between two ways to store an accent."""
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = normalized(text, "NFC")
    return pc.utf8_trim(text, " \t\r\n\0\u00a0\u200b\u3000\ufeff")


def normalized(text: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    # Arrow's utf8_normalize leaves accents decomposed in some versions.
    return pa.array([unicodedata.normalize(form, cell) for cell in text.to_pylist()], pa.string())


def matches(text: Column, pattern: str) -> np.ndarray:
    """Whether each cell as a whole fits the pattern, in any letter case."""
    return flags(pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True))


def is_blank(text: Column) -> np.ndarray:
    return flags(pc.or_(pc.equal(pc.binary_length(text), 0), pc.ascii_is_space(text)))


def is_among(text: Column, words: Sequence[str]) -> np.ndarray:
    return flags(pc.is_in(pc.utf8_lower(text), pa.array(words, pa.string())))


def flags(mask: Column) -> np.ndarray:
    return mask.to_numpy(zero_copy_only=False)


def cast_or_none(column: Column, to: pa.DataType) -> np.ndarray | None:
    """The quick way for a clean column. Arrow is slow to fail on a long one, so a few cells go first."""
    try:
        column[:50].cast(to)
        return column.cast(to).to_numpy(zero_copy_only=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
