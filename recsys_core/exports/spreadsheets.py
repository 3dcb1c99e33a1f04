"""Tables as files that a spreadsheet opens without changing them."""

import codecs
import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

EXCEL_ROWS = 1_048_575  # below the headings
_FORMULA = r"^[=+\-@\t\r]"
_NUMBER = r"^[+-][0-9]+([.,][0-9]+)?$"
_NARROWEST, _WIDEST = 8, 60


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
    runs = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    return pc.if_else(runs, pc.binary_join_element_wise("'", texts, ""), texts)


def excel_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Text is stored as text, so nothing is run and 007 keeps its zeros."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    # Otherwise it would work in temporary files, and a visitor's data is never to be put on disk.
    with Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for title, table in sheets.items():
            if len(table) > EXCEL_ROWS:
                raise ValueError(f"{len(table):,} rows do not fit on an Excel sheet.")
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            for place, (heading, column) in enumerate(table.items()):
                sheet.write_string(0, place, str(heading), bold)
                _write_column(sheet, place, column)
    return file.getvalue()


def _write_column(sheet: Any, place: int, column: pd.Series) -> None:
    longest = max(len(str(cell)) for cell in [f"{column.name}  ", *column.head(200)])
    sheet.set_column(place, place, min(max(longest + 2, _NARROWEST), _WIDEST))
    for row, cell in enumerate(column.tolist(), 1):
        if not isinstance(cell, str):
            if pd.notna(cell):
                sheet.write_number(row, place, cell)
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such text for its own markup, and would copy it into the file unescaped.
            sheet.write_rich_string(row, place, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(row, place, cell)
