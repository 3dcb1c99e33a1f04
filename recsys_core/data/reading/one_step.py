"""Both steps in one call, for a caller who is not there to be asked."""

import os
from typing import Any

from recsys_core.data.dataset import Dataset
from recsys_core.data.reading.interpretation import interpret
from recsys_core.data.reading.parsing import Source, parse
from recsys_core.data.reading.refusal import Refusal
from recsys_core.data.reading.table import Table
from recsys_core.errors import DataError
from recsys_core.limits import Limits


def read(
    source: Source, *, names: Source | Table | None = None, limits: Limits | None = None, **choices: Any
) -> Dataset:
    """Read a path, bytes or a DataFrame. `names` is a second file with the items' names and categories.

    Each other keyword overrides a guess: `kind`, `user`, `item`, `value`, `time`, `encoding` and the rest of
    docs/files.md. Where the file is ambiguous, the DataError names the keyword that settles it.
    """
    table = parse(source, choices, limits=limits)
    about = names if names is None or isinstance(names, Table) else parse(names, limits=limits)
    reading = interpret(table, choices, names=about)
    if reading.dataset is None:
        if reading.doubts:
            raise DataError("\n".join(map(str, reading.doubts)))
        raise Refusal(reading.problem or "", *reading.remedies)
    if isinstance(names, (str, os.PathLike)) and reading.receipt:
        reading.receipt.choices["names"] = os.fspath(names)
    return reading.dataset
