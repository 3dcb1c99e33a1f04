"""Weighted least squares for one side of a factorisation, by conjugate gradients."""

import numpy as np

from recsys_core.compute import LANES, inline, kernel, load, store, total, zero

CHUNK = 128  # rows of the other side that stay in the first-level cache between two passes
_RESIDUAL, _DIRECTION, _PRODUCT = np.arange(3, dtype=np.uint32)  # for each plain int, `_dot` would be compiled anew


@inline
def _dot(left: np.ndarray, left_row: int, right: np.ndarray, right_row: int) -> np.float32:
    products = load(left, left_row, 0) * load(right, right_row, 0)
    for k in range(LANES, left.shape[1], LANES):
        products = products + load(left, left_row, k) * load(right, right_row, k)
    return total(products)


@inline
def _add_rows(work: np.ndarray, matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> None:
    """product += Σ weights[n] × matrix[rows[n]], as four running sums so that the additions overlap."""
    whole = len(rows) & ~3
    for k in range(0, work.shape[1], LANES):
        a, b, c, d = load(work, _PRODUCT, k), zero(), zero(), zero()
        for n in range(0, whole, 4):
            a = a + weights[np.uint64(n)] * load(matrix, rows[np.uint64(n)], k)
            b = b + weights[np.uint64(n + 1)] * load(matrix, rows[np.uint64(n + 1)], k)
            c = c + weights[np.uint64(n + 2)] * load(matrix, rows[np.uint64(n + 2)], k)
            d = d + weights[np.uint64(n + 3)] * load(matrix, rows[np.uint64(n + 3)], k)
        for n in range(whole, len(rows)):
            a = a + weights[n] * load(matrix, rows[n], k)
        store(work, _PRODUCT, k, (a + b) + (c + d))


@kernel
def solve_rows(
    first: int,
    stop: int,
    starts: np.ndarray,
    columns: np.ndarray,
    extra: np.ndarray,
    target: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    gram: np.ndarray,
    gram_rows: np.ndarray,
    steps: int,
    work: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Move each row x of `own` towards the solution of (gram + Σ extra·y·yᵀ)·x = Σ target·y.

    The sums run over the row's entries, y being their rows of `other`.
    """
    width = own.shape[1]
    for row in range(first, stop):
        for k in range(0, width, LANES):
            store(work, _DIRECTION, k, load(own, row, k))
        length = np.float32(0)
        # Step 0 finds the residual with the same product that the later steps need.
        for step in range(steps + 1):
            wanted = np.float32(step == 0)
            for k in range(0, width, LANES):
                store(work, _PRODUCT, k, zero())
            _add_rows(work, gram, gram_rows, work[_DIRECTION])
            for begin in range(starts[row], starts[row + 1], CHUNK):
                end = begin + CHUNK if begin + CHUNK < starts[row + 1] else starts[row + 1]
                for n in range(end - begin):
                    entry = np.uint64(begin + n)
                    weights[n] = extra[entry] * _dot(other, columns[entry], work, _DIRECTION)
                    weights[n] -= wanted * target[entry]
                _add_rows(work, other, columns[begin:end], weights)
            if step == 0:
                for k in range(0, width, LANES):
                    store(work, _RESIDUAL, k, zero() - load(work, _PRODUCT, k))
            else:
                stride = length / _dot(work, _DIRECTION, work, _PRODUCT)
                for k in range(0, width, LANES):
                    store(own, row, k, load(own, row, k) + stride * load(work, _DIRECTION, k))
                    store(work, _RESIDUAL, k, load(work, _RESIDUAL, k) - stride * load(work, _PRODUCT, k))
            previous, length = length, _dot(work, _RESIDUAL, work, _RESIDUAL)
            if length < 1e-14:
                break
            turn = length / previous if step else np.float32(0)
            for k in range(0, width, LANES):
                store(work, _DIRECTION, k, load(work, _RESIDUAL, k) + turn * load(work, _DIRECTION, k))
