"""Sparse rows in the form that kernels take."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from recsys_core.data import Dataset


class Rows(NamedTuple):
    starts: np.ndarray  # int64
    columns: np.ndarray  # uint32, ascending within a row
    values: np.ndarray  # float32; a stored zero is an entry like any other

    @classmethod
    def by_user(cls, data: Dataset, values: np.ndarray) -> "Rows":
        return cls(data.user_starts, data.item.view(np.uint32), values.astype(np.float32))

    @classmethod
    def single(cls, columns: np.ndarray, values: np.ndarray) -> "Rows":
        return cls(np.array([0, len(columns)], np.int64), columns.astype(np.uint32), values.astype(np.float32))

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "Rows":
        columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
        return cls(matrix.indptr.astype(np.int64), columns, matrix.data)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def entries(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def matrix(self, width: int) -> sparse.csr_array:
        parts = self.values, self.columns.view(np.int32), self.starts.astype(np.int32)
        return sparse.csr_array(parts, shape=(self.height, width))

    def transposed(self, width: int) -> "Rows":
        return Rows.of(self.matrix(width).T.tocsr())


def click_matrix(data: Dataset) -> sparse.csr_array:
    """A one for each pair."""
    return Rows.by_user(data, np.ones(len(data), np.float32)).matrix(len(data.items))


def equal_work(counts: np.ndarray, pieces: int) -> np.ndarray:
    """Edges that cut positions into consecutive ranges with about the same sum of `counts`."""
    reached = np.cumsum(counts)
    inner = np.searchsorted(reached, reached[-1] * np.arange(1, pieces) / pieces)
    return np.concatenate([[0], inner, [len(counts)]])
