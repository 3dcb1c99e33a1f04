"""The taste map: the best-known items beside their nearest neighbours, and each user among what they like."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from recsys_core.compute import serial_blas, spans
from recsys_core.errors import DataError
from recsys_core.evaluation import Run
from recsys_core.explain.embedding import embed
from recsys_core.explain.people import most_active
from recsys_core.explain.regions import regions_of
from recsys_core.explain.space import (
    MAPPED_ITEMS,
    NAMED_ITEMS,
    NAMED_USERS,
    Plane,
    factor_plane,
    fondness,
    likeness_of_items,
    principal_plane,
)
from recsys_core.models import FactorModel, Model, Rows, unit_rows

MOST_MAPPED_ITEMS = 3000
_NAME_ROOM = np.array([0.17, 0.11])  # across and up, as shares of the map
_ANCHORS = 3  # an item that is not laid out stands among so many that are
_REACH = 0.3  # of the map's radius: how far off a liked item still pulls at its fan
_SCATTER = 0.02  # keeps such items from covering their anchors
_CELLS_AT_ONCE = 1_000_000


def taste_map(model: Model, items: int = MAPPED_ITEMS, seed: int = 0) -> pd.DataFrame:
    """The best-known items as the app's map shows them: columns item, x, y and region."""
    if not isinstance(model, Model):
        raise DataError("A map needs a model, as in taste_map(fit('ials', data)).")
    if not isinstance(items, Integral) or not 1 <= items <= MOST_MAPPED_ITEMS:
        raise DataError(f"items must be a whole number from 1 to {MOST_MAPPED_ITEMS:,}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise DataError("seed must be a whole number, 0 or more.")
    plane, region = lay_out(model, items, seed), np.full(len(model.items), f"All {model.train.words.items}", object)
    for one in plane.regions:
        region[one.items] = one.name
    drawn = most_active(model.train.item_counts, items)
    x, y = plane.items[drawn].T
    return pd.DataFrame({"item": model.items.ids[drawn], "x": x, "y": y, "region": region[drawn]})


def map_of(run: Run, items: int = MAPPED_ITEMS) -> Plane:
    """The run's map, made once."""
    return run.derived(_map_of, items)


def _map_of(run: Run, items: int) -> Plane:
    return lay_out(run.model, items)


def lay_out(model: Model, items: int = MAPPED_ITEMS, seed: int = 0) -> Plane:
    model = model.trained or model
    drawn = most_active(model.train.item_counts, items)
    few = len(drawn) <= NAMED_ITEMS
    if isinstance(model, FactorModel) and model.factor_count == 2:
        plane = factor_plane(model, 0, 1)
    elif few:
        plane = principal_plane(model)
    else:
        with serial_blas:
            plane = _neighbourly_plane(model, drawn, seed)
    plane = _with_room_for_names(plane, drawn, np.flatnonzero(model.train.user_counts), seed)
    return replace(plane, titles=None, regions=() if few else regions_of(plane.items[drawn], drawn, model.items))


def _with_room_for_names(plane: Plane, drawn: np.ndarray, active: np.ndarray, seed: int) -> Plane:
    """Points that will each carry a name push each other off until they have room for it."""
    named_items, named_users = (
        side if len(side) <= most else side[:0] for side, most in ((drawn, NAMED_ITEMS), (active, NAMED_USERS))
    )
    points = np.vstack([plane.items[named_items], plane.users[named_users]])
    if len(points) < 2:
        return plane
    room = _NAME_ROOM * np.maximum(np.ptp(np.vstack([plane.items[drawn], points]), axis=0), 1e-3)
    points = points / room + np.random.default_rng(seed).normal(0, 0.01, points.shape)
    for _ in range(60):
        gaps = points[:, None] - points
        distances = np.linalg.norm(gaps, axis=2, keepdims=True)
        points += 0.3 * (gaps / (distances + 1e-9) * np.maximum(1 - distances, 0)).sum(1)
    items, users = plane.items.astype(float), plane.users.astype(float)
    items[named_items], users[named_users] = np.split(points * room, [len(named_items)])
    return replace(plane, items=items, users=users)


def _neighbourly_plane(model: Model, drawn: np.ndarray, seed: int) -> Plane:
    likeness, counts = _likeness_to(model, drawn), model.train.item_counts
    points = np.zeros((len(counts), 2))
    points[drawn] = _upright(embed(likeness(drawn), seed))
    rest, rng = np.setdiff1d(np.flatnonzero(counts), drawn), np.random.default_rng(seed)
    for span in spans(len(rest), _CELLS_AT_ONCE // len(drawn)):
        anchors = _anchors(likeness(rest[span]))
        points[rest[span]] = _in_the_thick(anchors, points[drawn]) + rng.normal(0, _SCATTER, (anchors.height, 2))

    def place(newcomer: Model) -> np.ndarray:
        return _in_the_thick(fondness(newcomer), points)[0]

    return Plane(points, _in_the_thick(fondness(model), points), None, place)


def _likeness_to(model: Model, drawn: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The similarities of any items to the drawn ones, as the model's lists of similar items measure them."""
    if isinstance(model, FactorModel):
        unit = unit_rows(model.h).astype(np.float32)
        return lambda items: unit[items] @ unit[drawn].T
    similarity = likeness_of_items(model).with_only(np.isin(np.arange(len(model.items)), drawn))
    return lambda items: similarity.table(items)[:, drawn].toarray()


def _upright(points: np.ndarray) -> np.ndarray:
    """Centred, with a radius of about one and the long side across."""
    points = points - points.mean(0)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1] / max(np.sqrt((points**2).sum(1).mean()), 1e-9)


def _anchors(likeness: np.ndarray) -> Rows:
    rows, columns = np.arange(len(likeness)), np.empty((len(likeness), _ANCHORS), np.int32)
    for rank in range(_ANCHORS):
        columns[:, rank] = likeness.argmax(1)
        likeness[rows, columns[:, rank]] = -np.inf
    weights = np.tile(0.5 ** np.arange(_ANCHORS, dtype=np.float32), len(rows))
    return Rows(np.arange(len(rows) + 1) * _ANCHORS, columns.ravel(), weights)


def _in_the_thick(weights: Rows, points: np.ndarray) -> np.ndarray:
    """For each row, the spot where most of its weight lies. A plain mean would put everybody in the empty middle."""
    spots, counts = np.zeros((weights.height, 2)), np.diff(weights.starts)
    filled = counts > 0
    if filled.any():
        own, pull = points.T.astype(np.float32).take(weights.columns, axis=1), weights.values
        starts = weights.starts[:-1][filled]
        for _ in range(8):
            centres = np.add.reduceat(own * pull, starts, axis=1) / np.maximum(np.add.reduceat(pull, starts), 1e-30)
            gaps = own - np.repeat(centres, counts[filled], axis=1)
            pull = weights.values / (_REACH**2 + gaps[0] ** 2 + gaps[1] ** 2)
        spots[filled] = centres.T
    return spots
