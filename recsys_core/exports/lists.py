"""The top list of every user, the related items of every item and the audience of one, with the original ids."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsys_core.compute import spans
from recsys_core.data import NO_RULES, Dataset, IdMap, Rules, narrowed
from recsys_core.explain import short_reasons
from recsys_core.exports.control import NO_CONTROL, ControlGroup
from recsys_core.models import Model, rank_items

_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class ListOptions:
    length: int = 10
    categories: tuple[str, ...] = ()  # none means all
    repeats: bool = False
    rules: Rules = NO_RULES
    liked: float | None = None  # a lower rating is never given as a reason
    control: ControlGroup = NO_CONTROL
    row_per_user: bool = False

    def allowed(self, data: Dataset) -> np.ndarray | None:
        return narrowed(data.items.in_categories(self.categories), self.rules.allowed(data))


def top_lists(model: Model, options: ListOptions) -> pd.DataFrame:
    everybody = np.arange(len(model.users))
    allowed = options.allowed(model.train)
    ranking = rank_items(model, everybody, options.length, allowed=allowed, repeats=options.repeats)
    user, place = np.nonzero(ranking.items >= 0)
    item, score = ranking.items[user, place], ranking.scores[user, place]
    reasons = short_reasons(model, user, item, score, options.liked, options.rules)
    if options.row_per_user:
        return _side_by_side(model, user, place, item, reasons, options.control)
    table = _recipients(model.users, user, options.control) | {"rank": place + 1} | described(model.items, item, "item")
    if options.repeats:
        table["had_before"] = pd.Categorical.from_codes(np.sign(model.known.row_of(user, item) + 1), ["no", "yes"])
    return pd.DataFrame(table | _scores(model, score) | {"supporting_reason": reasons})


def _side_by_side(
    model: Model, user: np.ndarray, place: np.ndarray, item: np.ndarray, reasons: pd.Categorical, control: ControlGroup
) -> pd.DataFrame:
    """A row for each user who has a list, as a mail tool wants it. A short list leaves its last cells empty."""
    users = np.unique(user)
    parts = [pd.DataFrame(_recipients(model.users, users, control), users)]
    items = described(model.items, item, "item", categories=False) | {"item_reason": reasons}
    for number, rows in pd.DataFrame(items, user).groupby(place + 1):
        parts.append(rows.set_axis(rows.columns.str.replace("item", f"item_{number}"), axis=1).reindex(users))
    return pd.concat(parts, axis=1).reset_index(drop=True)


def audience_list(model: Model, item: int, length: int) -> pd.DataFrame:
    """Who would like an item that they do not have, the likeliest first."""
    audience = model.audience(model.items.ids[item], length)
    user, items = model.users.positions(audience["user"]), np.full(len(audience), item)
    table = described(model.users, user, "user") | {"rank": audience["rank"]} | described(model.items, items, "item")
    return pd.DataFrame(table | _scores(model, audience["score"].to_numpy()))


def _recipients(users: IdMap, user: np.ndarray, control: ControlGroup) -> dict[str, object]:
    columns = described(users, user, "user")
    if control.share:
        columns["experiment"] = pd.Categorical.from_codes(
            control.holds(users.ids)[user].astype(int), ["send", "control"]
        )
    return columns


def _scores(model: Model, score: np.ndarray) -> dict[str, object]:
    if model.predicts_ratings:
        return {"predicted_rating": model.clipped(score).astype(float).round(3)}
    return {"score": score.astype(float).round(5)}


def related_lists(model: Model, options: ListOptions) -> pd.DataFrame:
    """Categories and rules narrow the related items, not the items that get a list."""
    items, allowed = model.items, options.allowed(model.train)
    # Deep enough for a full list even if every item that is not allowed comes first.
    depth = options.length + (0 if allowed is None else int((~allowed).sum()))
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
    verb = train.words.acted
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
