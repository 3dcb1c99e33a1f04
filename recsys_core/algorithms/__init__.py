"""The algorithms, their settings and their training."""

from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.algorithms.bpr import Bpr
from recsys_core.algorithms.catalogue import (
    ALGORITHMS,
    LARGEST_SEED,
    check_affordable,
    checked_seed,
    configure,
    fit,
    trained,
)
from recsys_core.algorithms.mf import Mf
from recsys_core.algorithms.popularity import Popularity
from recsys_core.algorithms.ppmi import Ppmi
from recsys_core.algorithms.settings import Setting

__all__ = [
    "ALGORITHMS",
    "LARGEST_SEED",
    "Algorithm",
    "Bpr",
    "Mf",
    "Popularity",
    "Ppmi",
    "Setting",
    "check_affordable",
    "checked_seed",
    "configure",
    "fit",
    "trained",
]
