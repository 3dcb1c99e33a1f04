"""How a text file is written: its encoding, separator and quoting."""

import codecs
import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from recsys_core.data.reading.decisions import YES_NO, Decisions, Option
from recsys_core.errors import DataError

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 with no byte-order mark",
    "cp1252": "Western (Windows, Latin-1)",
    "mac_roman": "Western (old Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "cp949": "Korean",
    "latin_1": "Any bytes (ISO 8859-1)",
}
# A tie goes to the earlier one, since commas and spaces also occur inside cells.
SEPARATORS = {"::": "Two colons", "\t": "Tab", ";": "Semicolon", "|": "Pipe", ",": "Comma", " ": "Space"}
HEAD_LINES, _HEAD_BYTES = 200, 1_000_000
csv.field_size_limit(max(csv.field_size_limit(), 4 * _HEAD_BYTES))  # a long review is still a cell
_PADDED_SHARE, _SPACE_HANDICAP = 0.6, 2.5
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

    def split(self, lines: list[bytes]) -> dict[int, list[str]]:
        """The cells of each row, by the number of lines above it."""
        reader = csv.reader(
            (line.decode(errors="replace") for line in lines),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            escapechar="\\" if self.backslashes else None,
        )
        rows, above = {}, 0
        with suppress(csv.Error):  # an endless cell; the full parse names its line
            for cells in reader:
                rows[above], above = [cell.strip() for cell in cells], reader.line_num
        return rows


def to_utf8(data: bytes, decisions: Decisions) -> bytes:
    guess = None
    if "encoding" not in decisions.given:
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        guess = best and best.encoding
    encoding = decisions.decide("encoding", guess, [Option(*pair) for pair in ENCODINGS.items()])
    if encoding is None:
        raise DataError(
            "The file is not UTF-8, UTF-16 or Western text. If it is text, choose its encoding, "
            "such as encoding='cp1251'."
        )
    if guess == "utf_8":  # checked just now, and a large file is worth not copying
        return data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (LookupError, ValueError) as error:
        raise DataError(f"The file cannot be read with encoding={encoding!r}: {error}.") from error


def head_lines(text: bytes, count: int = HEAD_LINES) -> list[bytes]:
    size = 20_000
    while len(lines := text[:size].splitlines(keepends=True)) <= count and size < len(text):
        if size > _HEAD_BYTES * count / HEAD_LINES:
            break
        size *= 4
    return (lines if size >= len(text) else lines[:-1])[:count]


def find_dialect(text: bytes, decisions: Decisions) -> Dialect:
    head = b"".join(head_lines(text))
    if declared := re.match(rb'"?sep=([!#-~\t])', head, re.I):
        guess = declared[1].decode()
    else:
        guess = max(SEPARATORS, key=lambda separator: _fit(head, separator))
    separator = decisions.decide("separator", guess, [Option(*pair) for pair in SEPARATORS.items()])
    if (not separator.isprintable() and separator not in "\t\x01\x1f") or '"' in separator:
        raise DataError(f"separator={separator!r} cannot separate cells.")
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
    rows = dialect.split(dialect.regularize(head).splitlines(keepends=True)).values()
    widths = Counter(len(row) for row in rows if any(row))
    split = [count for width, count in widths.items() if width > 1]
    fit = (sum(split) + max(split, default=0)) / max(widths.total(), 1)
    return fit / _SPACE_HANDICAP if separator == " " else fit
