"""What determines what, in a sample of a table's rows."""

from __future__ import annotations

import numpy as np

from recsys_core.data.reading.columns.profiles import NEARLY_ALL, Profile
from recsys_core.data.reading.rows.orders import continued, is_written_once, sources_in_order

_ENOUGH_REPEATS = 4  # fewer could agree by chance
_NEARLY_CONSTANT = 0.95  # such a column agrees with anything
_FINER, _FAR_MORE = 1.15, 1.4


class Evidence:
    """With an order, a cell that stands on one of its lines counts for all of them."""

    def __init__(self, columns: list[Profile], order: Profile | None = None) -> None:
        self.columns, self.order = columns, order
        self._codes: dict[Profile, np.ndarray] = {}
        self._agreements: dict[tuple[Profile, Profile], float] = {}
        self._orders = None if order is None else order.codes
        if order is not None and any(
            column is not order and not column.is_empty and is_written_once(order.codes, column.codes < 0)
            for column in columns
        ):
            self._orders = self._codes[order] = continued(order.codes)

    def codes(self, column: Profile) -> np.ndarray:
        if column not in self._codes:
            codes = column.codes
            if self._orders is not None and self._is_on_first_lines(column):
                source = sources_in_order(self._orders, codes < 0)
                codes = codes if source is None else codes[source]
            self._codes[column] = codes
        return self._codes[column]

    def _is_on_first_lines(self, column: Profile) -> bool:
        assert self._orders is not None
        filled = self._orders[(column.codes >= 0) & (self._orders >= 0)]
        # The sample may cut an order off from its first line, but a column of items has gaps on first lines too.
        firsts = np.diff(self._orders, prepend=-2) != 0
        once = len(filled) > 0 and len(np.unique(filled)) > NEARLY_ALL * len(filled)
        return once and (firsts[column.codes >= 0].mean() > NEARLY_ALL or "item" not in column.roles)

    def fill(self, column: Profile) -> float:
        return float((self.codes(column) >= 0).mean())

    def agreement(self, key: Profile, other: Profile) -> float:
        """1 if rows with one key always agree on the other column, 0 if only by chance, NaN if there is no telling."""
        if (key, other) not in self._agreements:
            self._agreements[key, other] = agreement(self.codes(key), self.codes(other))
        return self._agreements[key, other]

    def determines(self, key: Profile, other: Profile) -> bool:
        return key is not other and self.agreement(key, other) > NEARLY_ALL and self.is_as_varied(key, other)

    def is_as_varied(self, key: Profile, other: Profile) -> bool:
        """Beyond the sample, whether it has about enough different cells to determine the other."""
        if len(key.sample) == len(key.column):
            return True
        return _FAR_MORE * key.variety >= other.variety * self.fill(key)

    def fails_to_determine(self, key: Profile, other: Profile) -> bool:
        return self.agreement(key, other) < 1 / 2

    def are_twins(self, one: Profile, other: Profile) -> bool:
        """As a code and its name are."""
        return one is other or (self.determines(one, other) and self.determines(other, one))

    def is_finer(self, fine: Profile, coarse: Profile) -> bool:
        """As a customer is finer than a country."""
        return self.determines(fine, coarse) and not self.determines(coarse, fine) and _outnumbers(fine, coarse)

    def holds_for_order(self, column: Profile) -> bool:
        return self.order is not None and self.determines(self.order, column)

    def is_line_number(self, column: Profile) -> bool:
        """It starts again in each order, and goes up in even steps."""
        if len(column.numbers) < len(column.sample) or column.distinct < 2:
            return False
        numbers = column.numbers
        if self._orders is not None:
            by_order = np.lexsort((numbers, self._orders))
            numbers, starts = numbers[by_order], np.diff(self._orders[by_order], prepend=-2) != 0
        else:
            starts = numbers == numbers.min()
        steps = np.diff(numbers, prepend=0)[~starts]
        if min(len(steps), starts.sum()) < _ENOUGH_REPEATS or (step := np.median(steps)) <= 0:
            return False
        return bool((steps == step).mean() > NEARLY_ALL and (numbers[starts] == numbers.min()).mean() > NEARLY_ALL)


def agreement(keys: np.ndarray, others: np.ndarray) -> float:
    both = (keys >= 0) & (others >= 0)
    keys, others = keys[both], others[both]
    by_key = keys.argsort(kind="stable")
    repeats = np.diff(keys[by_key]) == 0
    if repeats.sum() < _ENOUGH_REPEATS:
        return np.nan
    chance = float(((np.bincount(others) / len(others)) ** 2).sum())
    if chance > _NEARLY_CONSTANT:
        return np.nan
    return float(((np.diff(others[by_key])[repeats] == 0).mean() - chance) / (1 - chance))


def _outnumbers(fine: Profile, coarse: Profile) -> bool:
    return fine.variety > (1 if coarse.is_sparse else _FINER) * coarse.variety
