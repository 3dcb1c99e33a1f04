"""A setting is declared once, as a dataclass field. Widgets, validation, search and docs derive from it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from recsys_core.data import Kind
from recsys_core.errors import TrainingError


@dataclass(frozen=True)
class Setting:
    default: Any
    label: str
    help: str
    low: float = 0
    high: float = math.inf
    choices: Mapping[str, str] | None = None  # value: label
    search: tuple[Any, ...] = ()  # values that tuning tries
    rare: bool = False  # folded away on the page
    only_for: Kind | None = None
    needs_dates: bool = False
    follows_data: bool = False  # the algorithm's `defaults_for` may replace the default

    @property
    def form(self) -> str:
        """One of "choice", "flag", "integer", "number" and "optional number"."""
        if self.choices:
            return "choice"
        return {bool: "flag", int: "integer", float: "number"}.get(type(self.default), "optional number")

    def checked(self, name: str, value: Any) -> Any:
        """The value in its proper type, or a refusal that says what is allowed."""
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
            raise TrainingError(f"{name} must be one of {', '.join(self.choices)}.")
        if self.form == "flag":
            if isinstance(value, (bool, np.bool_)):
                return bool(value)
            raise TrainingError(f"{name} must be true or false.")
        if value is None and self.form == "optional number":
            return None
        number: Any = value
        whole = self.form == "integer"
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and self.low <= number <= self.high and not (whole and number % 1):
            return int(number) if whole else float(number)
        raise TrainingError(
            f"{name} must be a {'whole number' if whole else 'number'} from {self.low:g} to {self.high:g}."
        )


def setting(default: Any, label: str, help: str, low: float = 0, high: float = math.inf, **more: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(default, label, help, low, high, **more)})


def factors(default: int) -> Any:
    help = "How many hidden tastes describe each user and item. More can fit finer patterns, and noise too."
    return setting(default, "Factors", help, 1, 512, search=(4, 8, 16, 32, 64, 128), follows_data=True)


def epochs(default: int, search: tuple[int, ...], **more: Any) -> Any:
    help = "How many times training goes through the data."
    return setting(default, "Epochs", help, 1, 5000, search=search, **more)


def learning_rate(default: float, search: tuple[float, ...], **more: Any) -> Any:
    help = "The size of each correction (α). Too small crawls; too large overshoots and diverges."
    return setting(default, "Learning rate", help, 1e-6, 100, search=search, **more)


# A rate that is gentle already is left alone: slowed further, it would end training half done.
SLOWEST_RATE = 0.01


def pace(algorithm: Any, epochs_done: int) -> float:
    """The share of the learning rate that is left."""
    return max(1 / (1 + algorithm.slowdown * epochs_done), min(1.0, SLOWEST_RATE / algorithm.learning_rate))


def slowdown(default: float) -> Any:
    help = f"After t epochs the rate is α / (1 + slowdown × t), down to {SLOWEST_RATE}: bold steps, then careful ones."
    return setting(default, "Slowdown", help, 0, 10, rare=True, follows_data=True)


def regularization(default: float, search: tuple[float, ...], **more: Any) -> Any:
    help = "How strongly the learnt numbers are pulled towards zero (λ). It guards against memorising."
    return setting(default, "Regularization", help, 0, 10_000, search=search, **more)


def initial_spread(default: float, **more: Any) -> Any:
    help = "Factors start as random numbers with this standard deviation (σ)."
    return setting(default, "Initial spread", help, 0, 10, rare=True, **more)


def popularity_weight(default: float, search: tuple[float, ...]) -> Any:
    help = "How far well-known items are lifted. They are the safer guess where little is known about a person."
    return setting(default, "Popularity weight", help, 0, 10, search=search, follows_data=True)


def liked() -> Any:
    help = "Only ratings of at least this count as a choice. Left empty, every rating does."
    return setting(None, "Liked from", help, -1e300, 1e300, only_for="ratings", rare=True, follows_data=True)


def trend(**more: Any) -> Any:
    help = "How far to favour what sells now over what used to. 0 ignores dates; 1 follows the trend in full."
    return setting(0.0, "Trend", help, 0, 3, search=(0.0, 0.35, 0.7, 1.0), needs_dates=True, **more)


def trend_days(**more: Any) -> Any:
    help = "For the trend, an event of this many days ago counts about half."
    return setting(7.0, "Trend days", help, 0.1, 3650, rare=True, needs_dates=True, follows_data=True, **more)


def repeat_weight() -> Any:
    help = "How far to favour what a user had before, and had often. It matters for lists that may hold repeats."
    return setting(0.0, "Own past", help, 0, 100, rare=True, only_for="clicks", needs_dates=True)
