"""A sample, a recipe and a view as the parameters of an address, and back."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from recsys_core.algorithms import Setting
from recsys_core.data import SAMPLES, Rules, SplitPlan, first_sample, load_sample, with_period
from recsys_core.errors import DataError
from recsys_core.evaluation import AUTO, Goal, Recipe, declared_settings, from_format_1

VERSION = "2"
FLAGS = {"on": True, "off": False}
_LONGEST_VALUE = 20_000
_ANY = "any"
_GOALS = {"new": False, _ANY: True}
_PLAN_NAMES = {"method": "split", "seed": "split_seed", "days": "split_days"}  # where a setting has the field's own


@dataclass(frozen=True)
class Link:
    sample: str | None
    recipe: Recipe | None
    view: dict[str, str]  # whatever else it carries, for the page's controls


def to_parameters(sample: str, recipe: Recipe) -> dict[str, str]:
    """Every setting is spelt out, so that a later change of a default leaves the link as it was."""
    goal, rules = recipe.goal, recipe.goal.rules
    values = {"v": VERSION, "data": sample, "algorithm": recipe.algorithm, **recipe.settings, "seed": recipe.seed}
    values |= {
        _PLAN_NAMES.get(field, field): value for field, value in recipe.plan.arguments.items() if value is not None
    }
    values |= {"hit_from": goal.liked} if load_sample(sample).kind == "ratings" else {}
    values |= {"goal": _ANY} if goal.repeats else {}
    asked = {
        "exclude": joined(rules.exclude),
        "exclude_words": joined(rules.exclude_words),
        "sold_within": rules.sold_within,
    }
    values |= {name: rule for name, rule in asked.items() if rule}
    return {name: as_text(value) for name, value in values.items()}


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return _ANY if value is None else str(value)


def joined(texts: Sequence[str]) -> str:
    """Separated by bars, and quoted where a text holds one."""
    line = io.StringIO()
    csv.writer(line, delimiter="|").writerow(texts)
    return line.getvalue().removesuffix("\r\n")


def _parted(name: str, text: str) -> tuple[str, ...]:
    try:
        return tuple(next(csv.reader([text], delimiter="|")))
    except csv.Error:
        raise DataError(f"{name} must be texts separated by |.") from None


def from_parameters(parameters: Mapping[str, str]) -> Link:
    """Raises DataError or TrainingError, naming the parameter at fault."""
    given = dict(parameters)
    if any(len(value) > _LONGEST_VALUE for value in given.values()):
        raise DataError(f"A value in it is longer than {_LONGEST_VALUE:,} characters.")
    sample, name = given.pop("data", None), given.pop("algorithm", None)
    if (version := given.pop("v", VERSION if name == AUTO else "1")) not in ("1", VERSION):
        raise DataError("It was made by a newer version of Tastemap.")
    if sample is not None and sample not in SAMPLES:
        raise DataError(f"data must be one of {', '.join(SAMPLES)}.")
    if name is None:
        return Link(sample, None, given)
    data = load_sample(sample or first_sample())
    # Format 1 knew no defaults that follow the data: it split at random, and counted every rating.
    usual = Recipe.first(data) if version == VERSION else Recipe(name)
    settings = {key: _setting(key, one, given.pop(key)) for key, one in declared_settings(name).items() if key in given}
    plan, goal = with_period(data, _plan(given, usual.plan)), _goal(given, usual.goal)
    recipe = Recipe.checked(name, settings, _number("seed", given.pop("seed", "0")), plan, goal)
    return Link(sample, recipe if version == VERSION else from_format_1(recipe), given)


def _plan(given: dict[str, str], usual: SplitPlan) -> SplitPlan:
    names = {field.name: _PLAN_NAMES.get(field.name, field.name) for field in fields(SplitPlan)}
    texts = {field: given.pop(name) for field, name in names.items() if name in given}
    values: dict[str, Any] = {
        key: text if key in ("method", "start") else _number(names[key], text) for key, text in texts.items()
    }
    return replace(usual, **values)


def _goal(given: dict[str, str], usual: Goal) -> Goal:
    line = given.pop("hit_from", as_text(usual.liked))
    if (aim := given.pop("goal", "new")) not in _GOALS:
        raise DataError(f"goal must be one of {', '.join(_GOALS)}.")
    days = _number("sold_within", given.pop("sold_within")) if "sold_within" in given else None
    ids, words = (_parted(name, given.pop(name, "")) for name in ("exclude", "exclude_words"))
    return Goal(None if line == _ANY else _number("hit_from", line), _GOALS[aim], Rules(ids, words, days))


def _setting(name: str, declared: Setting, text: str) -> Any:
    if declared.form in ("choice", "flag"):
        return text if declared.choices else FLAGS.get(text)
    return None if text == _ANY else _number(name, text)


def _number(name: str, text: str) -> Any:
    try:
        number = float(text)
    except ValueError:
        raise DataError(f"{name} must be a number.") from None
    if not abs(number) < 1e15:
        raise DataError(f"{name} is out of range.")
    return int(number) if number.is_integer() else number
