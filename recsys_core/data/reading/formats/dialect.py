"""How a text file is written: its separator and quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from recsys_core.data.reading.decisions import YES_NO, Decisions, Option
from recsys_core.data.reading.refusal import Refusal
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE

# A tie goes to the earlier one, since commas and spaces also occur inside cells.
SEPARATORS = {"::": "Two colons", "\t": "Tab", ";": "Semicolon", "|": "Pipe", ",": "Comma", " ": "Space"}
HEAD_LINES, _FEWEST_LINES, _HEAD_BYTES, _LONGEST_LINE = 200, 4, MEGABYTE, 20 * MEGABYTE
csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))  # a long review is still a cell
_PADDED_SHARE, _SPACE_HANDICAP, _ANY_FIT = 0.6, 2.5, 0.3
_STAND_IN = "\x1f"  # CSV parsers take a separator of one byte only


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool = True
    backslashes: bool = False  # a quote inside a cell is \" instead of ""
    padded: bool = False  # a space follows each separator

    @property
    def delimiter(self) -> str:
        return self.separator if len(self.separator.encode()) == 1 else _STAND_IN

    def regularize(self, text: bytes) -> bytes:
        """The text in a form that a CSV parser can split, on the same lines."""
        separator = self.separator.encode()
        if self.separator == " ":
            return re.sub(rb"(?<![^ \r\n]) +| +(?![^\r\n])", b"", text.replace(b"\t", b" "))
        if self.padded:
            text = text.replace(separator + b' "', separator + b'"')
        return text if self.delimiter == self.separator else text.replace(separator, _STAND_IN.encode())

    def rows(self, text: bytes) -> Iterator[tuple[int, list[str]]]:
        """The cells of each row, after the number of lines above it."""
        reader = csv.reader(
            io.TextIOWrapper(io.BytesIO(text), "utf_8", errors="replace", newline=""),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            escapechar="\\" if self.backslashes else None,
        )
        above = 0
        try:
            for cells in reader:
                yield above, list(map(str.strip, cells))
                above = reader.line_num
        except csv.Error as error:
            raise DataError(f"Line {above + 1:,} has a cell of over {_LONGEST_LINE // MEGABYTE} MB.") from error

    def split(self, text: bytes) -> dict[int, list[str]]:
        """Equal cells share their text, since a wide sheet has a million in its first rows."""
        known: dict[str, str] = {}
        return {above: list(map(known.setdefault, row, row)) for above, row in self.rows(text)}


def head_lines(text: bytes, count: int = HEAD_LINES) -> list[bytes]:
    size = 20_000
    while len(lines := text[:size].splitlines(keepends=True)) <= count and size < len(text):
        if size > (_HEAD_BYTES * count / HEAD_LINES if len(lines) > _FEWEST_LINES else _LONGEST_LINE):
            break
        size *= 4
    return (lines if size >= len(text) else lines[:-1])[:count]


def find_dialect(text: bytes, decisions: Decisions) -> Dialect:
    lines = head_lines(text)
    head = b"".join([line for line in lines if len(line) < _HEAD_BYTES] or [text[:_HEAD_BYTES]])
    if declared := re.match(rb'"?sep=([!#-~\t])', head, re.I):
        guess = declared[1].decode()
    else:
        fits = {separator: _fit(head, separator) for separator in SEPARATORS}
        guess = max(fits, key=fits.__getitem__) if max(fits.values()) > _ANY_FIT else ","
    separator = decisions.decide("separator", guess, [Option(*pair) for pair in SEPARATORS.items()])
    if (not separator.isprintable() and separator not in "\t\x01\x1f") or '"' in separator:
        raise Refusal(f"{separator!r} cannot be the separator.", "separator")
    quotes = decisions.decide("quotes", separator != "::" and not _has_bare_quotes(head, separator), YES_NO)
    ordinary = rb'[^"\r\n' + re.escape(separator.encode()) + rb"]"
    backslashes = quotes and b"\\" in text and re.search(rb'\\"' + ordinary, text) is not None
    return Dialect(separator, quotes, backslashes, _is_padded(head, separator))


def _is_padded(head: bytes, separator: str) -> bool:
    return head.count(f"{separator} ".encode()) > _PADDED_SHARE * head.count(separator.encode())


def _has_bare_quotes(head: bytes, separator: str) -> bool:
    """Programs that write tabs or pipes often quote nothing, so a title may well start with a quote."""
    gap = re.escape(separator.encode())
    return separator in "\t|" and re.search(rb'(?m)(^|%b)"[^"\r\n%b]+" \w' % (gap, gap), head) is not None


def _fit(head: bytes, separator: str) -> float:
    """High when the separator splits every row, and each into as many cells."""
    dialect = Dialect(separator, padded=_is_padded(head, separator))
    widths = Counter(len(row) for _, row in dialect.rows(dialect.regularize(head)) if any(row))
    split = [count for width, count in widths.items() if width > 1]
    fit = (sum(split) + max(split, default=0)) / max(widths.total(), 1)
    return fit / _SPACE_HANDICAP if separator == " " else fit
