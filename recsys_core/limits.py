"""How much a file, a job and a visitor may take. TASTEMAP_<FIELD> in the environment overrides a field."""

import os
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

MEGABYTE = 1_000_000


class Cost(NamedTuple):
    """A rough estimate for one core of a current server."""

    seconds: float
    bytes: float


@dataclass(frozen=True)
class Limits:
    file_mb: int  # unpacked
    rows: int
    job_mb: int
    job_seconds: int
    visitor_mb: int
    total_mb: int
    idle_seconds: int

    def excess(self, cost: Cost) -> str | None:
        """Words that follow "would need", if the cost is more than a job may have."""
        if cost.bytes > self.job_mb * MEGABYTE:
            return f"about {cost.bytes / MEGABYTE:,.0f} MB of memory, and a job may use {self.job_mb:,}"
        if cost.seconds > self.job_seconds:
            return f"about {cost.seconds:,.0f} seconds, and a job may take {self.job_seconds:,}"
        return None


_HOSTED = Limits(
    file_mb=100, rows=2_000_000, job_mb=300, job_seconds=120, visitor_mb=180, total_mb=200, idle_seconds=1800
)
_LOCAL = Limits(
    file_mb=2000,
    rows=40_000_000,
    job_mb=6000,
    job_seconds=7200,
    visitor_mb=6000,
    total_mb=8000,
    idle_seconds=86_400,
)


def is_local() -> bool:
    """True when the `tastemap` command started the server, so that it serves its own user only."""
    return os.environ.get("TASTEMAP_PROFILE") == "local"


def python_limits() -> Limits:
    return _overridden(_LOCAL)


def app_limits() -> Limits:
    return _overridden(_LOCAL if is_local() else _HOSTED)


def _overridden(limits: Limits) -> Limits:
    given = {field.name: os.environ.get(f"TASTEMAP_{field.name.upper()}") for field in fields(limits)}
    return replace(limits, **{name: int(value) for name, value in given.items() if value})
