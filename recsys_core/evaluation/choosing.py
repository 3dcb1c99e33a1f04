"""Chooses an algorithm and its settings on the validation rows, by a fixed list of trials and never by the clock."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from recsys_core.algorithms import ALGORITHMS, Algorithm, check_affordable
from recsys_core.data import FEWEST_ROWS, Dataset
from recsys_core.errors import DataError, OverBudget
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.measures import MEASURES
from recsys_core.evaluation.rehearsal import Rehearsal
from recsys_core.evaluation.search import Candidate, Tuner, deciding_measure
from recsys_core.limits import Cost, Limits

AUTO = "auto"
AUTO_TITLE = "Best for this data"
AUTO_SUMMARY = "Tries several methods and settings on rows that it holds back, and keeps the best."

# In a table this full, everybody was asked about everything, and only the ratings tell tastes apart.
_DENSE = 0.3
# One period is a noisy judge, so a challenger must lead by this many standard errors.
_CLEAR_LEAD = 2.0
_FIRST_TRENDS = {False: 0.7, True: 0.35}  # by whether repeats count: habits outlast fashions
# Many factors pay where both sides are large and histories are long, until they take too long.
_MANY_FACTORS, _LARGE_SIDE, _LONG_HISTORY, _MOST_ROWS_FOR_MANY = 128, 1000, 20, 1_000_000
# Challengers that need their own training may take this long together, by estimate, or as long as the first.
_CHALLENGERS_SECONDS = 1.0


@dataclass(frozen=True)
class Choice:
    algorithm: Algorithm
    measure: str
    tried: tuple[Candidate, ...]  # none where there are no validation rows


def is_open(name: str, settings: dict[str, Any]) -> bool:
    """Whether something is left to be chosen on the validation rows."""
    if name == AUTO:
        return True
    return (
        isinstance(name, str) and name in ALGORITHMS and not settings.keys() >= {*ALGORITHMS[name].chosen_on_validation}
    )


def favourite(data: Dataset, goal: Goal, looks_forward: bool, limits: Limits) -> Algorithm:
    """What `auto` begins with, and keeps unless something clearly beats it."""
    if data.kind == "ratings" and (len(data) < FEWEST_ROWS or data.density >= _DENSE):
        first = goal.configure("biased_mf", data)
    else:
        users, items = np.count_nonzero(data.user_counts), np.count_nonzero(data.item_counts)
        rich = min(users, items) >= _LARGE_SIDE and _LONG_HISTORY * users <= len(data) <= _MOST_ROWS_FOR_MANY
        settings: dict[str, Any] = {"factors": _MANY_FACTORS} if rich else {}
        first = goal.configure("ials", data, trend=_FIRST_TRENDS[goal.repeats] if looks_forward else 0, **settings)
    try:
        check_affordable(first, data, limits)
    except OverBudget as refusal:
        return replace(first, **refusal.remedy)
    return first


def choosing_cost(first: Algorithm, data: Dataset) -> Cost:
    seconds, size = first.cost(data)
    return Cost(seconds + max(seconds, _CHALLENGERS_SECONDS), size)


def choose(
    name: str,
    settings: dict[str, Any],
    data: Dataset,
    rehearsal: Rehearsal,
    seed: int,
    limits: Limits,
    report: Callable[[Candidate], None] = lambda _: None,
) -> Choice:
    """For training on `data`, of which the rehearsal knows a part."""
    goal, forward = rehearsal.goal, rehearsal.split.plan.declared.by_time and not rehearsal.split.too_small
    best = favourite(data, goal, forward, limits) if name == AUTO else goal.configure(name, data, **settings)
    try:
        tuner = Tuner(rehearsal.rounds, best, seed, limits)
    except DataError:
        return Choice(best, deciding_measure(best, data), ())
    if name != AUTO:
        for _ in tuner.grid({key: best.declared()[key].search for key in best.chosen_on_validation}):
            pass
        return Choice(tuner.best.algorithm, tuner.measure, tuple(tuner.tried.values()))

    def contest(holder: Algorithm, challengers: list[Algorithm]) -> Algorithm:
        for one in (holder, *challengers):
            report(tuner.attempt(one))
        clear = [one for one in challengers if tuner.lead(one, holder) > _CLEAR_LEAD]
        return max(clear, key=lambda one: MEASURES[tuner.measure].sign * tuner.tried[one].score, default=holder)

    for changes in _time_changes(best, goal) if forward and tuner.measure == "ndcg" else ():
        best = contest(best, [replace(best, **change) for change in changes])
    best = contest(best, list(_affordable(best, _rivals(best, data, goal), data)))
    if tuner.measure == "ndcg":
        best = contest(best, _simple_lists(data, goal, forward))
    return Choice(best, tuner.measure, tuple(tuner.tried.values()))


def _time_changes(first: Algorithm, goal: Goal) -> Iterator[list[dict[str, float]]]:
    """One contest for each setting. None of them needs a new training."""
    trend, days = first.settings["trend"], first.settings["trend_days"]
    yield [{"trend": other} for other in first.declared()["trend"].search if other != trend]
    if weight := first.settings["popularity_weight"]:
        yield [{"popularity_weight": round(min(weight * other, 10), 2)} for other in (0.2, 4)]
    if goal.repeats:
        yield [{"repeat_weight": other} for other in (0.3, 3.0)]
    else:
        yield [{"trend_days": days * other} for other in (0.4, 2)]


def _rivals(best: Algorithm, data: Dataset, goal: Goal) -> Iterator[Algorithm]:
    """The most promising first."""
    settings = best.settings
    if best.predicts_ratings(data.kind):
        yield from (goal.configure(name, data) for name in ("item_knn", "user_knn"))
    elif data.kind == "clicks":
        time = {name: value for name, value in settings.items() if best.declared()[name].needs_dates}
        yield goal.configure("item_knn", data, **time)
    for factor in (0.6, 1.6):
        change: dict[str, Any] = {"regularization": float(f"{settings['regularization'] * factor:.2g}")}
        yield replace(best, **change)


def _affordable(best: Algorithm, rivals: Iterator[Algorithm], data: Dataset) -> Iterator[Algorithm]:
    left = max(_CHALLENGERS_SECONDS, best.cost(data).seconds)
    for rival in rivals:
        if (seconds := rival.cost(data).seconds) <= left:
            left -= seconds
            yield rival


def yardstick_names(goal: Goal, looks_forward: bool) -> list[str]:
    """The simple lists that a model has to beat."""
    wanted = {"popularity": True, "recent": looks_forward, "again": goal.repeats}
    return [name for name in wanted if wanted[name]]


def _simple_lists(data: Dataset, goal: Goal, looks_forward: bool) -> list[Algorithm]:
    lists = [goal.configure(name, data) for name in yardstick_names(goal, looks_forward)]
    if looks_forward and data.timeline:
        lists.append(goal.configure("recent", data, days=max(data.timeline.period // 4, 1)))
    return lists
