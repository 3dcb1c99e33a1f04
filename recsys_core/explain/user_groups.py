"""Groups of users with a taste in common, each named by what sets it apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.algorithms import checked_seed
from recsys_core.data import NO_RULES, Dataset, Rules, Words, likely_fees, money, net_spend
from recsys_core.errors import DataError
from recsys_core.evaluation import Trial
from recsys_core.explain.clustering import cluster_users
from recsys_core.explain.people import most_active
from recsys_core.explain.regions import Marks
from recsys_core.limits import Cost
from recsys_core.models import Model

FEWEST_USERS, _FEWEST_ITEMS = 60, 5
_TYPICAL_ITEMS, _BACKGROUND_ITEMS = 15, 600
_FIRM_OVERLAP = 0.7  # the Jaccard index from which a group counts as found again


@dataclass(frozen=True, eq=False)
class Group:
    name: str  # holds the file's text
    users: np.ndarray
    share: float  # of all users
    spend: float | None  # net of returns
    spend_share: float | None
    items: np.ndarray  # the most typical first
    inside: np.ndarray  # for each of `items`, the share of the group that chose it
    outside: np.ndarray  # and the share of everybody else
    holds: bool  # under other seeds

    def size_sentence(self, words: Words) -> str:
        size = f"{len(self.users):,} {words.users} ({self.share:.0%})"
        return size if self.spend is None else f"{size}, who spent {money(self.spend)} ({self.spend_share:.0%})"


def can_be_grouped(data: Dataset) -> bool:
    users, items = np.count_nonzero(data.user_counts), np.count_nonzero(data.item_counts)
    return bool(users >= FEWEST_USERS and items >= _FEWEST_ITEMS)


def find_groups(data: Dataset, rules: Rules = NO_RULES, seed: int = 0) -> list[Group]:
    """The largest first; none where the data is too small. Rules change what a group is known by, not who is in it."""
    if not can_be_grouped(data):
        return []
    clusters = cluster_users(data, seed)
    if (count := len(clusters.overlap)) < 2:
        return []
    label = np.zeros(len(data.users), int)
    label[clusters.users] = clusters.label
    choosers, spend = _choosers(data, label, count, rules), net_spend(data)
    spends = None if spend is None or not spend.any() else np.bincount(label[data.user], spend, count)
    sizes, everybody = np.bincount(clusters.label), len(clusters.users)
    inside, outside = choosers / sizes[:, None], (choosers.sum(0) - choosers) / (everybody - sizes[:, None])
    typical = [_typical(own, others + 1 / everybody) for own, others in zip(inside, outside, strict=True)]
    return [
        Group(
            name=name,
            users=clusters.users[clusters.label == number],
            share=float(sizes[number] / everybody),
            spend=None if spends is None else float(spends[number]),
            spend_share=None if spends is None else float(spends[number] / spends.sum()),
            items=items,
            inside=inside[number, items],
            outside=outside[number, items],
            holds=bool(clusters.overlap[number] >= _FIRM_OVERLAP),
        )
        for number, (name, items) in enumerate(zip(_names(data, typical), typical, strict=True))
    ]


def _choosers(data: Dataset, label: np.ndarray, count: int, rules: Rules) -> np.ndarray:
    """Groups × items: how many chose the item and kept it. Nought for what may not stand for a group."""
    kept = ~data.returned if data.liked_from is None else data.value >= data.liked_from
    width, allowed = len(data.items), rules.allowed(data)
    choosers = np.bincount(label[data.user[kept]] * width + data.item[kept], minlength=count * width).reshape(count, -1)
    choosers[:, likely_fees(data)] = 0
    return choosers if allowed is None else choosers * allowed


def _typical(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """What is both common inside and rarer outside, the most so first."""
    more = np.flatnonzero(inside > outside)
    return more[np.argsort(-inside[more] * np.log(inside[more] / outside[more]), kind="stable")][:_TYPICAL_ITEMS]


def _names(data: Dataset, typical: list[np.ndarray]) -> list[str]:
    """From what a group's typical items have in common, and the best-known items have not."""
    background = np.union1d(most_active(data.item_counts, _BACKGROUND_ITEMS), np.concatenate(typical))
    marks, names = Marks(data.items, background), list[str]()
    for number, items in enumerate(typical, 1):
        candidates = [*(marks.names_for(items) if len(items) else ()), f"Group {number}"]
        names.append(next(name for name in candidates if name not in names))
    return names


def grouping_cost(data: Dataset) -> Cost:
    return Cost(0.5 + 2e-7 * len(data), 20e6 + 40 * len(data) + 400 * len(data.users))


def groups_of(trial: Trial) -> list[Group]:
    """Of all the rows, so that the page, the report and the download agree with each other and with the books."""
    return find_groups(trial.split.data, trial.goal.rules)


def firmness(found: list[Group]) -> str:
    loose = sum(not group.holds for group in found)
    if not loose:
        return "The same groups come out under other seeds."
    if loose == len(found):
        return "These groups do not hold up under another seed: take them as one way of many to cut the same crowd."
    verb, them = ("does", "it") if loose == 1 else ("do", "them")
    return f"{loose} of the {len(found)} groups {verb} not hold up under another seed, so do not plan around {them}."


def groups(model: Model, seed: int = 0, **rules: Any) -> pd.DataFrame:
    """About six groups by taste among the users that a model was trained on: columns user and group."""
    if not isinstance(model, Model):
        raise DataError("groups needs a model, as in groups(fit('auto', data)).")
    found = find_groups(model.train, Rules(**rules), checked_seed(seed))
    if not found:
        raise DataError(f"Groups need at least {FEWEST_USERS} users who differ, and {_FEWEST_ITEMS} items.")
    users, names = group_members(found)
    return pd.DataFrame({"user": model.train.users.ids[users], "group": np.array([one.name for one in found])[names]})


def group_members(found: list[Group]) -> tuple[np.ndarray, np.ndarray]:
    """Everybody's position, in order, and the number of their group."""
    users = np.concatenate([group.users for group in found])
    order = np.argsort(users)
    return users[order], np.repeat(np.arange(len(found)), [len(group.users) for group in found])[order]
