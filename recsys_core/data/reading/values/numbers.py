"""Numbers as people write them: 4.5, 4,5, 1 234,5, "4 stars", yes and no."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import (
    NO_VALUE,
    Column,
    as_text,
    cast_or_none,
    encode,
    folded,
    is_among,
    matches,
    tidy,
)
from recsys_core.data.reading.decisions import Decisions, Option

_MARKS = (Option(".", "Point, as in 1,234.5"), Option(",", "Comma, as in 1.234,5"))
_WITH_POINT = r"[-+]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)(e[-+]?\d{1,3})?"
_WITH_COMMA = r"[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)(e[-+]?\d{1,3})?"
TICKS = ("x", "yes", "y", "true", "✓", "✔")
_REWRITES = (
    ("−", "-"),
    (r"(\d)[ '’](\d{3})", r"\1\2"),
    (r"^([-+\d.,]+)( ?stars?| ?(/|out of) ?(5|10|100)( stars)?| [-–=] \pL.*| \(\pL.*\))$", r"\1"),
    (f"^({'|'.join(TICKS)})$", "1"),
    (r"^(no|n|false)$", "0"),
)
_LARGEST = 1e15  # past this, a number is no rating or count, and sums of such overflow


class Numbers(NamedTuple):
    values: np.ndarray  # NaN where a cell is blank or is not a number
    blank: np.ndarray


def read_numbers(column: Column, decisions: Decisions, separator: str = "") -> Numbers:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return Numbers(np.where(np.abs(values) < _LARGEST, values, np.nan), np.isnan(values))
    codes, distinct = encode(column)
    text = tidy(as_text(distinct))
    values = _parse(text, decisions, separator)
    return Numbers(np.where(np.abs(values) < _LARGEST, values, np.nan)[codes], is_among(text, NO_VALUE)[codes])


def _parse(text: pa.Array, decisions: Decisions, separator: str) -> np.ndarray:
    point_is_decimal = separator != ";" and decisions.given.get("decimal") != ","
    if point_is_decimal and (clean := cast_or_none(text, pa.float64())) is not None:
        decisions.decide("decimal", ".", _MARKS)
        return clean
    text = folded(text)
    for pattern, replacement in _REWRITES:
        text = pc.replace_substring_regex(text, pattern, replacement)
    with_point, with_comma = matches(text, _WITH_POINT), matches(text, _WITH_COMMA)
    by_point = _floats(pc.replace_substring(text, ",", ""), with_point)
    by_comma = _floats(pc.replace_substring(pc.replace_substring(text, ".", ""), ",", "."), with_comma)
    either = with_point & with_comma & (by_point != by_comma)
    points, commas = (with_point & ~with_comma).any(), (with_comma & ~with_point).any()
    # Files are separated by semicolons where the comma is the decimal mark.
    guess = "," if commas > points or (commas == points and either.any() and separator == ";") else "."
    question = ""
    if either.any() and points == commas:
        at = int(either.argmax())
        if separator == ";" or "," in text[at].as_py():
            question = f"Does “{text[at]}” mean {by_point[at]:g} or {by_comma[at]:g}?"
    if decisions.decide("decimal", guess, _MARKS, question) == ",":
        return np.where(with_comma, by_comma, by_point)
    return np.where(with_point, by_point, by_comma)


def _floats(text: pa.Array, valid: np.ndarray) -> np.ndarray:
    return pc.if_else(pa.array(valid), text, "nan").cast(pa.float64()).to_numpy()
