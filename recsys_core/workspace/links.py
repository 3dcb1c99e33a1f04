"""A sample, a recipe and a view as the parameters of an address, and back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from recsys_core.algorithms import ALGORITHMS, Setting, checked_seed
from recsys_core.data import SAMPLES, SplitPlan
from recsys_core.errors import DataError
from recsys_core.evaluation import Recipe

VERSION = "1"
_LONGEST_VALUE = 2000
FLAGS = {"on": True, "off": False}


@dataclass(frozen=True)
class Link:
    sample: str | None
    recipe: Recipe | None
    view: dict[str, str]  # whatever else it carries, for the page's controls


def to_parameters(sample: str, recipe: Recipe) -> dict[str, str]:
    """Every setting is spelt out, so that a later change of a default leaves the link as it was."""
    plan = recipe.plan
    values = {"v": VERSION, "data": sample, "algorithm": recipe.algorithm, **recipe.settings, "seed": recipe.seed}
    values |= {"split": plan.method, "test": plan.test, "validation": plan.validation, "split_seed": plan.seed}
    return {name: as_text(value) for name, value in (values | {"hit_from": recipe.liked}).items() if value is not None}


def as_text(value: object) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else str(value).removesuffix(".0" * isinstance(value, float))


def from_parameters(parameters: Mapping[str, str]) -> Link:
    """Raises DataError or TrainingError, naming the parameter at fault."""
    given = dict(parameters)
    if any(len(value) > _LONGEST_VALUE for value in given.values()):
        raise DataError(f"A value in it is longer than {_LONGEST_VALUE:,} characters.")
    if given.pop("v", VERSION) != VERSION:
        raise DataError("It was made by a newer version of Tastemap.")
    sample, name = given.pop("data", None), given.pop("algorithm", None)
    if sample is not None and sample not in SAMPLES:
        raise DataError(f"data must be one of {', '.join(SAMPLES)}.")
    if name is None:
        return Link(sample, None, given)
    if name not in ALGORITHMS:
        raise DataError(f"algorithm must be one of {', '.join(ALGORITHMS)}.")
    declared = ALGORITHMS[name].declared()
    settings = {key: _setting(key, one, given.pop(key)) for key, one in declared.items() if key in given}
    numbers = {field: _number(key, given.pop(key)) for key, field in _PLAN_NUMBERS.items() if key in given}
    plan = SplitPlan(given.pop("split", SplitPlan.method), **numbers)
    liked = float(_number("hit_from", given.pop("hit_from"))) if "hit_from" in given else None
    seed = checked_seed(_number("seed", given.pop("seed", "0")))
    return Link(sample, Recipe(name, settings, seed, plan, liked), given)


_PLAN_NUMBERS = {"test": "test", "validation": "validation", "split_seed": "seed"}


def _setting(name: str, declared: Setting, text: str) -> Any:
    if declared.form in ("choice", "flag"):
        return declared.checked(name, text if declared.choices else FLAGS.get(text))
    return declared.checked(name, _number(name, text))


def _number(name: str, text: str) -> Any:
    try:
        number = float(text)
    except ValueError:
        raise DataError(f"{name} must be a number.") from None
    if not abs(number) < 1e15:
        raise DataError(f"{name} is out of range.")
    return int(number) if number.is_integer() else number
