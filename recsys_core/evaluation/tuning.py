"""The outcome of a search, and the public call that makes one."""

from dataclasses import dataclass
from typing import Any

from recsys_core.data import Split
from recsys_core.errors import DataError
from recsys_core.evaluation.goal import USUAL, Goal, Liked
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.rehearsal import Rehearsal
from recsys_core.evaluation.search import Candidate, Tuner

DEFAULT_SECONDS = 20


@dataclass(frozen=True)
class Tuning:
    """What a tuning job has found so far."""

    varied: tuple[str, ...]  # the settings of a sweep or a grid; none for a search
    measure: str
    sampled: bool
    candidates: list[Candidate]  # the first is the one to beat
    best: Candidate
    recipe: Recipe  # of the best


def tune(
    name: str, split: Split, seconds: float = DEFAULT_SECONDS, seed: int = 0, liked: Liked = USUAL, **goal: Any
) -> dict[str, Any]:
    """The best settings found on the validation rows within the time: the defaults, unless some beat them."""
    if not isinstance(split, Split):
        raise DataError("Tuning needs validation rows. Pass the result of split(data), not the data set.")
    aim = Goal.of(split.train, liked, **goal)
    tuner = Tuner(Rehearsal(split, aim), aim.configure(name, split.train), seed)
    for _ in tuner.search(seconds):
        pass
    return tuner.best.algorithm.settings
