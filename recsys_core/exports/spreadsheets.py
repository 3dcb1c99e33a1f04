"""Tables as CSV files in which a spreadsheet finds nothing to run."""

import codecs
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_FORMULA = r"^[=+\-@＝＋－＠\t\r\n]"
_NUMBER = r"^[+-][0-9]+([.,][0-9]+)?$"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run gets a leading apostrophe. The byte-order mark keeps accents in Excel."""
    headings = _defused(pa.array(map(str, table.columns), pa.string())).to_pylist()
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table([_csv_column(column) for _, column in table.items()], headings), file)
    return file.getvalue()


def _csv_column(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    texts = column.astype("category").cat
    distinct = _defused(pa.array(texts.categories.astype(str).to_numpy(object), pa.string()))
    codes = texts.codes.to_numpy()
    return pa.DictionaryArray.from_arrays(codes, distinct, mask=codes < 0)


def _defused(texts: pa.Array) -> pa.Array:
    return pc.if_else(_would_run(texts), pc.binary_join_element_wise("'", texts, ""), texts)


def _would_run(texts: pa.Array) -> pa.Array:
    return pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))


def changed_in_csv(texts: np.ndarray) -> np.ndarray:
    """Those that gain an apostrophe."""
    return texts[_would_run(pa.array(texts, pa.string())).to_numpy(zero_copy_only=False)]
