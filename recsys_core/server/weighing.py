"""How much memory some objects hold."""

import sys
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from recsys_core.algorithms import Algorithm
from recsys_core.data import IdMap
from recsys_core.evaluation import CurvePoint, Verdict

_TRIFLES = (int, float, type, Algorithm, CurvePoint, Verdict)
_ALLOCATION_OVERHEAD = 8  # the mean loss in rounding an object up to 16 bytes
# Looking at every id is slow, so it is done again only when a map has gained an array.
_weighed: WeakKeyDictionary[IdMap, tuple[int, int]] = WeakKeyDictionary()


def footprint(root: object, ignoring: Iterable[object] = ()) -> int:
    """Arrays, tables and texts that can be reached through containers and our own classes, each counted once."""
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
                size += one.nbytes + (_text_bytes([one]) if one.dtype == object else 0)
        elif isinstance(one, (bytes, str)):
            size += sys.getsizeof(one)
        elif isinstance(one, IdMap):
            size += _id_bytes(one)
            pending += [part for part in list(vars(one).values()) if isinstance(part, dict)]
        elif isinstance(one, (pd.DataFrame, pd.Series, pd.Index)):
            size += int(np.sum(one.memory_usage(deep=True)))
        elif isinstance(one, dict):
            pending += list(one.values())
        elif isinstance(one, (list, tuple, set, frozenset)):
            pending += one
        elif (sparse.issparse(one) or type(one).__module__.startswith("recsys_core")) and hasattr(one, "__dict__"):
            pending += list(vars(one).values())
        else:
            size += getattr(one, "nbytes", 0)
    return size


def _id_bytes(ids: IdMap) -> int:
    """Its labels and its index point to the texts of its ids and names."""
    parts = list(vars(ids).values())
    arrays = list({id(part): part for part in parts if isinstance(part, np.ndarray)}.values())
    count, size = _weighed.get(ids, (0, 0))
    if count != len(arrays):
        size = sum(array.nbytes for array in arrays) + _text_bytes([one for one in arrays if one.dtype == object])
        _weighed[ids] = len(arrays), size
    return size + sum(part.memory_usage() - part.nbytes for part in parts if isinstance(part, pd.Index))


def _text_bytes(arrays: list[np.ndarray]) -> int:
    texts = np.concatenate([array.ravel() for array in arrays])
    _, distinct = np.unique(np.fromiter(map(id, texts), np.uintp, len(texts)), return_index=True)
    return sum(map(sys.getsizeof, texts[distinct])) + _ALLOCATION_OVERHEAD * len(distinct)
