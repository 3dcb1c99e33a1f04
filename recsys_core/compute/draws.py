"""Counter-based random numbers for kernels (SplitMix64). The state is an argument, so threads share none."""

from typing import Any

import numpy as np

from recsys_core.compute.jit import inline


@inline
def random_bits(counter: int) -> Any:
    bits = np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def random_below(counter: int, bound: int) -> Any:
    return ((random_bits(counter) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)


def new_counter(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))
