"""What the trainings of factor models share: the start, the blocks, the check for divergence and the cost."""

from typing import Any

import numpy as np

from recsys_core.algorithms.algorithm import ranking_cost
from recsys_core.compute import LANES, padded, spans
from recsys_core.data import Dataset
from recsys_core.errors import Diverged
from recsys_core.limits import Cost

_POOL = 2**12


def random_factors(rng: np.random.Generator, counts: np.ndarray, factors: int, spread: float) -> np.ndarray:
    """Padded for kernels. Whoever has no rows stays at zero and uses up no random numbers."""
    matrix, present = padded(len(counts), factors), np.flatnonzero(counts)
    pool = rng.standard_normal(min(len(present) * factors, _POOL), np.float32) * np.float32(spread)
    if len(pool) < _POOL:
        matrix[present, :factors] = pool.reshape(-1, factors)
        return matrix
    # Picking from a pool of normal numbers is several times quicker than drawing each anew.
    for span in spans(len(present), 1024):
        picks = rng.integers(_POOL, size=(span.stop - span.start, factors), dtype=np.uint16)
        matrix[present[span], :factors] = pool.take(picks)
    return matrix


def grid_size(rows: int) -> int:
    """Users and items are each cut into this many blocks: enough to share the work and to fit the caches."""
    return 2 ** sum(rows >= fewest for fewest in (30_000, 256_000, 4_000_000))


def check_stable(algorithm: Any, epoch: int, size: float, *arrays: np.ndarray) -> None:
    """`size` is a mean error or margin, of order one in any healthy run."""
    if size < 1e4 and all(array.min() > -1e6 and array.max() < 1e6 for array in arrays):
        return
    rate, default = algorithm.learning_rate, algorithm.declared()["learning_rate"].default
    # A step overshoots once the rate times the penalty, or times the size of the starting vectors, nears one.
    stiffness = max(algorithm.regularization, 5 * algorithm.factors * algorithm.initial_spread**2, 1e-9)
    lower = max(float(f"{min(rate / 3, default, 0.5 / stiffness):.1g}"), 1e-6)
    raise Diverged(
        f"Training diverged in epoch {epoch}: with a learning rate of {rate:g} each correction overshoots "
        f"more than the last. Try a lower rate, such as {lower:g}.",
        {"learning_rate": lower},
    )


def factor_cost(data: Dataset, factors: int, vector_steps: float, bytes_per_row: int) -> Cost:
    """`vector_steps` counts the passes of training over one row of factors."""
    (users, items), width = data.shape, factors + LANES
    seconds = vector_steps * width * 7e-11 + users * items * factors * 2e-11 + ranking_cost(data).seconds
    return Cost(seconds, (users + 3 * items) * width * 5 + len(data) * bytes_per_row + ranking_cost(data).bytes)
