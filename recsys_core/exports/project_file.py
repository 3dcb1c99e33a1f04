"""The project file: a zip of a visitor's own files, a settings file for each run, and a list of both."""

from __future__ import annotations

import io
import json
import re
import zlib
from dataclasses import dataclass
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from recsys_core.errors import DataError
from recsys_core.exports.settings_file import FORMAT, LARGEST_BYTES, SavedRun, read_settings, settings_bytes
from recsys_core.limits import MEGABYTE, Limits

DATA_ROLE, NAMES_ROLE, TEST_ROLE = "data", "names", "test"
PREDICTIONS_ROLE = "predictions-{run}-{number}"  # scored on the split of that run, counted from 1
_FORMAT, _VERSION = "tastemap-project", 1
_INDEX = "tastemap-project.json"
_MOST_RUNS, _MOST_FILES = 500, 100
_ZIP, _ZIP_ENTRY = b"PK\x03\x04", b"PK\x01\x02"
_DIRECTORY_BYTES = 100_000  # a zip lists its members at its end
_SETTINGS_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())
_DAMAGED = "It is damaged. Use the file as it was downloaded."


class NamedFile(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class SavedProject:
    files: dict[str, NamedFile]  # by role; a project on a sample has none
    runs: list[SavedRun]  # at least one, the selected one first; each says how its data was read


def project_bytes(saved: SavedProject) -> bytes:
    if len(saved.runs) > _MOST_RUNS:
        raise DataError(f"A project file holds up to {_MOST_RUNS} runs, and this one has {len(saved.runs):,}.")
    files = {role: file.name for role, file in saved.files.items()}
    index = {"format": _FORMAT, "version": _VERSION, "files": files, "runs": len(saved.runs)}
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps(index, indent=2))
        for role, file in saved.files.items():
            archive.writestr(f"files/{role}", file.content)
        for number, run in enumerate(saved.runs, 1):
            archive.writestr(f"runs/{number}.json", settings_bytes(run))
    return packed.getvalue()


def is_settings(content: bytes) -> bool:
    """True of a damaged one too, so that its fault is named as a settings file's."""
    return len(content) <= LARGEST_BYTES and _SETTINGS_MARK.search(content) is not None


def is_project(content: bytes) -> bool:
    return content.startswith(_ZIP) and _INDEX.encode() in content[-_DIRECTORY_BYTES:]


def read_project(content: bytes, limits: Limits) -> SavedProject:
    """Raises DataError, naming what is wrong. Nothing past a limit is unpacked."""
    if content.count(_ZIP_ENTRY) > 2 * (_MOST_RUNS + _MOST_FILES):
        raise DataError("It has more parts than a project can.")
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            names, run_count = _index(_member(archive, _INDEX, LARGEST_BYTES))
            largest = limits.file_mb * MEGABYTE
            sizes = [archive.getinfo(f"files/{role}").file_size for role in names]
            # Each file may be as large as an upload, and all of them together half as large again.
            if max(sizes, default=0) > largest or sum(sizes) > 1.5 * largest:
                raise DataError(f"Its files are over this server's limit of {limits.file_mb:,} MB unpacked.")
            runs = [read_settings(_member(archive, f"runs/{n + 1}.json", LARGEST_BYTES)) for n in range(run_count)]
            files = {role: NamedFile(name, _member(archive, f"files/{role}", largest)) for role, name in names.items()}
    except DataError:
        raise
    except (BadZipFile, KeyError, ValueError, RuntimeError, EOFError, zlib.error):
        raise DataError(_DAMAGED) from None
    if DATA_ROLE not in files and not all(run.origin.sample for run in runs):
        raise DataError(_DAMAGED)
    return SavedProject(files, runs)


def _member(archive: ZipFile, name: str, largest: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > largest or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise DataError(_DAMAGED)
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)  # a false size cannot make it read more


def _index(text: bytes) -> tuple[dict[str, str], int]:
    """The files' names by role, and the number of runs."""
    index = json.loads(text)
    json.dumps(index, ensure_ascii=False).encode()  # JSON can spell characters that no page can show
    if not isinstance(index, dict) or index.get("format") != _FORMAT:
        raise DataError(_DAMAGED)
    if index.get("version") != _VERSION:
        raise DataError("It was saved by a newer version of Tastemap.")
    names, runs = index["files"], index["runs"]
    if not (isinstance(names, dict) and all(isinstance(name, str) for name in names.values())):
        raise DataError(_DAMAGED)
    if not (isinstance(runs, int) and 1 <= runs <= _MOST_RUNS and len(names) <= _MOST_FILES):
        raise DataError(_DAMAGED)
    return names, runs
