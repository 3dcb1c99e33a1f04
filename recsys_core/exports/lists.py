"""The top list of every user and the related items of every item, with the original ids."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsys_core.compute import spans
from recsys_core.data import NO_RULES, IdMap, Rules, narrowed
from recsys_core.explain import Evidence
from recsys_core.models import Model, rank_items

_BLOCK_CELLS = 2_000_000
_LONGEST_NAME = 300
_GENERAL_REASONS = (
    "Fits their history as a whole",
    "They already have it",
    "Fallback: the model has no personal score for it",
)
_WHOLE_HISTORY, _ALREADY_THEIRS, _FALLBACK = range(3)


@dataclass(frozen=True)
class ListOptions:
    length: int = 10
    categories: tuple[str, ...] = ()  # none means all
    repeats: bool = False
    rules: Rules = NO_RULES

    def allowed(self, model: Model) -> np.ndarray | None:
        return narrowed(model.items.in_categories(self.categories), self.rules.allowed(model.train))


def top_lists(model: Model, options: ListOptions) -> pd.DataFrame:
    allowed = options.allowed(model)
    everybody = np.arange(len(model.users))
    ranking = rank_items(model, everybody, options.length, allowed=allowed, repeats=options.repeats)
    user, place = np.nonzero(ranking.items >= 0)
    item, score = ranking.items[user, place], ranking.scores[user, place]
    table = described(model.users, user, "user") | {"rank": place + 1} | described(model.items, item, "item")
    if model.predicts_ratings:
        table["predicted_rating"] = model.clipped(score).astype(float).round(3)
    else:
        table["score"] = score.astype(float).round(5)
    return pd.DataFrame(table | {"supporting_reason": _reasons(model, user, item, score)})


def _reasons(model: Model, user: np.ndarray, item: np.ndarray, score: np.ndarray) -> pd.Categorical:
    known, general = model.known, list(_GENERAL_REASONS)
    reason = np.full(len(user), _WHOLE_HISTORY)
    if model.algorithm.is_yardstick:
        general[_WHOLE_HISTORY] = "Rated highly in general" if model.predicts_ratings else "Popular in general"
    elif len(user):
        evidence, starts = Evidence(model, item), np.searchsorted(user, np.arange(len(model.users) + 1))
        for one in np.unique(user):
            rows = slice(starts[one], starts[one + 1])
            closest = evidence.closest_liked(one, item[rows])[0]
            if closest.size:
                reason[rows] = np.where(closest[:, 0] < 0, _WHOLE_HISTORY, closest[:, 0] + len(general))
    reason[model.falls_back(user, item, score)] = _FALLBACK
    reason[known.row_of(user, item) >= 0] = _ALREADY_THEIRS
    verb = "liked" if known.kind == "ratings" else "chose"
    close = [f"Close to {label[:_LONGEST_NAME]}, which they {verb}" for label in model.items.labels]
    return _texts(np.array(general + close, object), reason)


def related_lists(model: Model, options: ListOptions) -> pd.DataFrame:
    """Categories narrow the related items, not the items that get a list."""
    items, allowed = model.items, options.allowed(model)
    # Any item may be the nearest of the allowed ones, so then all are ranked, a block at a time.
    depth = options.length if allowed is None else len(items)
    parts = []
    for span in spans(len(items), max(1, _BLOCK_CELLS // depth)):
        block = np.arange(len(items))[span]
        others, similarities = model.related_items(block, depth)
        fits = (others >= 0) if allowed is None else (others >= 0) & allowed[others]
        ranks = fits.cumsum(1, dtype=np.int32)
        row, place = np.nonzero(fits & (ranks <= options.length))
        parts.append((block[row], ranks[row, place], others[row, place], similarities[row, place]))
    item, rank, other, similarity = map(np.concatenate, zip(*parts, strict=True))
    table = described(items, item, "item", categories=False) | {"rank": rank} | described(items, other, "related")
    table["similarity"] = similarity.astype(float).round(4)
    return pd.DataFrame(table | {"supporting_reason": _shared_audience(model, item, other)})


def _shared_audience(model: Model, item: np.ndarray, other: np.ndarray) -> pd.Categorical:
    train = model.train
    # One bit for each user of an item, so that a pair's shared users are an AND and a count.
    shared, block_of_users = np.zeros(len(item), np.int64), 64 * max(1, _BLOCK_CELLS // len(train.items))
    for first in range(0, len(train.users), block_of_users):
        last = min(first + block_of_users, len(train.users))
        rows = slice(train.user_starts[first], train.user_starts[last])
        word, bit = np.divmod((train.user[rows] - first).astype(np.uint64), np.uint64(64))
        marks = np.zeros((len(train.items), -(-(last - first) // 64)), np.uint64)
        np.bitwise_or.at(marks, (train.item[rows], word), np.uint64(1) << bit)
        for span in spans(len(item), max(1, _BLOCK_CELLS // 16 // marks.shape[1])):
            shared[span] += np.bitwise_count(marks[item[span]] & marks[other[span]]).sum(1, dtype=np.int64)
    counts, which = np.unique(shared, return_inverse=True)
    verb = "rated" if train.kind == "ratings" else "chose"
    few = {0: f"Nobody {verb} both, so the likeness is indirect", 1: f"One person {verb} both"}
    texts = [few.get(count, f"{count:,} people {verb} both") for count in counts.tolist()]
    return _texts(np.array(texts, object), which)


def described(ids: IdMap, positions: np.ndarray, role: str, categories: bool = True) -> dict[str, object]:
    """Columns for the id, and for the name and the categories where there are any."""
    columns: dict[str, object] = {f"{role}_id": _texts(ids.ids, positions)}
    if ids.names is not None:
        columns[f"{role}_name"] = _texts(ids.names, positions)
    if categories and ids.categories is not None:
        columns[f"{role}_category"] = _texts(ids.categories, positions)
    return columns


def _texts(texts: np.ndarray, positions: np.ndarray) -> pd.Categorical:
    """Each text is held once, however many rows repeat it."""
    codes, distinct = pd.factorize(texts)
    return pd.Categorical.from_codes(codes[positions], pd.Index(distinct, dtype=object))
