"""The first step: whatever the source is, make a table of it."""

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import ZipFile

import pandas as pd

from recsys_core.data.reading.cells import release_memory
from recsys_core.data.reading.decisions import Decisions, Unparsed
from recsys_core.data.reading.formats.archives import gunzip, unzip
from recsys_core.data.reading.formats.delimited import from_text
from recsys_core.data.reading.formats.dialect import Dialect, find_dialect
from recsys_core.data.reading.formats.encoding import to_utf8
from recsys_core.data.reading.formats.extent import check_extents, xls_extents, zipped_extents
from recsys_core.data.reading.formats.frames import from_frame, from_parquet
from recsys_core.data.reading.formats.records import from_json, is_json
from recsys_core.data.reading.formats.workbook import is_workbook, is_xls, sheet_as_csv
from recsys_core.data.reading.keywords import FILE_KEYWORDS, is_record
from recsys_core.data.reading.size import check_bytes
from recsys_core.data.reading.table import Table
from recsys_core.errors import DataError
from recsys_core.limits import Limits, python_limits

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | pd.DataFrame

_GZIP, _ZIP, _PARQUET = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06"), b"PAR1\x15"
_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    "an Office file with a password, or one that is no workbook": (_OFFICE,),
    "a PDF": (b"%PDF-",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff"),
    "a Python pickle": (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
    "a database": (b"SQLite format",),
    "JSON that is no list of records": (b"[[", b"[\n", b"[\r"),
    "a web page or XML": (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"),
    "an archive other than a single .zip or .gz": (_GZIP, *_ZIP, b"7z\xbc", b"Rar!", b"\xfd7zXZ", b"BZh91AY"),
}


def parse(source: Source, choices: Mapping[str, Any] | None = None, *, limits: Limits | None = None) -> Table:
    """Of the choices, only those in FILE_KEYWORDS matter here. A format is told by content, not by name."""
    limits = limits or python_limits()
    choices = choices or {}
    decisions = Decisions({name: choices[name] for name in choices if name in FILE_KEYWORDS}, is_record(choices))
    try:
        return _parse(source, decisions, limits)
    except DataError as error:
        raise Unparsed(error, decisions) from None


def _parse(source: Source, decisions: Decisions, limits: Limits) -> Table:
    if isinstance(source, pd.DataFrame):
        with _opening("DataFrame"):
            table = from_frame(source, decisions, limits)
    else:
        table = _from_bytes(_load(source, limits), decisions, limits)
    release_memory()
    if not len(table):
        raise DataError("The file has no rows of data.")
    return table


def _load(source: Source, limits: Limits) -> bytes:
    if isinstance(source, (bytes, bytearray, memoryview)):
        check_bytes(len(source), limits)
        return bytes(source)
    if not isinstance(source, (str, os.PathLike)):
        raise DataError(f"Give a path, bytes or a DataFrame, not {type(source).__name__}.")
    try:
        check_bytes(Path(source).stat().st_size, limits)
        return Path(source).read_bytes()
    except OSError as error:
        raise DataError(f"Cannot open “{os.fspath(source)[:200]}”: {error.strerror}.") from error


def _from_bytes(data: bytes, decisions: Decisions, limits: Limits, in_zip: bool = False) -> Table:
    if data.startswith(_GZIP):
        with _opening(".gz file"):
            data = gunzip(data, limits)
    if data.startswith(_PARQUET):
        with _opening("Parquet file"):
            return from_parquet(data, decisions, limits)
    if data.startswith(_ZIP):
        with _opening(".zip file or workbook"), ZipFile(io.BytesIO(data)) as archive:
            if is_workbook(archive):
                check_extents(zipped_extents(archive, limits), limits)
                return from_text(sheet_as_csv(data, decisions), Dialect(","), decisions, limits)
            if not in_zip:
                data, names = unzip(archive, decisions, limits)
                table = _from_bytes(data, decisions, limits, in_zip=True)
                return replace(table, names=_names_table(names, decisions, limits))
    if data.startswith(_OFFICE) and is_xls(data):
        with _opening(".xls file"):
            check_extents(xls_extents(data), limits)
            return from_text(sheet_as_csv(data, decisions), Dialect(","), decisions, limits)
    if data.startswith((b"ustar\0", b"ustar  \0"), 257):
        raise DataError("This is a .tar archive. Unpack it and use the table inside.")
    for what, starts in _OTHER_FORMATS.items():
        if data.startswith(starts) and not is_json(data):
            raise DataError(f"This is {what}, which Tastemap does not read. Save the table as CSV or .xlsx.")
    text = to_utf8(data, decisions)
    if is_json(text):
        return from_json(text, decisions, limits)
    return from_text(text, find_dialect(text, decisions), decisions, limits)


def _names_table(data: bytes | None, decisions: Decisions, limits: Limits) -> Table | None:
    try:
        return None if data is None else _from_bytes(data, Decisions(), limits, in_zip=True)
    except DataError as error:
        decisions.notes.append(f"The archive's file of item names was not used. {error}")
        return None


@contextmanager
def _opening(what: str) -> Iterator[None]:
    """Libraries report a damaged file with every kind of exception, a panic from Rust among them."""
    try:
        yield
    except BaseException as error:
        failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, DataError) or not failed:
            raise
        raise DataError(f"The {what} is damaged or cannot be read: {str(error)[:200]}") from error
