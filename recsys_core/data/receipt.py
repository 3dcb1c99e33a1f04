"""The account of a reading: rows read = kept + merged + left out."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa


@dataclass(frozen=True)
class LeftOut:
    reason: str
    count: int
    lines: tuple[int, ...]  # the first few, as the file numbers them


@dataclass(frozen=True, eq=False)
class Receipt:
    read: int
    kept: int
    merged: int  # repeats of a pair that was kept
    left_out: tuple[LeftOut, ...]
    unit: str  # "rows"; "cells" for a wide sheet, or "entries" where a line lists several items
    notes: tuple[str, ...]  # plain text that may quote the file
    choices: dict[str, Any]  # JSON values; `read(file, **choices)` repeats the reading with no question
    packed_rows: bytes = field(repr=False)  # compressed, since a data set outlives the table it came from

    @property
    def left_out_count(self) -> int:
        return sum(group.count for group in self.left_out)

    def left_out_rows(self) -> pd.DataFrame:
        """Each row that was left out: its line, the reason, and its cells as the file has them."""
        if not self.packed_rows:
            return pd.DataFrame(columns=["line", "reason"])
        return pa.ipc.open_stream(self.packed_rows).read_all().to_pandas()

    def __str__(self) -> str:
        total = (
            f"{self.read:,} {self.unit} read = {self.kept:,} kept + {self.merged:,} merged"
            f" + {self.left_out_count:,} left out"
        )
        reasons = [
            f"  {group.count:,} {group.reason} (such as line {', '.join(map(str, group.lines))})"
            for group in self.left_out
        ]
        return "\n".join([total, *reasons, *self.notes])


def pack_rows(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, rows.schema, options=options) as writer:
        writer.write_table(rows)
    return sink.getvalue().to_pybytes()
