"""One user's history and list, as tables with names."""

import numpy as np
import pandas as pd

from recsys_core.data import Dataset, IdMap, Split, narrowed
from recsys_core.evaluation import Run, Trial
from recsys_core.models import Model, rank_items


def most_active(counts: np.ndarray, n: int) -> np.ndarray:
    """Positions, the busiest first, of at most n that have any rows."""
    order = np.argsort(-counts, kind="stable")[:n]
    return order[counts[order] > 0]


def typical_users(split: Split, n: int = 1) -> np.ndarray:
    """Users of middling activity, chosen without regard to how well any model serves them."""
    counts = split.train.user_counts
    testable = (counts >= 5) & (split.test.user_counts > 0)
    users = np.flatnonzero(testable if testable.any() else counts)
    return users[np.argsort(np.abs(counts[users] - np.median(counts[users])), kind="stable")[:n]]


def example_user(run: Run) -> int:
    """Of the users of middling activity, the one whose result is the median: neither a showpiece nor a flop."""
    users, lists = typical_users(run.trial.split, 31), run.result.lists
    if lists is None or run.trial.split.too_small or not (tested := np.isin(lists.users, users)).any():
        return int(users.min())
    order = np.argsort(lists.per_user("ndcg")[tested], kind="stable")
    return int(lists.users[tested][order[len(order) // 2]])


def liked_items(data: Dataset, user: int) -> np.ndarray:
    """Every click, or the ratings that reach the user's own mean or the top quarter of the scale."""
    items, values = data.item[data.rows_of(user)], data.value[data.rows_of(user)]
    if data.scale is None or not len(items):
        return items
    low, high = data.scale
    return items[values >= np.clip(values.mean(), (low + high) / 2, high - (high - low) / 4) - 1e-9]


def named(items: IdMap, positions: np.ndarray) -> pd.DataFrame:
    """Indexed by position: the name, and the category if there are any."""
    table = pd.DataFrame({"name": items.labels[positions]}, index=positions)
    if items.categories is not None:
        table["category"] = [joined.replace("|", ", ") for joined in items.categories[positions]]
    return table


def history(data: Dataset, user: int) -> pd.DataFrame:
    """The highest values first, and among equals the best-known items."""
    items, values = data.item[data.rows_of(user)], data.value[data.rows_of(user)]
    order = np.lexsort((-data.item_counts[items], -values))
    return named(data.items, items[order]).assign(value=values[order])


def top_list(model: Model, user: int, n: int, allowed: np.ndarray | None = None, repeats: bool = False) -> pd.DataFrame:
    ranking = rank_items(model, np.array([user]), n, allowed=allowed, repeats=repeats)
    filled = ranking.items[0] >= 0
    items, scores = ranking.items[0, filled], ranking.scores[0, filled]
    table = named(model.items, items)
    table.insert(0, "rank", np.arange(len(items)) + 1)
    if model.predicts_ratings:
        table["predicted"] = model.clipped(scores)
    return table.assign(fallback=model.falls_back(np.full(len(items), user), items, scores))


def list_of(run: Run, user: int, n: int, allowed: np.ndarray | None = None, repeats: bool = False) -> pd.DataFrame:
    """The list as it was tested, under the run's goal and rules. The arguments can only narrow it or add repeats."""
    exam = run.trial.test
    return top_list(run.model, user, n, narrowed(exam.allowed, allowed), exam.repeats or repeats)


def hidden_items(trial: Trial, user: int) -> np.ndarray:
    """What the user's list is tested on finding."""
    rows = trial.test.to_rank
    return rows.item[:0] if trial.split.too_small else rows.item[rows.rows_of(user)]


def prospects(model: Model, everything: Dataset, item: int, n: int) -> pd.DataFrame:
    """Who would like an item, leaving out its owners in any part of the data, held-out rows included."""
    owners = everything.user[everything.item == item]
    audience = model.audience(model.items.ids[item], n + len(owners))
    audience.index = pd.Index(model.users.positions(audience["user"]))
    audience = audience[~audience.index.isin(owners)].head(n)
    table = named(model.users, audience.index.to_numpy())
    table.insert(0, "rank", np.arange(len(table)) + 1)
    return table.assign(predicted=model.clipped(audience["score"].to_numpy())) if model.predicts_ratings else table
