"""The public call that trains a model."""

from typing import Any

from recsys_core.algorithms import check_affordable, check_trainable, checked_seed, trained
from recsys_core.data import Dataset, for_choosing
from recsys_core.errors import TrainingError
from recsys_core.evaluation.choosing import AUTO, choose, is_open
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.rehearsal import Rehearsal
from recsys_core.limits import python_limits
from recsys_core.models import Model

_GOAL_KEYWORDS = ("liked", "exclude", "exclude_words", "sold_within")


def fit(
    name: str, data: Dataset, /, seed: int = 0, preset: str | None = None, repeats: bool = False, **settings: Any
) -> Model:
    """Train on every row of `data`. With `repeats`, the defaults serve lists that may hold what the user has."""
    check_trainable(data)
    seed, limits = checked_seed(seed), python_limits()
    if name == AUTO and (preset or settings.keys() - {*_GOAL_KEYWORDS}):
        raise TrainingError(f"auto chooses its own settings. It takes only seed, repeats, {', '.join(_GOAL_KEYWORDS)}.")
    goal = Goal.of(data, repeats=repeats, **(settings if name == AUTO else {}))
    if is_open(name, settings):
        algorithm = choose(name, settings, data, Rehearsal(for_choosing(data), goal), seed, limits).algorithm
    else:
        algorithm = goal.configure(name, data, preset, **settings)
    check_affordable(algorithm, data, limits)
    return trained(algorithm, data, seed)
