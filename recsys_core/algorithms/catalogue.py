"""The algorithms by name, and the calls that set one up and train it."""

from collections import deque
from dataclasses import replace
from numbers import Integral
from typing import Any

from recsys_core.algorithms.again import Again
from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.algorithms.baseline import Baseline
from recsys_core.algorithms.biased_mf import BiasedMf
from recsys_core.algorithms.bpr import Bpr
from recsys_core.algorithms.ials import Ials
from recsys_core.algorithms.item_knn import ItemKnn
from recsys_core.algorithms.mf import Mf
from recsys_core.algorithms.popularity import Popularity
from recsys_core.algorithms.ppmi import Ppmi
from recsys_core.algorithms.recent import Recent
from recsys_core.algorithms.svd import Svd
from recsys_core.algorithms.user_knn import UserKnn
from recsys_core.data import LARGEST_SEED, Dataset
from recsys_core.errors import DataError, OverBudget, TrainingError, WrongAlgorithm
from recsys_core.limits import Limits
from recsys_core.models import Model

_IN_PICKER_ORDER: list[type[Algorithm]] = [
    UserKnn,
    ItemKnn,
    Mf,
    BiasedMf,
    Bpr,
    Ials,
    Svd,
    Ppmi,
    Baseline,
    Popularity,
    Recent,
    Again,
]
ALGORITHMS = {algorithm.name: algorithm for algorithm in _IN_PICKER_ORDER}
_TREND_DAYS_IN_PERIOD = 4
_SIZE_SETTINGS, _SMALLEST_HALVED = ("factors", "epochs", "neighbors"), 16


def configure(name: str, data: Dataset, /, preset: str | None = None, **settings: Any) -> Algorithm:
    """The algorithm with every setting decided: the given ones, then the preset's, then defaults for the data."""
    check_trainable(data)
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise TrainingError(f"There is no such algorithm. Choose auto or one of {', '.join(ALGORITHMS)}.")
    algorithm = ALGORITHMS[name]
    if not algorithm.accepts(data.kind):
        raise WrongAlgorithm(
            f"{algorithm.title} predicts ratings, and this data has only clicks: it would learn to give every "
            "item the same value. Use BPR (bpr), which learns from what was clicked and what was not.",
            {"algorithm": "bpr"},
        )
    if preset not in (None, "default", "textbook"):
        raise TrainingError('The presets are "default" and "textbook".')
    if unknown := sorted(set(settings) - set(algorithm.declared())):
        offered = ", ".join(algorithm.declared()) or "none"
        raise TrainingError(f"{name} has no setting {unknown[0][:40]}. Its settings: {offered}.")
    from_preset = algorithm.textbook_for(data) if preset == "textbook" else {}
    return algorithm(**{**_common_defaults(algorithm, data), **algorithm.defaults_for(data), **from_preset, **settings})


def check_trainable(data: Dataset) -> None:
    if not isinstance(data, Dataset):
        raise DataError("Training needs a data set. Pass the file or the DataFrame through read() first.")
    if not len(data):
        raise TrainingError("There are no rows to train on.")


def _common_defaults(algorithm: type[Algorithm], data: Dataset) -> dict[str, Any]:
    defaults: dict[str, Any] = {"liked": data.liked_from} if "liked" in algorithm.declared() else {}
    if "trend_days" in algorithm.declared(data.kind) and data.timeline:
        defaults["trend_days"] = data.timeline.period / _TREND_DAYS_IN_PERIOD
    return defaults


def checked_seed(seed: Any) -> int:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) <= LARGEST_SEED:
        raise TrainingError(f"The seed must be a whole number from 0 to {LARGEST_SEED}.")
    return int(seed)


def check_affordable(algorithm: Algorithm, data: Dataset, limits: Limits) -> None:
    """The refusal's remedy is the largest halving of the size settings that fits."""
    if need := limits.excess(algorithm.cost(data)):
        message = f"{algorithm.title} with these settings would need {need}. Use smaller settings or a sample of users."
        raise OverBudget(message, _affordable_sizes(algorithm, data, limits))


def _affordable_sizes(algorithm: Algorithm, data: Dataset, limits: Limits) -> dict[str, Any]:
    sizes = {name: value for name, value in algorithm.settings.items() if name in _SIZE_SETTINGS}
    changed: dict[str, Any] = {}
    while halved := {name: value // 2 for name, value in (sizes | changed).items() if value >= _SMALLEST_HALVED}:
        changed |= halved
        if not limits.excess(replace(algorithm, **changed).cost(data)):
            return changed
    return {}


def trained(algorithm: Algorithm, data: Dataset, seed: int) -> Model:
    return deque(algorithm.train(data, seed), maxlen=1)[0]
