"""A visitor's file together with the choices that they have made about it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from recsys_core.data.reading import FILE_KEYWORDS, FILTERS, KEYWORDS, ROLE_KEYWORDS, ROLES, reading_memory
from recsys_core.limits import app_limits

NAME_KEYWORDS = ("names_id", "name", "category")

_MEANING = [keyword for keyword in KEYWORDS if keyword not in (*FILE_KEYWORDS, *FILTERS)]
# An answer about one sheet or column says nothing about another, so these are guessed afresh.
_DEPENDENTS = dict.fromkeys(
    ("encoding", "separator", "quotes", "skip_lines", "header", "header_rows", "shape"), _MEANING
) | {
    "member": [*FILE_KEYWORDS, *_MEANING],
    "sheet": ["skip_lines", "header", "header_rows", "shape", *_MEANING],
    "names_member": list(NAME_KEYWORDS),
    "layout": _MEANING,
    "kind": ["counts", "missing", "scale"],
    "missing": ["scale"],
    "levels": ["missing", "scale"],
    **{role.keyword: list(role.dependents) for role in ROLES},
}


@dataclass(frozen=True, eq=False)
class File:
    """Kept compressed, since it is needed again only when a guess is corrected."""

    name: str
    digest: str
    size: int
    packed: bytes = field(repr=False)
    peak_bytes: int = 0  # what reading it will add

    @classmethod
    def of(cls, name: str, content: bytes) -> File:
        packed = pa.compress(content, "zstd", asbytes=True)
        return cls(
            name[-200:],
            hashlib.sha256(content).hexdigest(),
            len(content),
            packed,
            reading_memory(content, app_limits()),
        )

    def content(self) -> bytes:
        return pa.decompress(self.packed, self.size, "zstd", asbytes=True)


@dataclass(frozen=True, eq=False)
class Request:
    file: File
    names: File | None = None
    choices: dict[str, Any] = field(default_factory=dict)
    test: File | None = None  # read as the main file is

    @property
    def file_choices(self) -> dict[str, Any]:
        return {keyword: value for keyword, value in self.choices.items() if keyword in FILE_KEYWORDS}

    def choosing(self, changes: Mapping[str, Any]) -> Request:
        stale = {dependent for keyword in changes for dependent in _DEPENDENTS.get(keyword, ())}
        # A column has one role, so the role that loses it is guessed afresh too.
        taken = [changes[role] for role in ROLE_KEYWORDS if changes.get(role) is not None]
        stale |= {role for role in ROLE_KEYWORDS if self.choices.get(role) in taken}
        return replace(self, choices=without(self.choices, *stale) | dict(changes))

    def with_names(self, names: File | None) -> Request:
        return replace(self, names=names, choices=without(self.choices, *NAME_KEYWORDS))


def without(choices: Mapping[str, Any], *keywords: str) -> dict[str, Any]:
    return {keyword: value for keyword, value in choices.items() if keyword not in keywords}
