"""How much memory some objects hold."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from types import NoneType
from typing import Any
from weakref import WeakKeyDictionary, finalize

import numpy as np
import pandas as pd
from scipy import sparse

from recsys_core.algorithms import Algorithm
from recsys_core.data import IdMap
from recsys_core.evaluation import CurvePoint, Verdict

_TRIFLES = (NoneType, int, float, type, Algorithm, CurvePoint, Verdict)
_ALLOCATION_OVERHEAD = 8  # the mean loss in rounding an object up to 16 bytes
# Looking at every id is slow, so it is done again only when a map has gained an array.
_weighed: WeakKeyDictionary[IdMap, tuple[int, int]] = WeakKeyDictionary()
_tables: dict[int, int] = {}  # by the id of a table that is still there; none is changed once it is kept


def footprint(root: object, ignoring: Iterable[object] = ()) -> int:
    """Arrays, tables and texts that can be reached through containers and our own classes, each counted once."""
    seen, pending, size = {id(one) for one in ignoring}, [root], 0
    while pending:
        one = pending.pop()
        kind: Any = type(one)
        if _is_trifle(kind) or id(one) in seen:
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
            size += _table_bytes(one)
        elif isinstance(one, dict):
            pending += list(one.values())
        elif isinstance(one, (list, tuple, set, frozenset)):
            pending += one
        elif (kind.__module__.startswith("recsys_core") or sparse.issparse(one)) and hasattr(one, "__dict__"):
            pending += list(vars(one).values())
        else:
            size += getattr(one, "nbytes", 0)
    return size


@lru_cache(512)
def _is_trifle(kind: Any) -> bool:
    return issubclass(kind, _TRIFLES)


def _table_bytes(table: pd.DataFrame | pd.Series | pd.Index) -> int:
    if id(table) not in _tables:
        _tables[id(table)] = int(np.sum(table.memory_usage(deep=True)))
        finalize(table, _tables.pop, id(table), None)
    return _tables[id(table)]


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
