"""One user's history and list, as tables with names."""

import numpy as np
import pandas as pd

from recsys_core.data import Dataset, IdMap, Split, Words, narrowed
from recsys_core.evaluation import Goal, Run, Trial
from recsys_core.explain.grounds import ANY_GOAL, Grounds, short_reasons
from recsys_core.models import Model, rank_items


def most_active(counts: np.ndarray, n: int) -> np.ndarray:
    """Positions, the busiest first, of at most n that have any rows."""
    order = np.argsort(-counts, kind="stable")[:n]
    return order[counts[order] > 0]


def person(model: Model, user: int, words: Words) -> str:
    return "you" if model.newcomer is not None else user_name(model.users.labels[user], words)


def user_name(label: str, words: Words) -> str:
    """A number or a code is no name, so it gets its noun."""
    is_code = any(map(str.isdigit, label)) and " " not in label and not label.casefold().startswith(words.user)
    return f"{words.user} {label}" if is_code else label


def typical_users(split: Split, n: int = 1) -> np.ndarray:
    """Users of middling activity, chosen without regard to how well any model serves them."""
    counts = split.train.user_counts
    with_a_list = (counts > 0) & (counts < np.count_nonzero(split.train.item_counts))
    testable = with_a_list & (counts >= 5) & (split.test.user_counts > 0)
    users = np.flatnonzero(next((some for some in (testable, with_a_list) if some.any()), counts))
    return users[np.argsort(np.abs(counts[users] - np.median(counts[users])), kind="stable")[:n]]


def example_user(run: Run) -> int:
    """Of the users of middling activity, the one whose result is the median: neither a showpiece nor a flop."""
    users, lists = typical_users(run.trial.split, 31), run.result.lists
    if lists is None or run.trial.split.too_small or not (tested := np.isin(lists.users, users)).any():
        return int(users.min())
    order = np.argsort(lists.per_user("ndcg")[tested], kind="stable")
    return int(lists.users[tested][order[len(order) // 2]])


def likes(model: Model, user: int, liked: float | None) -> np.ndarray:
    """The user's items that were not rated low, dismissed or sent back."""
    known, rows = model.known, model.known.rows_of(user)
    kept = model.kept(np.array([user]))
    if known.kind == "ratings" and (line := model.train.liked_from if liked is None else liked) is not None:
        kept &= known.value[rows] >= line
    return known.item[rows][kept]


def named(items: IdMap, positions: np.ndarray) -> pd.DataFrame:
    """Indexed by position: the name, and the category if there are any."""
    table = pd.DataFrame({"name": items.labels[positions]}, index=positions)
    if items.categories is not None:
        table["category"] = [joined.replace("|", ", ") for joined in items.categories[positions]]
    return table


def history(data: Dataset, user: int) -> pd.DataFrame:
    """The highest values first, and among equals the best-known items."""
    items, values, returned = (column[data.rows_of(user)] for column in (data.item, data.value, data.returned))
    order = np.lexsort((-data.item_counts[items], -values, returned))
    table = named(data.items, items[order]).assign(value=values[order])
    return table.assign(returned=returned[order]) if returned.any() else table


def top_list(
    model: Model,
    user: int,
    n: int,
    allowed: np.ndarray | None = None,
    repeats: bool = False,
    goal: Goal = ANY_GOAL,
) -> pd.DataFrame:
    ranking = rank_items(model, np.array([user]), n, allowed=allowed, repeats=repeats)
    filled = ranking.items[0] >= 0
    items, scores = ranking.items[0, filled], ranking.scores[0, filled]
    table = named(model.items, items)
    table.insert(0, "rank", np.arange(len(items)) + 1)
    if model.predicts_ratings:
        table["predicted"] = model.clipped(scores)
    grounds, fallback = Grounds(model, goal), model.falls_back(np.full(len(items), user), items, scores)
    return table.assign(
        fallback=fallback, reason=[*map(grounds.line, grounds.of(np.array([user]), items[None], fallback[None]))]
    )


def list_of(
    run: Run, user: int, n: int, allowed: np.ndarray | None = None, repeats: bool = False, you: Model | None = None
) -> pd.DataFrame:
    """The list as it was tested, under the run's goal and rules. The arguments can only narrow it or add repeats.

    `you` is a newcomer's view of the run's model.
    """
    exam, goal = run.trial.test, run.trial.goal
    return top_list(you or run.model, user, n, narrowed(exam.allowed, allowed), exam.repeats or repeats, goal)


def hidden_items(trial: Trial, user: int) -> np.ndarray:
    """What the user's list is tested on finding."""
    rows = trial.test.to_rank
    return rows.item[:0] if trial.split.too_small else rows.item[rows.rows_of(user)]


def prospects(model: Model, everything: Dataset, item: int, n: int, goal: Goal = ANY_GOAL) -> pd.DataFrame:
    """Who would like an item, leaving out its owners in any part of the data, held-out rows included."""
    owners = everything.user[everything.item == item]
    audience = model.audience(model.items.ids[item], n + len(owners))
    audience.index = pd.Index(model.users.positions(audience["user"]))
    audience = audience[~audience.index.isin(owners)].head(n)
    table = named(model.users, audience.index.to_numpy())
    table.insert(0, "rank", np.arange(len(table)) + 1)
    users, scores = audience.index.to_numpy(), audience["score"].to_numpy()
    table["reason"] = list(short_reasons(model, users, np.full(len(users), item), scores, goal.liked, goal.rules))
    return table.assign(predicted=model.clipped(scores)) if model.predicts_ratings else table
