"""Roughly how much memory some objects hold."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.algorithms import Algorithm
from recsys_core.evaluation import CurvePoint, Verdict

_BYTES_PER_TEXT = 72
_TRIFLES = (int, float, Algorithm, CurvePoint, Verdict)


def footprint(root: Any, ignoring: Iterable[Any] = ()) -> int:
    """Arrays, tables and bytes that can be reached through containers and our own classes, each counted once."""
    seen, pending, size = {id(one) for one in ignoring}, [root], 0
    while pending:
        one = pending.pop()
        if one is None or isinstance(one, _TRIFLES) or id(one) in seen:
            continue
        seen.add(id(one))
        if isinstance(one, np.ndarray):
            if isinstance(one.base, np.ndarray):
                pending.append(one.base)
            else:
                size += one.size * _BYTES_PER_TEXT if one.dtype == object else one.nbytes
        elif isinstance(one, (bytes, str)):
            size += len(one)
        elif isinstance(one, pd.DataFrame):
            size += one.size * _BYTES_PER_TEXT
        elif isinstance(one, dict):
            pending += list(one.values())
        elif isinstance(one, (list, tuple)):
            pending += one
        elif type(one).__module__.startswith("recsys_core") and hasattr(one, "__dict__"):
            pending += list(vars(one).values())
        else:
            size += getattr(one, "nbytes", 0) if not isinstance(one, type) else 0
    return size
