"""What a list is for."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any, Final, Literal

from recsys_core.algorithms import ALGORITHMS, Algorithm, configure
from recsys_core.data import NO_RULES, Dataset, Rules
from recsys_core.errors import DataError

USUAL: Final = "auto"
Liked = float | None | Literal["auto"]
# From this share on, a list of new items alone misses much of what people will take.
MANY_REPEATS = 0.1


@dataclass(frozen=True)
class Goal:
    liked: float | None = None  # only ratings of at least this are something to find; None for every rating
    repeats: bool = False  # what the user already has may be listed, and counts if they take it again
    rules: Rules = NO_RULES

    def __post_init__(self) -> None:
        liked: Any = self.liked
        if liked is not None and (not isinstance(liked, Real) or isinstance(liked, bool)):
            raise DataError("liked must be a rating, or None for every rating.")
        if liked is not None and not math.isfinite(liked):
            raise DataError("liked is out of range.")
        object.__setattr__(self, "liked", None if liked is None else float(liked))
        object.__setattr__(self, "repeats", bool(self.repeats))

    @classmethod
    def of(cls, data: Dataset, liked: Liked = USUAL, repeats: bool = False, **rules: Any) -> Goal:
        line: Any = data.liked_from if isinstance(liked, str) and liked == USUAL else liked
        return cls(line, repeats, Rules(**rules))

    @property
    def arguments(self) -> dict[str, Any]:
        """For `of`, and the public calls that take a goal."""
        rules = {name: list(rule) if isinstance(rule, tuple) else rule for name, rule in asdict(self.rules).items()}
        return {"liked": self.liked, "repeats": self.repeats} | {name: rule for name, rule in rules.items() if rule}

    def configure(self, name: str, data: Dataset, /, preset: str | None = None, **settings: Any) -> Algorithm:
        """The algorithm with defaults that serve this goal."""
        declared = ALGORITHMS[name].declared() if isinstance(name, str) and name in ALGORITHMS else {}
        serving = {"liked": self.liked, "repeat_weight": float(self.repeats)}
        return configure(name, data, preset, **{key: serving[key] for key in serving if key in declared} | settings)
