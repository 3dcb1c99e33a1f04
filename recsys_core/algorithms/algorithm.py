"""What every algorithm declares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.settings import Setting
from recsys_core.data import Dataset, Kind
from recsys_core.errors import TrainingError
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
    needs_dates: ClassVar[bool] = False
    log_scores: ClassVar[bool] = False  # a score is like the logarithm of a chance, not like the chance
    chosen_on_validation: ClassVar[tuple[str, ...]] = ()  # settings with no good default, unless they are given
    textbook: ClassVar[Mapping[str, Any]] = {}

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @classmethod
    def declared(cls, kind: Kind | None = None) -> dict[str, Setting]:
        """The settings, or those that matter for one kind of data."""
        every = {field.name: field.metadata["setting"] for field in fields(cls)}
        every = dict(sorted(every.items(), key=lambda named: named[1].needs_dates))  # its own settings come first
        return {name: one for name, one in every.items() if kind is None or one.only_for in (None, kind)}

    @classmethod
    def declared_for(cls, data: Dataset) -> dict[str, Setting]:
        dated = data.timeline is not None
        return {name: one for name, one in cls.declared(data.kind).items() if dated or not one.needs_dates}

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

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        """Whether it is worth offering. One that needs dates still trains without, as plain bestsellers."""
        return cls.accepts(data.kind) and (data.timeline is not None or not cls.needs_dates)

    def choices(self, data: Dataset) -> Dataset:
        """The rows that it takes for choices."""
        liked = self.settings.get("liked")
        if not len(rows := data.choices(liked)):
            raise TrainingError(f"No rating reaches {liked:g}, so nothing counts as liked.", {"liked": None})
        return rows

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    @property
    def in_a_sentence(self) -> str:
        """What a verdict calls it."""
        return self.title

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
    return Cost(users * items * 5e-10 + len(data) * 3e-8, 6e6 + users * 300 + items * 300)


def suited_factors(data: Dataset, most: int) -> int:
    """A small table cannot hold many independent tastes."""
    return max(2, min(most, int(min((data.user_counts > 0).sum(), (data.item_counts > 0).sum())) // 2))


def thinness(data: Dataset) -> float:
    """How little is known about a user: one over their rows in a sparse table, falling to 0 in a dense one."""
    return max(0.0, 1 - 10 * data.density) * int(np.count_nonzero(data.user_counts)) / len(data)
