"""Similarities between the rows of a sparse table, computed when asked for and never stored whole."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recsys_core.compute import padded, run_tasks, spans
from recsys_core.models.kernels import neighbours as kernels
from recsys_core.models.sparse_rows import Rows

MEASURES = {
    "pearson": kernels.PEARSON,
    "cosine": kernels.COSINE,
    "jaccard": kernels.JACCARD,
    "overlap": kernels.OVERLAP,
}


class _Reference(NamedTuple):
    by_column: Rows
    squares: np.ndarray
    counts: np.ndarray


class _Rule(NamedTuple):
    measure: int
    shrinkage: np.float32
    min_overlap: np.float32
    floor: np.float32  # a neighbour's similarity must be above it
    ignore_values: bool
    among_themselves: bool  # the queries are the reference rows, so a row must not find itself


class _Scratch(NamedTuple):
    sums: np.ndarray
    found: np.ndarray
    similarity: np.ndarray


class Slab(NamedTuple):
    """The neighbours of a few rows, nearest first."""

    starts: np.ndarray
    keys: np.ndarray

    def keys_of(self, row: int) -> np.ndarray:
        return self.keys[self.starts[row] : self.starts[row + 1]]


def running_sums(count: int) -> np.ndarray:
    return padded(1, 4 * count)[0, : 4 * count].reshape(count, 4)


@dataclass(frozen=True, eq=False)
class Similarity:
    queries: Rows
    reference: _Reference
    rule: _Rule

    @classmethod
    def among(
        cls,
        rows: Rows,
        by_column: Rows,
        measure: str = "cosine",
        *,
        shrinkage: float = 0,
        min_overlap: int = 1,
        positive_only: bool = True,
        ignore_values: bool = False,
    ) -> Similarity:
        squares = np.zeros(rows.height, np.float32)
        if measure == "cosine":
            squares += np.bincount(by_column.columns, by_column.values**2, rows.height)
        reference = _Reference(by_column, squares, np.diff(rows.starts).astype(np.float32))
        floor = np.float32(0 if positive_only else -2)
        rule = _Rule(MEASURES[measure], np.float32(shrinkage), np.float32(min_overlap), floor, ignore_values, True)
        return cls(rows, reference, rule)

    def of_outsiders(self, queries: Rows) -> Similarity:
        return replace(self, queries=queries, rule=self.rule._replace(among_themselves=False))

    def with_only(self, kept: np.ndarray) -> Similarity:
        """As if the reference rows outside the mask had no entries."""
        starts, columns, values = self.reference.by_column
        entries = np.flatnonzero(kept[columns])
        by_column = Rows(np.searchsorted(entries, starts), columns[entries], values[entries])
        return replace(self, reference=self.reference._replace(by_column=by_column))

    def __len__(self) -> int:
        return len(self.reference.counts)

    def _scratch(self) -> _Scratch:
        return _Scratch(running_sums(len(self)), np.empty(len(self) + 1, np.uint32), np.empty(len(self), np.float32))

    def slab(self, rows: np.ndarray, most: int) -> Slab:
        """The `most` nearest neighbours of each of at most SLAB_ROWS rows."""
        most = min(most, len(self))
        starts, keys = np.zeros(len(rows) + 1, np.int64), np.empty(len(rows) * most + len(self), np.int64)
        arguments = self.queries, self.reference, self.rule, self._scratch()
        kernels.list_neighbours(rows.astype(np.int64), *arguments, most, starts, keys)
        return Slab(starts, np.sort(keys[: starts[-1]]))

    def nearest_of_each(self, rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays of rows × `most`: positions, with -1 where positive neighbours run out, and similarities."""
        table = replace(self, rule=self.rule._replace(floor=np.float32(0))).table(rows, most)
        filled = np.arange(min(most, len(self))) < np.diff(table.indptr)[:, None]
        positions, similarities = np.full(filled.shape, -1), np.zeros(filled.shape, np.float32)
        positions[filled], similarities[filled] = table.indices, table.data
        return positions, similarities

    def table(self, rows: np.ndarray, most: int | None = None) -> sparse.csr_array:
        """One sparse row of similarities for each of `rows`, stored nearest first."""

        def part(span: slice) -> sparse.csr_array:
            starts, keys = self.slab(rows[span], most or len(self))
            positions, values = kernels.unpack(keys)
            parts = values.astype(np.float32), positions.astype(np.int32), starts.astype(np.int32)
            return sparse.csr_array(parts, shape=(len(starts) - 1, len(self)))

        return sparse.vstack(run_tasks(part, spans(len(rows), kernels.SLAB_ROWS)), format="csr")

    def overlap(self, row: int, others: np.ndarray) -> np.ndarray:
        """How many entries the query row shares with each of the others."""
        rule = self.rule._replace(measure=kernels.OVERLAP, shrinkage=np.float32(0), ignore_values=True)
        return replace(self, rule=rule).table(np.array([row])).toarray()[0, others].astype(int)

    def average_pairs(
        self, rows: np.ndarray, columns: np.ndarray, voters: Rows, most: int, damping: float
    ) -> np.ndarray:
        """For each cell, the weighted mean over the `most` nearest rows that have an entry in its column."""
        order = np.argsort(rows << 32 | np.arange(len(rows)))
        rows, columns, means = rows[order], columns[order], np.empty(len(rows))

        def part(span: slice) -> None:
            nearness, keys = np.zeros(len(self), np.float32), np.empty(len(self) + 1, np.int64)
            arguments = self.queries, self.reference, self.rule, self._scratch(), voters, most, damping
            kernels.average_pairs(rows[span], columns[span], *arguments, nearness, keys, means[span])

        run_tasks(part, spans(len(rows), min(20_000, max(500, len(rows) // 8))))
        means[order] = means.copy()
        return means
