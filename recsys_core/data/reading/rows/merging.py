"""From entries to one row for each user and item: repeats merged, filters applied."""

from typing import NamedTuple

import numpy as np

from recsys_core.data.events import Events
from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.values.meaning import Meaning


class Pairs(NamedTuple):
    user: np.ndarray
    item: np.ndarray
    value: np.ndarray
    time: np.ndarray | None
    log: Events | None

    def where(self, keep: np.ndarray) -> "Pairs":
        time, log = (
            None if self.time is None else self.time[keep],
            None if self.log is None else self.log.of_pairs(keep),
        )
        return Pairs(self.user[keep], self.item[keep], self.value[keep], time, log)


def merge_repeats(entries: Entries, meaning: Meaning) -> Pairs:
    rows, is_first = _sorted_by_pair(entries)
    events = entries.events(rows, np.cumsum(is_first, dtype=np.int32) - 1, meaning.value[rows])
    merged, rows = events.merged(add_up=meaning.kind == "clicks"), rows[is_first]
    dated_repeats = events.time is not None and len(events) > len(rows)
    log = events if dated_repeats or events.order is not None or events.amount is not None else None
    return Pairs(entries.user.codes[rows], entries.item.codes[rows], merged.value, merged.time, log)


def _sorted_by_pair(entries: Entries) -> tuple[np.ndarray, np.ndarray]:
    """The kept entries by user, item and place in the file, and whether each is the first of its pair."""
    kept = np.arange(len(entries.fate), dtype=np.int32)
    keys = entries.user.codes.astype(np.int64)
    keys *= len(entries.item.texts)
    keys += entries.item.codes
    if entries.reasons:
        kept, keys = kept[entries.kept], keys[entries.kept]
    bits = len(entries.fate).bit_length()
    if int(keys.max()).bit_length() + bits < 64:
        # Sorting numbers that carry their own row is several times quicker than a stable argsort.
        keys <<= bits
        keys |= kept
        keys.sort()
        order = np.bitwise_and(keys, (1 << bits) - 1, out=kept, casting="unsafe")
        keys >>= bits
    else:
        by_key = keys.argsort(kind="stable")
        order, keys = kept[by_key], keys[by_key]
    return order, np.append(True, keys[1:] != keys[:-1])


def apply_filters(pairs: Pairs, entries: Entries, decisions: Decisions) -> Pairs:
    per_user, per_item = decisions.decide("min_per_user", 1), decisions.decide("min_per_item", 1)
    sample, seed = decisions.decide("sample_users", None), decisions.decide("seed", 0)
    sides = {"user": entries.user, "item": entries.item}

    def drop(pairs: Pairs, side: str, unwanted: np.ndarray, reason: str) -> Pairs:
        entries.leave_out(sides[side].rows_with(unwanted), reason)
        return pairs.where(~unwanted[getattr(pairs, side)])

    def thin(pairs: Pairs) -> Pairs:
        """Dropping items can take a user below the minimum, and the reverse, so this repeats."""
        rules = [("user", per_user, "items"), ("item", per_item, "users")]
        before = -1
        while before != len(pairs.user):
            before = len(pairs.user)
            for side, least, others in (rule for rule in rules if rule[1] > 1):
                counts = np.bincount(getattr(pairs, side), minlength=len(sides[side].texts))
                pairs = drop(pairs, side, counts < least, f"of {side}s with fewer than {least:,} {others}")
        return pairs

    pairs = thin(pairs)
    if sample is not None and sample < len(users := np.unique(pairs.user)):
        unwanted = np.ones(len(entries.user.texts), bool)
        unwanted[np.random.default_rng(seed).choice(users, sample, replace=False)] = False
        pairs = thin(drop(pairs, "user", unwanted, f"of users outside the sample of {sample:,}"))
    return pairs
