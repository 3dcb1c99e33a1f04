"""The truncated SVD of a sparse matrix."""

from functools import reduce

import numpy as np
from scipy import sparse

from recsys_core.algorithms.training.factor_training import factor_cost
from recsys_core.compute import checkpoint, run_tasks, serial_blas, spans
from recsys_core.data import Dataset
from recsys_core.limits import Cost

_EXACT_CELLS = 250_000
_SPARE_DIRECTIONS = 16
_REFINEMENTS = 5


def right_singular_vectors(matrix: sparse.csr_array, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest singular values and their right vectors as columns; zeros where the rank runs out.

    Exact for a small matrix, else by randomised subspace iteration (Halko, Martinsson and Tropp, 2011),
    whose products with blocks of vectors are several times quicker than ARPACK's single ones.
    """
    with serial_blas:
        if matrix.shape[0] * matrix.shape[1] <= _EXACT_CELLS:
            _, values, right = np.linalg.svd(matrix.toarray().astype(float), full_matrices=False)
            vectors = right.T
        else:
            values, vectors = _by_iteration(matrix, min(count + _SPARE_DIRECTIONS, *matrix.shape), seed)
    real = values[:count] > 1e-5 * values[0]
    missing = count - len(real)
    vectors = vectors[:, :count] * real * np.where(vectors[:, :count].sum(0) < 0, -1, 1)
    return np.pad(values[:count] * real, (0, missing)), np.pad(vectors, ((0, 0), (0, missing))).astype(np.float32)


def decomposition_cost(data: Dataset, entries: float, height: int, count: int) -> Cost:
    """Of a model from a matrix with a column for each item."""
    width, items = min(count + _SPARE_DIRECTIONS, height, len(data.items)), len(data.items)
    seconds, size = factor_cost(data, count, 0, 35)
    seconds += width * (entries * 1.5e-9 + items * 1e-7) + width**2 * ((6 * items + height) * 6e-11 + width * 2e-9)
    return Cost(seconds, size + width * (24 * items + 8 * height))


def _by_iteration(matrix: sparse.csr_array, width: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    bands = [matrix[span] for span in spans(matrix.shape[0], -(-matrix.shape[0] // 4))]
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], width))
    for _ in range(_REFINEMENTS):
        checkpoint()
        basis = _orthonormal(_times_gram(bands, basis.astype(np.float32)))
    image = np.concatenate(run_tasks(lambda band: band @ basis.astype(np.float32), bands)).astype(float)
    squares, turn = np.linalg.eigh(image.T @ image)
    return np.sqrt(np.maximum(squares[::-1], 0)), basis @ turn[:, ::-1]


def _times_gram(bands: list[sparse.csr_array], vectors: np.ndarray) -> np.ndarray:
    return reduce(np.add, run_tasks(lambda band: band.T @ (band @ vectors), bands))


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """Through the small Gram matrix, which is far quicker than QR on a tall one. Dependent columns become 0."""
    vectors = vectors.astype(float)
    squares, turn = np.linalg.eigh(vectors.T @ vectors)
    real = squares > 1e-13 * squares[-1]
    return vectors @ (turn * real / np.sqrt(np.where(real, squares, 1)))
