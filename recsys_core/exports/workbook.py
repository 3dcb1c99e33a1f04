"""Tables as an Excel file.

XlsxWriter writes the workbook, its headings and every text, with all the escaping. It takes 5 µs a cell, though, so the
rows, which hold only numbers and references to those texts, are put together a column at a time and set into its file.
"""

import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.compute import checkpoint, spans

EXCEL_ROWS = 1_048_575  # below the headings
_LONGEST_TEXT = 32_000  # a cell holds 32,767 characters
_NARROWEST, _WIDEST = 8, 60
_BLOCK_CELLS = 100_000


class _Column(NamedTuple):
    values: pa.Array  # numbers, or places in the workbook's table of texts; null for an empty cell
    cell_type: str


def excel_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Text is stored as text, so nothing is run and 007 keeps its zeros."""
    from xlsxwriter import Workbook

    frame, texts, bodies = io.BytesIO(), dict[str, int](), {}
    # Otherwise it would work in temporary files, and a visitor's data is never to be put on disk.
    with Workbook(frame, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for number, (title, table) in enumerate(sheets.items(), 1):
            if len(table) > EXCEL_ROWS:
                raise ValueError(f"{len(table):,} rows do not fit on an Excel sheet.")
            sheet = book.add_worksheet(title)
            bodies[f"xl/worksheets/sheet{number}.xml"] = [_column(sheet, texts, cells) for _, cells in table.items()]
            _write_frame(sheet, texts, table, bold)
    return _with_rows(frame, bodies)


def _write_frame(sheet: Any, texts: dict[str, int], table: pd.DataFrame, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    for place, (heading, column) in enumerate(table.items()):
        _write_text(sheet, texts, str(heading), place, bold)
        longest = max(len(str(cell)) for cell in [f"{heading}  ", *column.head(200)])
        sheet.set_column(place, place, min(max(longest + 2, _NARROWEST), _WIDEST))
    if len(table):  # a stand-in for the rows, so that the sheet states its true extent
        sheet.write_number(len(table), 0, 0)


def _write_text(sheet: Any, texts: dict[str, int], text: str, column: int = 0, *style: Any) -> int:
    """Into the first row. A text keeps its place in the table of texts when its cell is written over."""
    text = text[:_LONGEST_TEXT]
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such text for its own markup, and would copy it into the file unescaped.
        sheet.write_rich_string(0, column, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(0, column, text, *style)
    return texts.setdefault(text, len(texts))


def _column(sheet: Any, texts: dict[str, int], cells: pd.Series) -> _Column:
    if pd.api.types.is_numeric_dtype(cells):
        numbers = cells.to_numpy(float, na_value=np.nan)
        return _Column(pa.array(numbers, mask=~np.isfinite(numbers)), "n")
    codes, distinct = pd.factorize(cells)
    places = [_write_text(sheet, texts, text) if text else None for text in map(str, distinct.tolist())]
    return _Column(pa.array(places, pa.int32()).take(pa.array(codes, mask=codes < 0)), "s")


def _with_rows(frame: io.BytesIO, bodies: dict[str, list[_Column]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(frame) as parts, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as whole:
        for name in parts.namelist():
            content = parts.read(name)
            with whole.open(name, "w") as part:
                if name in bodies:
                    part.write(b"".join(content.partition(b"</row>")[:2]))
                    part.writelines(_rows(bodies[name]))
                    content = content[content.index(b"</sheetData>") :]
                part.write(content)
    return file.getvalue()


def _rows(columns: list[_Column]) -> Iterator[bytes]:
    from xlsxwriter.utility import xl_col_to_name

    numbers, join = np.arange(len(columns[0].values)) + 2, pc.binary_join_element_wise
    for span in spans(len(numbers), max(1, _BLOCK_CELLS // len(columns))):
        checkpoint()
        row = pa.array(numbers[span]).cast(pa.string())
        cells = [_cells(xl_col_to_name(place), row, column, span) for place, column in enumerate(columns)]
        yield "".join(join('<row r="', row, '">', *cells, "</row>", "", null_handling="skip").to_pylist()).encode()


def _cells(letters: str, row: pa.Array, column: _Column, span: slice) -> pa.Array:
    values, kind = column.values[span].cast(pa.string()), column.cell_type
    return pc.binary_join_element_wise(f'<c r="{letters}', row, f'" t="{kind}"><v>', values, "</v></c>", "")
