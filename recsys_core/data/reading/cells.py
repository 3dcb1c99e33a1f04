"""Columns as Arrow arrays. Work is done once for each distinct cell and then spread over the rows."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Column: TypeAlias = pa.ChunkedArray | pa.Array

# How programs and people write "nothing here". In an id column these are ids like any other.
NO_VALUE = ("", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "nil", "\\n", "<na>", "-", "--", "–", "—", "?")
_WORTH_COMPACTING, _ROWS_TRIED, _MOSTLY_DISTINCT, _LONG_CELL = 1000, 20_000, 0.9, 1000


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
    """The same text in a form that is smaller and quicker to interpret: encoded, or as whole numbers."""
    if len(column) < _WORTH_COMPACTING or column.nbytes > _LONG_CELL * len(column):
        return column
    head = column[:_ROWS_TRIED]
    if len(pc.unique(head)) < _MOSTLY_DISTINCT * len(head):
        codes, distinct = encode(column)
        narrow = codes.astype(np.min_scalar_type(-len(distinct)), copy=False)
        return pa.DictionaryArray.from_arrays(narrow, distinct, safe=False)
    # A sign, a space or a leading zero sorts before "1". Without them a number gives back its cell exactly.
    if pc.min(column).as_py() >= "1" and (numbers := cast_or_none(column, pa.int64())) is not None:
        return pa.array(numbers)
    return column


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


def shortened(column: Column, longest: int) -> Column:
    """Cells cut to this many letters, before anything copies them."""
    if pa.types.is_dictionary(column.type) and pa.types.is_string(column.type.value_type):
        codes, distinct = encode(column)
        return pa.DictionaryArray.from_arrays(codes, shortened(distinct, longest), safe=False)
    if not pa.types.is_string(column.type) or (pc.max(pc.binary_length(column)).as_py() or 0) <= longest:
        return column
    # Arrow sets aside room for the whole of what it is given.
    parts = (column[at : at + _WORTH_COMPACTING] for at in range(0, len(column), _WORTH_COMPACTING))
    cut = (as_text(pc.utf8_slice_codeunits(part, 0, longest)) for part in parts)
    return pa.chunked_array([pa.concat_arrays([part]) for part in cut])


def tidy(text: pa.Array) -> pa.Array:
    """Without what nobody can see: padding, no-break spaces, and the two ways to store an accent."""
    spaced = pc.replace_substring(pc.utf8_normalize(text, form="NFC"), "\u00a0", " ")
    return pc.utf8_trim(spaced, " \t\r\n\0\u200b\u3000\ufeff")


def folded(text: pa.Array) -> pa.Array:
    """In lower case, with full-width letters and digits as ordinary ones."""
    return pc.utf8_lower(pc.utf8_normalize(text, form="NFKC"))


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


def release_memory() -> None:
    """Arrow keeps freed memory for itself, where NumPy cannot use it."""
    pa.default_memory_pool().release_unused()
