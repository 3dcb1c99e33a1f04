"""One sheet of a workbook, as CSV text, so that titles and headers are found in one place."""

import csv
import io
from typing import Any
from zipfile import ZipFile

from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.formats.header import names_user_and_item
from recsys_core.errors import DataError


def is_workbook(archive: ZipFile) -> bool:
    names = archive.namelist()
    return any(name.startswith("xl/workbook.") for name in names) or {"mimetype", "content.xml"} <= set(names)


def is_xls(data: bytes) -> bool:
    """A workbook with a password, or a Word file, has the same start."""
    return any(name.encode("utf_16_le") in data for name in ("Workbook\0", "Book\0"))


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
    text = io.TextIOWrapper(content := io.BytesIO(), "utf_8", newline="", write_through=True)
    if sheet.height:
        # The rows come from the top of the sheet, so that line numbers are row numbers.
        csv.writer(text).writerows(map(_text, row) for row in sheet.iter_rows())
    return content.getvalue()


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(cell).replace("\n", " ").replace("\r", "")
