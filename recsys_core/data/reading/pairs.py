"""From entries to one row for each user and item: repeats merged, filters applied."""

from typing import NamedTuple

import numpy as np

from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.entries import Entries
from recsys_core.data.reading.meaning import Meaning


class Pairs(NamedTuple):
    user: np.ndarray
    item: np.ndarray
    value: np.ndarray
    time: np.ndarray | None


def merge_repeats(entries: Entries, meaning: Meaning) -> Pairs:
    """Counts add up. Of two ratings the later stands: by date, and then by place in the file."""
    order, starts = _sorted_by_pair(entries)
    latest = order
    if len(starts) < len(order):
        ends = np.append(starts[1:], len(order)) - 1
        if entries.time is not None:
            # As a number NaT is the smallest, so a row with a date wins over one without.
            moments = entries.time.view(np.int64)[order]
            newest = np.repeat(np.maximum.reduceat(moments, starts), ends - starts + 1)
            at_newest = np.flatnonzero(moments == newest)
            del moments, newest
            ends = at_newest[np.searchsorted(at_newest, ends, side="right") - 1]
        latest = order[ends]
    sums = meaning.kind == "clicks" and latest is not order
    value = np.add.reduceat(meaning.value[order], starts) if sums else meaning.value[latest]
    time = None if entries.time is None else entries.time[latest]
    return Pairs(entries.user.codes[latest], entries.item.codes[latest], value, time)


def _sorted_by_pair(entries: Entries) -> tuple[np.ndarray, np.ndarray]:
    """The kept entries by user, item and place in the file, and where each pair starts among them."""
    kept = np.flatnonzero(entries.kept)
    keys = entries.user.codes[kept].astype(np.int64)
    keys *= len(entries.item.texts)
    keys += entries.item.codes[kept]
    bits = len(entries.fate).bit_length()
    if int(keys.max()).bit_length() + bits < 64:
        # Sorting numbers that carry their own row is several times quicker than a stable argsort.
        keys <<= bits
        keys |= kept
        keys.sort()
        order = np.bitwise_and(keys, (1 << bits) - 1, out=kept)
        keys >>= bits
    else:
        by_key = keys.argsort(kind="stable")
        order, keys = kept[by_key], keys[by_key]
    return order, np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))


def apply_filters(pairs: Pairs, entries: Entries, decisions: Decisions) -> Pairs:
    per_user, per_item = decisions.decide("min_per_user", 1), decisions.decide("min_per_item", 1)
    sample, seed = decisions.decide("sample_users", None), decisions.decide("seed", 0)
    sides = {"user": entries.user, "item": entries.item}

    def drop(pairs: Pairs, side: str, unwanted: np.ndarray, reason: str) -> Pairs:
        entries.leave_out(sides[side].rows_with(unwanted), reason)
        keep = ~unwanted[getattr(pairs, side)]
        time = None if pairs.time is None else pairs.time[keep]
        return Pairs(pairs.user[keep], pairs.item[keep], pairs.value[keep], time)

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
