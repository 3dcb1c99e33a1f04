"""The model of every algorithm that describes users and items by vectors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np

from recsys_core.compute import run_tasks, serial_blas, spans
from recsys_core.models.biases import Biases
from recsys_core.models.history import History
from recsys_core.models.method import Method
from recsys_core.models.model import Model
from recsys_core.models.terms import Term, bias_terms


class FactorMethod(Method, Protocol):
    constant_term: ClassVar[str]
    is_linear: ClassVar[bool]

    def fold_in(self, model: FactorModel, newcomer: History) -> tuple[np.ndarray, float]: ...

    def shares(self, model: FactorModel, history: History) -> np.ndarray: ...


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class FactorModel(Model):
    """score = biases + unit × w·h"""

    _LARGE_CACHES = ("user_factors", "item_factors", "_item_side")

    algorithm: FactorMethod
    w: np.ndarray
    h: np.ndarray
    biases: Biases
    unit: float = 1.0
    learnt_users: np.ndarray | None = None  # a mask, where having rows is not enough

    @cached_property
    def informed_users(self) -> np.ndarray:
        learnt = self.known.user_counts > 0 if self.learnt_users is None else self.learnt_users
        return np.append(learnt, False)

    @property
    def factor_count(self) -> int:
        return self.h.shape[1]

    @cached_property
    def _axes(self) -> np.ndarray:
        """A rotation, which changes no score, that puts the factors in order of strength.

        Training spreads each taste over all the factors; turned like this, the first few can be read.
        Two factors are left as they are, to be checked by hand.
        """
        if self.trained:
            return self.trained._axes
        if self.factor_count <= 2:
            return np.eye(self.factor_count, dtype=np.float32)
        weighted = self.h * np.sqrt(self.train.item_counts, dtype=np.float32)[:, None]
        with serial_blas:
            axes = np.linalg.eigh((weighted.T @ weighted).astype(float))[1][:, ::-1]
        return (axes * np.where(weighted.sum(0) @ axes < 0, -1, 1)).astype(np.float32)

    def _shown(self, vectors: np.ndarray) -> np.ndarray:
        with serial_blas:
            return vectors @ (self._axes * np.float32(np.sqrt(self.unit)))

    @cached_property
    def user_factors(self) -> np.ndarray:
        """W, such that the scores are the biases plus W·Hᵀ."""
        return self._shown(self.w)

    @cached_property
    def item_factors(self) -> np.ndarray:
        return self.trained.item_factors if self.trained else self._shown(self.h)

    @cached_property
    def _item_side(self) -> np.ndarray:
        """Factors × the catalogue. Two more rows carry the biases, so that a block of scores is one matrix product."""
        if self.trained:
            return self.trained._item_side
        items = self.train.catalogue.items
        parts = [self.h[items].T * np.float32(self.unit), np.ones((1, len(items))), self.biases.item[None, items]]
        return np.ascontiguousarray(np.concatenate(parts, dtype=np.float32))

    def _score_rows(self, users: np.ndarray) -> np.ndarray:
        user_side = np.ones((len(users), self.factor_count + 2), np.float32)
        user_side[:, :-2], user_side[:, -2] = self.w[users], self.biases.mean + self.biases.user[users]
        return user_side @ self._item_side

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        def products(span: slice) -> np.ndarray:
            return np.einsum("ij,ij->i", self.w[users[span]], self.h[items[span]])

        tastes = np.concatenate(run_tasks(products, spans(len(users), 4096)))
        return self.biases.pairs(users, items) + self.unit * tastes.astype(float)

    def _terms(self, user: int, item: int) -> list[Term]:
        own, theirs = self.user_factors[user].tolist(), self.item_factors[item].tolist()
        base = bias_terms(self.biases, user, item, self.predicts_ratings)
        if self.algorithm.constant_term:
            base = [term._replace(term=self.algorithm.constant_term) if term.role == "mean" else term for term in base]
        return base + [
            Term(f"Factor {k + 1}", own[k] * theirs[k], "factor", k, own[k], theirs[k]) for k in range(len(own))
        ]

    @property
    def influences_are_exact(self) -> bool:
        return self.algorithm.is_linear

    def cells_to_explain(self, users: np.ndarray, length: int) -> np.ndarray:
        return (self.known.user_counts[users] + self.factor_count) * (self.factor_count + length)

    def _influences(self, users: np.ndarray, history: History, items: np.ndarray) -> np.ndarray:
        tells = history.tells(self.algorithm.settings.get("liked"))
        shares = np.zeros((*history.filled.shape, self.factor_count))
        shares[history.stacked(tells)] = self.algorithm.shares(self.trained or self, history.subset(tells))
        return self.unit * self.h[items] @ shares.mT

    @cached_property
    def average_user(self) -> np.ndarray:
        return self.w.sum(0, float) / np.count_nonzero(self.train.user_counts)

    @cached_property
    def item_gram(self) -> np.ndarray:
        """HᵀH"""
        with serial_blas:
            return (self.h.T @ self.h).astype(float)

    def related_items(self, items: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
        return nearest_vectors(self.h, self.train.item_counts, items, n)

    def adopt(self, newcomer: History) -> FactorModel:
        trained, telling = self.trained or self, newcomer.subset(newcomer.tells(self.algorithm.settings.get("liked")))
        vector, bias = self.algorithm.fold_in(trained, telling) if len(telling.items) else (0 * self.h[0], 0.0)
        biases, learnt = replace(self.biases, user=np.array([bias])), np.array([vector.any() or bias != 0])
        w = vector[None].astype(np.float32)
        return replace(self, newcomer=newcomer, trained=trained, w=w, biases=biases, learnt_users=learnt)


def well_known(counts: np.ndarray) -> np.ndarray:
    """A mask of those with enough rows for their vector to be more than noise."""
    return counts >= min(5, np.median(counts[counts > 0]))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each row at length one; a row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)


def nearest_vectors(vectors: np.ndarray, counts: np.ndarray, rows: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the positions (-1 for none) and cosines of the n well-known others that point most alike."""
    unit = unit_rows(vectors)
    candidates = np.flatnonzero(well_known(counts))
    others, n = unit[candidates].T, min(n, len(candidates))

    def nearest(span: slice) -> tuple[np.ndarray, np.ndarray]:
        distance = -(unit[rows[span]] @ others)
        distance[rows[span, None] == candidates] = np.inf
        best = np.argpartition(distance, n - 1, axis=1)[:, :n]
        best = np.take_along_axis(best, np.take_along_axis(distance, best, 1).argsort(1, kind="stable"), 1)
        cosine = -np.take_along_axis(distance, best, 1)
        return np.where((cosine > 0) & (counts[rows[span], None] > 0), candidates[best], -1), cosine

    with serial_blas:
        positions, cosines = zip(*run_tasks(nearest, spans(len(rows), 128)), strict=True)
    return np.concatenate(positions), np.concatenate(cosines)
