"""Prices and line totals."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import Column, as_text, encode, folded, tidy
from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.values.numbers import read_numbers

CURRENCY = r"(?:us|[rac])?\p{Sc}|usd|eur|gbp|chf|jpy|cny|inr|brl|pln|sek|zł|kč|kr\.?|руб\.?|円|元|원"


def read_money(column: Column, separator: str = "") -> np.ndarray:
    """NaN where a cell is no amount. Accountants write −5 as (5)."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return read_numbers(column, Decisions()).values
    codes, distinct = encode(column)
    bare = pc.replace_substring_regex(folded(tidy(as_text(distinct))), rf" ?(?:{CURRENCY}) ?", "")
    return read_numbers(pc.replace_substring_regex(bare, r"^\((.*)\)$", r"-\1"), Decisions(), separator).values[codes]
