"""A training file and its test file as one data set."""

from dataclasses import replace

import numpy as np

from recsys_core.data.dataset import Dataset
from recsys_core.data.ids import IdMap
from recsys_core.errors import DataError


def with_test(train: Dataset, test: Dataset) -> Dataset:
    """Training ids keep their positions. A test pair that training has too is no test, and is left out."""
    if test.kind != train.kind:
        raise DataError(f"The test file holds {test.kind}, and the training file {train.kind}.")
    users, items = _extended(train.users, test.users), _extended(train.items, test.items)
    user, item = users.positions(test.users.ids)[test.user], items.positions(test.items.ids)[test.item]
    new = replace(train, users=users, items=items).row_of(user, item) < 0
    if not new.any():
        raise DataError(f"All {len(test):,} pairs of the test file are in the training file too, so they test nothing.")
    if not ((user < len(train.users)) & (item < len(train.items))).any():
        raise DataError("No row of the test file has a user and an item of the training file. Check its columns.")
    user, item = np.append(train.user, user[new]), np.append(train.item, item[new])
    order = np.lexsort((item, user))
    joined = train.with_rows(user[order], item[order], np.append(train.value, test.value[new])[order])
    time = None if train.time is None or test.time is None else np.append(train.time, test.time[new])[order]
    receipt = train.receipt
    if receipt:
        twice = f" {(~new).sum():,} more were left out, since the training file has them too." if not new.all() else ""
        receipt = replace(receipt, notes=(*receipt.notes, f"The test file adds {new.sum():,} rows.{twice}"))
    return replace(joined, users=users, items=items, time=time, receipt=receipt, given_test=order >= len(train))


def _extended(own: IdMap, other: IdMap) -> IdMap:
    new = own.positions(other.ids) < 0

    def texts(ours: np.ndarray | None, theirs: np.ndarray | None) -> np.ndarray | None:
        added = np.full(new.sum(), "", object) if theirs is None else theirs[new]
        return None if ours is None else np.append(ours, added)

    if not new.any():
        return own
    return IdMap(
        np.append(own.ids, other.ids[new]), texts(own.names, other.names), texts(own.categories, other.categories)
    )
