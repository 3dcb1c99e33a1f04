"""The algorithms, their settings and their training."""

from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.algorithms.bpr import Bpr
from recsys_core.algorithms.catalogue import (
    ALGORITHMS,
    check_affordable,
    check_trainable,
    checked_seed,
    configure,
    trained,
)
from recsys_core.algorithms.mf import Mf
from recsys_core.algorithms.popularity import Popularity
from recsys_core.algorithms.ppmi import Ppmi
from recsys_core.algorithms.settings import Setting
from recsys_core.algorithms.timed import Timed

__all__ = [
    "ALGORITHMS",
    "Algorithm",
    "Bpr",
    "Mf",
    "Popularity",
    "Ppmi",
    "Setting",
    "Timed",
    "check_affordable",
    "check_trainable",
    "checked_seed",
    "configure",
    "trained",
]
