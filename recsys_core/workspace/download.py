"""A file that a visitor has asked for, from the click until their browser has it."""

import secrets
from dataclasses import dataclass, field

from recsys_core.server import Job


@dataclass(eq=False)
class Download:
    file_name: str
    job: Job
    content: bytes | None = field(default=None, repr=False)
    failure: str | None = None  # plain text that may quote the visitor's
    offered: float | None = None  # when a page first showed it
    token: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def is_being_made(self) -> bool:
        return not self.job.done.is_set()
