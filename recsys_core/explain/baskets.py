"""What shares an item's orders more often than chance would have it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy  # it loads `special` on first use, which the first page can do without
from scipy import sparse

from recsys_core.compute import spans
from recsys_core.data import Dataset, Rules
from recsys_core.errors import DataError
from recsys_core.evaluation import Trial
from recsys_core.models import check_length

FEWEST_ORDERS = 5
_FALSE_ALARMS = 0.01  # the chance that an item gets any partner by coincidence alone
_BLOCK_CELLS = 500_000


class Partners(NamedTuple):
    """One entry for each item and partner, an item's strongest link first."""

    item: np.ndarray
    rank: np.ndarray
    partner: np.ndarray
    orders: np.ndarray  # that hold both
    share: np.ndarray  # of the item's orders
    lift: np.ndarray  # that share, over the partner's share of all orders


@dataclass(frozen=True, eq=False)
class Baskets:
    by_order: sparse.csr_array  # orders × items, 1 where an order holds the item

    @classmethod
    def of(cls, data: Dataset) -> Baskets | None:
        """None unless some order holds two items."""
        events = data.events
        if events.order is None or not (in_order := events.order >= 0).any():
            return None
        pair = events.pair[in_order]
        # Some shops number each customer's orders from one.
        order, distinct = pd.factorize(data.user[pair].astype(np.int64) << 32 | events.order[in_order])
        cells = np.ones(len(pair), np.int32), (order.astype(np.int32), data.item[pair])
        by_order = sparse.csr_array(cells, shape=(len(distinct), len(data.items)))
        by_order.data[:] = 1
        return cls(by_order) if by_order.nnz > len(distinct) else None

    def __len__(self) -> int:
        return int(self.by_order.shape[0])

    @cached_property
    def _by_item(self) -> sparse.csr_array:
        return self.by_order.T.tocsr()

    @cached_property
    def order_counts(self) -> np.ndarray:
        return np.diff(self._by_item.indptr)

    @property
    def meetings(self) -> float:
        """The steps that it takes to count every pair."""
        return float(np.square(np.diff(self.by_order.indptr), dtype=float).sum())

    def partners(self, items: np.ndarray, n: int, allowed: np.ndarray | None = None) -> Partners:
        block = max(1, _BLOCK_CELLS // self.by_order.shape[1])
        parts = [self._partners(items[span], n, allowed) for span in spans(len(items), block)]
        return Partners(*map(np.concatenate, zip(*parts, strict=True)))

    def _partners(self, items: np.ndarray, n: int, allowed: np.ndarray | None) -> Partners:
        counts, shared = self.order_counts.astype(float), (self._by_item[items] @ self.by_order).tocoo()
        often = shared.data >= FEWEST_ORDERS
        item, partner, both = items[shared.row[often]], shared.col[often], shared.data[often]
        share = both / counts[item]
        lift = share * len(self) / counts[partner]
        surprise = _surprise(both, counts[item], counts[partner], len(self))
        beyond_chance = surprise > scipy.special.ndtri(_FALSE_ALARMS / np.count_nonzero(counts)) ** 2
        fits = (item != partner) & (lift > 1) & beyond_chance
        kept = np.flatnonzero(fits if allowed is None else fits & allowed[partner])
        kept = kept[np.lexsort((partner[kept], -surprise[kept], item[kept]))]
        rank = np.arange(len(kept)) - np.searchsorted(item[kept], item[kept]) + 1
        kept, rank = kept[rank <= n], rank[rank <= n]
        return Partners(item[kept], rank, partner[kept], both[kept], share[kept], lift[kept])


def _surprise(both: np.ndarray, first: np.ndarray, second: np.ndarray, total: int) -> np.ndarray:
    """The G statistic of the 2 × 2 table of orders. Unlike lift, it is not won by two rare items that met."""

    def entropy(*counts: Any) -> Any:
        return sum(map(scipy.special.entr, counts))

    cells = entropy(both.astype(float), first - both, second - both, total - first - second + both)
    return 2 * (entropy(first, total - first, second, total - second) - cells - entropy(float(total)))


def baskets_of(trial: Trial) -> Baskets | None:
    """Of all the rows, since they are counted and not predicted."""
    return Baskets.of(trial.split.data)


def together(data: Dataset, item: Any, n: int = 10, **rules: Any) -> pd.DataFrame:
    """What is bought with an item, the strongest link first: columns item, orders, share and lift.

    The rules are `exclude`, `exclude_words` and `sold_within`.
    """
    if not isinstance(data, Dataset):
        raise DataError("together needs a data set. Pass the file or the DataFrame through read() first.")
    check_length(n)
    if data.events.order is None:
        raise DataError("This data has no order column, so it cannot tell what is bought together.")
    position = data.items.positions([item])
    if position[0] < 0:
        raise DataError(f"The item {item} is not in the data.")
    if (baskets := Baskets.of(data)) is None:
        raise DataError("No order in this data holds more than one item.")
    found = baskets.partners(position, n, Rules(**rules).allowed(data))
    return pd.DataFrame(
        {"item": data.items.ids[found.partner], "orders": found.orders, "share": found.share, "lift": found.lift}
    )
