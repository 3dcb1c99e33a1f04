"""What every algorithm declares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.settings import Setting
from recsys_core.data import Dataset, Kind
from recsys_core.limits import Cost
from recsys_core.models import Model


@dataclass(frozen=True, kw_only=True)
class Algorithm(ABC):
    """A method together with its settings. Each field of a subclass is one setting."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # in plain words, for the picker
    formula: ClassVar[str]  # LaTeX
    rates: ClassVar[bool] = False  # predicts ratings when trained on ratings
    needs_ratings: ClassVar[bool] = False
    is_yardstick: ClassVar[bool] = False
    textbook: ClassVar[Mapping[str, Any]] = {}

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @classmethod
    def declared(cls, kind: Kind | None = None) -> dict[str, Setting]:
        """The settings, or those that matter for one kind of data."""
        every = {field.name: field.metadata["setting"] for field in fields(cls)}
        return {name: one for name, one in every.items() if kind is None or one.only_for in (None, kind)}

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        """The defaults that depend on the training data."""
        return {}

    @classmethod
    def textbook_for(cls, data: Dataset) -> Mapping[str, Any]:
        return cls.textbook

    @classmethod
    def predicts_ratings(cls, kind: Kind) -> bool:
        return cls.rates and kind == "ratings"

    @classmethod
    def accepts(cls, kind: Kind) -> bool:
        return kind == "ratings" or not cls.needs_ratings

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    @property
    def epoch_count(self) -> int:
        return getattr(self, "epochs", 1)

    @abstractmethod
    def train(self, data: Dataset, seed: int) -> Iterator[Model]:
        """Yield a usable model after each epoch. Training goes on in the same arrays, so only the last lasts."""

    @abstractmethod
    def cost(self, data: Dataset) -> Cost:
        """Of training, and of ranking every item for every user."""


def ranking_cost(data: Dataset) -> Cost:
    """Of the lists and measures that follow from a model's scores."""
    users, items = data.shape
    return Cost(users * items * 5e-10 + len(data) * 3e-8, 3e6 + users * 300 + items * 300)


def suited_factors(data: Dataset, most: int) -> int:
    """A small table cannot hold many independent tastes."""
    return max(2, min(most, int(min((data.user_counts > 0).sum(), (data.item_counts > 0).sum())) // 2))


def thinness(data: Dataset) -> float:
    """How little is known about a user: one over their rows in a sparse table, falling to 0 in a dense one."""
    return max(0.0, 1 - 10 * data.density) * int(np.count_nonzero(data.user_counts)) / len(data)
