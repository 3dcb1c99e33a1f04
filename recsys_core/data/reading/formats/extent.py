"""How large a workbook's sheets are. Each is loaded as a full rectangle, which one far cell can make huge."""

import re
import struct
from collections.abc import Iterable, Iterator
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from recsys_core.data.reading.size import SPARE_LINES, check_bytes, check_cells, check_shape
from recsys_core.limits import MEGABYTE, Limits

Extent = tuple[int, int]  # rows and columns

_CELL_WEIGHT = 8  # a workbook's cell takes this many times the memory of a text file's
_PLACE = rb"""(?:[^<>]*?\s)?r\s*=\s*["']"""
_FILLED_CELL = re.compile(rb"<(?:[\w.-]+:)?c\s" + _PLACE + rb"""\$?([A-Za-z]{1,3})\$?(\d+)["'][^<>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"<(?:[\w.-]+:)?c(?:>|\s(?!" + _PLACE + rb"))")
_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.S)


def check_extents(extents: Iterable[Extent], limits: Limits) -> None:
    area = 0
    for rows, columns in extents:
        area += rows * columns
        check_shape(rows - SPARE_LINES, columns, limits)
        check_cells(area, limits, _CELL_WEIGHT)


def xls_extents(data: bytes) -> Iterator[Extent]:
    for record in _DIMENSIONS.finditer(data):
        top, bottom, left, right = struct.unpack("<IIHH", record[1])
        if top <= bottom <= 2**16 and left <= right <= 2**8:
            yield bottom - top, right - left


def zipped_extents(archive: ZipFile, limits: Limits) -> Iterator[Extent]:
    """Of an .xlsx or .ods file."""
    check_bytes(sum(entry.file_size for entry in archive.infolist()), limits)
    for name in archive.namelist():
        if name.endswith(".xml") and "sharedStrings" not in name:
            with archive.open(name) as stream:
                extents = None if name == "content.xml" else _by_references(stream)
            if extents is None:
                with archive.open(name) as stream:
                    extents = _Walk().through(stream)
            yield from extents


def _by_references(stream: IO[bytes]) -> list[Extent] | None:
    """The quick way, where each cell says where it is. None if some do not."""
    rows, columns, rest = 0, 0, b""
    while block := stream.read(MEGABYTE):
        text = rest + block
        rest = text[text.rfind(b"<") :][:MEGABYTE]
        if _UNPLACED_CELL.search(text, 0, len(text) - len(rest)):
            return None
        if cells := _FILLED_CELL.findall(text):
            letters, numbers = zip(*cells, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *(_column_number(one.decode()) for one in set(letters)))
    return [(rows, columns)]


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _Walk:
    """Follows rows and cells that give their place only by their order, or stand for several."""

    def __init__(self) -> None:
        self.extents: list[Extent] = [(0, 0)]
        self.row = self.column = 0

    def through(self, stream: IO[bytes]) -> list[Extent]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(stream)
        return self.extents

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        about = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        if tag == "table":
            self.extents.append((0, 0))
            self.row = 0
        elif tag in ("row", "table-row"):
            self.row, self.column = int(about.get("r") or self.row + int(about.get("number-rows-repeated", 1))), 0
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self.column += int(about.get("number-columns-repeated", 1))
            if place := re.fullmatch(r"([A-Za-z]+)(\d+)", about.get("r", "")):
                self.row, self.column = int(place[2]), _column_number(place[1])
        if tag in ("v", "is") or about.keys() & {"value-type", "value", "formula"}:
            rows, columns = self.extents[-1]
            self.extents[-1] = max(rows, self.row), max(columns, self.column)
