"""Small data sets whose truth is known."""

from dataclasses import replace
from functools import cache

import numpy as np

import recsys_core as rc
from recsys_core.data.ids import IdMap

CASES = [(name, kind) for name, one in rc.ALGORITHMS.items() for kind in ("ratings", "clicks") if one.accepts(kind)]
PERSONAL = [(name, kind) for name, kind in CASES if not rc.ALGORITHMS[name].is_yardstick]
RATERS = [name for name, one in rc.ALGORITHMS.items() if one.rates]
GROUPS = 3


def from_pairs(user, item, value, kind="ratings", shape=None):
    """Ids are u0, u1, ... and i0, i1, ..."""
    user, item, value = np.asarray(user), np.asarray(item), np.asarray(value, float)
    shape = shape or (user.max() + 1, item.max() + 1)
    maps = (
        IdMap(np.array([f"{side}{n}" for n in range(size)], object)) for side, size in zip("ui", shape, strict=True)
    )
    order = np.lexsort((item, user))
    data = rc.Dataset(*maps, user[order], item[order], value[order], "ratings", (value.min(), value.max()))
    return as_kind(data, kind)


def from_table(table, kind="ratings"):
    """NaN is a blank."""
    table = np.asarray(table, float)
    user, item = np.nonzero(~np.isnan(table))
    return from_pairs(user, item, table[user, item], kind, table.shape)


def as_kind(data, kind):
    return data if kind == data.kind else replace(data, kind="clicks", value=np.ones(len(data)), scale=None)


def dense(data):
    table = np.full(data.shape, np.nan)
    table[data.user, data.item] = data.value
    return table


def planted_table(users=150, items=60, seed=0, inside=0.6, outside=0.12):
    """User n belongs to group n % GROUPS, and chooses and likes that group's items."""
    rng = np.random.default_rng(seed)
    own = np.arange(users)[:, None] % GROUPS == np.arange(items) % GROUPS
    stars = np.clip(np.round(np.where(own, 4.2, 2.2) + rng.normal(0, 0.6, own.shape)), 1, 5)
    return np.where(rng.random(own.shape) < np.where(own, inside, outside), stars, np.nan)


@cache
def planted(kind, users=150, items=60):
    """The last user and the last item have ids but no rows, as happens after a split."""
    table = planted_table(users, items)
    table[-1] = table[:, -1] = np.nan
    return from_table(table, kind)


@cache
def fitted(name, kind):
    return rc.fit(name, planted(kind))


def noise(users, items, density, seed=0, kind="ratings"):
    """Ratings with no ties, so that the nearest neighbours are never in doubt."""
    rng = np.random.default_rng(seed)
    shape = users, items
    return from_table(np.where(rng.random(shape) < density, rng.uniform(1, 5, shape), np.nan), kind)
