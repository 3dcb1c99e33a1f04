"""The money in each row, and the rows that send something back."""

import numpy as np

from recsys_core.data.events import Events
from recsys_core.data.reading.decisions import YES_NO, Decisions
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.rows.merging import Pairs
from recsys_core.data.reading.values.meaning import Meaning
from recsys_core.data.reading.values.money import read_money


def add_amounts(entries: Entries, meaning: Meaning, decisions: Decisions) -> None:
    """Beside a rating or a view, a price is no money spent."""
    role = next((role for role in ("amount", "price") if role in entries.cells), None)
    if role is None or meaning.kind == "ratings" or (entries.bought is not None and not entries.bought.any()):
        return
    money = read_money(entries.cells[role], decisions.chosen("separator") or "")
    if (negative := entries.kept & (money < 0)).any() and decisions.decide("refunds", True, YES_NO):
        entries.mark_returns(negative)
        entries.leave_out(negative, "with a negative amount, as for a refund")
    in_other_units = "count" in entries.value_roles and "pieces" not in entries.value_roles
    if role == "price" and not in_other_units:
        money = money * np.abs(meaning.value)
    unspent = entries.kept & (money < 0)
    if entries.bought is not None:
        unspent |= entries.kept & ~entries.bought
    entries.amount = np.where(unspent, np.nan, np.abs(money))


def attach_returns(entries: Entries, meaning: Meaning, pairs: Pairs) -> Events | None:
    """Those of no pair that was kept as bought are dropped."""
    if entries.returned is None or meaning.kind == "ratings":
        return None
    width = len(entries.item.texts)

    def keys(rows: np.ndarray) -> np.ndarray:
        return entries.user.codes[rows].astype(np.int64) * width + entries.item.codes[rows]

    rows = np.flatnonzero(entries.returned & ~entries.kept)
    if entries.bought is not None and entries.bought.any():
        rows = rows[np.isin(keys(rows), keys(entries.bought & entries.kept))]
    kept = pairs.user.astype(np.int64) * width + pairs.item
    pair = np.searchsorted(kept, keys(rows)).clip(max=len(kept) - 1).astype(np.int32)
    found = np.flatnonzero(kept[pair] == keys(rows))
    if not len(found):
        return None
    found = found[pair[found].argsort(kind="stable")]
    pieces = np.abs(meaning.value[rows[found]])
    return entries.events(rows[found], pair[found], np.where(pieces > 0, pieces, 1.0))
