"""One sheet of a workbook, as CSV text, so that titles and headers are found in one place."""

import csv
import io
import re
from typing import Any
from zipfile import ZipFile

from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.formats.archives import extract
from recsys_core.data.reading.formats.header import names_user_and_item
from recsys_core.data.reading.size import SPARE_LINES, check_bytes, check_cells, check_shape
from recsys_core.errors import DataError
from recsys_core.limits import Limits

_FILLED_FAR_CELL = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_CELL_ROW = re.compile(rb'<c r="[A-Z]+(\d+)"')
_CELL_WEIGHT = 8  # a workbook's cell takes this many times the memory of a text file's


def is_workbook(archive: ZipFile) -> bool:
    return any(name.startswith("xl/workbook.") for name in archive.namelist())


def check_workbook(archive: ZipFile, limits: Limits) -> None:
    """Each sheet is loaded as a full rectangle, which one stray cell far from the table can make huge."""
    check_bytes(sum(entry.file_size for entry in archive.infolist()), limits)
    area = 0
    for entry in archive.infolist():
        if entry.filename.startswith("xl/worksheets/"):
            sheet = extract(archive, entry.filename)
            last = _CELL_ROW.match(sheet, max(sheet.rfind(b"<c ", 0, max(sheet.rfind(b"</c>"), 0)), 0))
            rows = int(last[1]) if last else 1
            columns = max(map(_column_number, set(_FILLED_FAR_CELL.findall(sheet))), default=1)
            area += rows * columns
            check_shape(rows - SPARE_LINES, columns, limits)
            check_cells(area, limits, _CELL_WEIGHT)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def sheet_as_csv(data: bytes, decisions: Decisions) -> bytes:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    tables = [name for name, sheet in sheets.items() if sheet.height > 1 and sheet.width > 1]
    if not tables:
        raise DataError("No sheet of the workbook holds a table of two or more rows and columns.")
    tables.sort(key=lambda name: -sheets[name].height * sheets[name].width)
    headed = [
        name
        for name in tables
        if any(names_user_and_item(list(map(_text, row))) for row in sheets[name].to_python(nrows=20))
    ]
    likely = headed or tables
    question = "The workbook has several tables. Which has the ratings or clicks?" if len(likely) > 1 else ""
    sheet = sheets[decisions.pick("sheet", likely[0], list(sheets), question)]
    text = io.StringIO()
    if sheet.height:
        # The rows come from the top of the sheet, so that line numbers are row numbers.
        csv.writer(text).writerows(map(_text, row) for row in sheet.iter_rows())
    return text.getvalue().encode()


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(cell).replace("\n", " ").replace("\r", "")
