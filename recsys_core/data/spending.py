"""The money that stayed in the till."""

import numpy as np

from recsys_core.data.dataset import Dataset

_WITH_CENTS = 100


def net_spend(data: Dataset) -> np.ndarray | None:
    """For each pair, what was paid less what was refunded, and never below zero. None where the data has no money."""
    events, returns = data.events, data.returns
    if events.amount is None:
        return None
    paid = np.bincount(events.pair, np.nan_to_num(events.amount), len(data))
    if not paid.any():
        return None
    if returns is None:
        return paid
    at_the_price_paid = returns.value * (paid / data.value)[returns.pair]
    stated = at_the_price_paid if returns.amount is None else returns.amount
    refunds = np.where(stated > 0, stated, at_the_price_paid)
    return np.maximum(paid - np.bincount(returns.pair, refunds, len(data)), 0)


def money(amount: float, signed: bool = False) -> str:
    """With no symbol, since a file seldom names its currency."""
    digits = 2 if 0 < abs(amount) < _WITH_CENTS else 0
    return f"{amount:{'+' if signed else ''},.{digits}f}".replace("-", "−")


def gap_as_shown(amount: float, other: float) -> float:
    """So that a reader who subtracts the two rounded amounts gets the same."""
    return amount - other if abs(amount - other) < _WITH_CENTS else round(amount) - round(other)
