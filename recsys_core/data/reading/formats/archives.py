"""Bytes out of .gz and .zip files, never more of them than the limit."""

import re
from pathlib import PurePosixPath
from zipfile import ZipFile

import pyarrow as pa

from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.size import check_bytes
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE, Limits

_NOT_DATA = re.compile(
    r"(^|/)(\.[^/]*[^/.]($|/)|__MACOSX|([^/]*[-_ ])?(readme|licen[cs]e)(\.txt|\.rst)?$|readme[^/]*\.txt$)"
    r"|\.(md|pdf|html?|docx?|png|jpe?g|sh|pl|py)$",
    re.I,
)
_INTERACTIONS = re.compile(r"u\.data|.*\.inter|(.*[-_ ])?(ratings?|interactions|events|clicks)\..*", re.I)
_ITEMS = re.compile(r".*\.item|(.*[-_ ])?(movies|films|items|products|books|titles|artists|games)\..*", re.I)


def gunzip(data: bytes, limits: Limits) -> bytes:
    # The size in the trailer wraps at 4 GB and is noise in a cut-off file. So the bytes are counted in a first
    # pass that keeps none of them, which gives up at the limit.
    size = 0
    with pa.input_stream(pa.py_buffer(data), compression="gzip") as stream:
        while block := stream.read(MEGABYTE):
            size += len(block)
            check_bytes(size, limits)
    with pa.input_stream(pa.py_buffer(data), compression="gzip") as stream:
        return stream.read(size)


def unzip(archive: ZipFile, decisions: Decisions, limits: Limits) -> tuple[bytes, bytes | None]:
    """The file of interactions, and the file of item names if there is one."""
    sizes = {entry.filename: entry.file_size for entry in archive.infolist() if not entry.is_dir()}
    members = sorted((name for name in sizes if not _NOT_DATA.search(name)), key=lambda name: -sizes[name])
    if not members:
        raise DataError("The archive holds no table. It needs a CSV, Excel or Parquet file.")
    about_items = _named(members, _ITEMS)
    likely = _named(members, _INTERACTIONS) or [name for name in members if name not in about_items] or members
    question = "The archive holds several files. Which has the ratings or clicks?" if len(likely) > 1 else ""
    member = decisions.pick("member", likely[0], members, question)
    guess = next((name for name in about_items if name != member), None)
    names = decisions.pick("names_member", guess, members, none="None")
    # A read stops at the declared size, so a false one cannot get past this.
    check_bytes(sizes[member] + sizes.get(names, 0), limits)
    return extract(archive, member), None if names is None else extract(archive, names)


def _named(members: list[str], pattern: re.Pattern[str]) -> list[str]:
    return [name for name in members if pattern.fullmatch(PurePosixPath(name).name)]


def extract(archive: ZipFile, member: str) -> bytes:
    entry = archive.getinfo(member)
    if entry.flag_bits & 1:
        raise DataError("The archive has a password. Unpack it and use the file inside.")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)
