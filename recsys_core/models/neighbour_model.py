"""The model of both kNNs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from recsys_core.compute import run_tasks, spans
from recsys_core.data import Dataset
from recsys_core.models.biases import Centring
from recsys_core.models.history import History
from recsys_core.models.kernels.neighbours import SLAB_ROWS, pick_voters, sum_neighbours, unpack
from recsys_core.models.method import Method
from recsys_core.models.model import Model
from recsys_core.models.similarity import Similarity, Slab, running_sums
from recsys_core.models.sparse_rows import Rows, equal_work
from recsys_core.models.terms import Term, bias_terms, fallback_term

# On clicks, items that no neighbour has are ordered by popularity, scaled to stay below any real score.
_POPULARITY_CEILING = 1e-9
_BLOCK_VOTES = 1_000_000  # with more, the busiest users of a block wait too long for the others to fill up


class _Votes(NamedTuple):
    """One entry for each neighbour that has a say in a cell, a cell's nearest first."""

    cell: np.ndarray
    other: np.ndarray
    entry: np.ndarray  # among the voters' entries
    share: np.ndarray  # of the score
    similarity: np.ndarray


class NeighbourMethod(Method, Protocol):
    by_users: ClassVar[bool]

    @property
    def neighbors(self) -> int: ...

    @property
    def damping(self) -> float: ...

    @property
    def positive_only(self) -> bool: ...


def kept_list_bytes(data: Dataset) -> int:
    """How much item kNN may spend on keeping its lists. Those that do not fit are computed again when needed."""
    return max(100_000_000, 60 * len(data))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NeighbourModel(Model):
    algorithm: NeighbourMethod
    centring: Centring
    by_user: Rows  # ratings less their centre, of the users served
    by_item: Rows  # the same, transposed
    among_users: Similarity
    among_items: Similarity
    # Every user's list needs the neighbours of every item, so those are kept while they fit the budget.
    item_slabs: dict[int, Slab] = field(default_factory=dict)

    def forget_caches(self) -> None:
        self.item_slabs.clear()

    @property
    def by_users(self) -> bool:
        return self.algorithm.by_users

    @property
    def similarity(self) -> Similarity:
        return self.among_users if self.by_users else self.among_items

    @property
    def _voters(self) -> Rows:
        """For each column, the rows that have an entry in it."""
        return (self.trained or self).by_item if self.by_users else self.by_user

    @property
    def _listed(self) -> int:
        """On ratings the nearest differ from cell to cell, so a row's whole list is needed."""
        return len(self.similarity) if self.predicts_ratings else self.algorithm.neighbors

    def _sum(self, slab: Slab, votes: Rows, out: np.ndarray) -> None:
        damping = self.algorithm.damping if self.predicts_ratings else -1.0
        sum_neighbours(*slab, votes, self.algorithm.neighbors, damping, running_sums(out.shape[1]), out)

    def _item_slab(self, span: slice) -> Slab:
        slab = self.item_slabs.get(span.start)
        if slab is None:
            slab = self.among_items.slab(np.arange(span.start, span.stop), self._listed)
            if sum(kept.keys.nbytes for kept in list(self.item_slabs.values())) < kept_list_bytes(self.train):
                self.item_slabs[span.start] = slab
        return slab

    @staticmethod
    def block_of_users(data: Dataset) -> int:
        """Item kNN walks all its lists once for each block, so it wants blocks as large as memory allows."""
        return max(32, max(2**23, 6 * len(data)) // len(data.items))

    def ranking_order(self, users: np.ndarray) -> np.ndarray | None:
        """Busy users find their nearest rated items early in a list, so a block of them can skip the rest."""
        if self.by_users or len(users) <= self.block_of_users(self.train):
            return None
        return np.argsort(-self.known.user_counts[users], kind="stable")

    def prepare_to_rank(self, users: np.ndarray) -> list[slice]:
        if self.by_users:
            return spans(len(users), SLAB_ROWS)
        counts, blocks = self.known.user_counts[users], []
        for span in spans(len(users), self.block_of_users(self.train)):
            edges = span.start + equal_work(counts[span], 1 + counts[span].sum() // _BLOCK_VOTES)
            blocks += [slice(first, stop) for first, stop in pairwise(edges.tolist()) if first < stop]
        if len(blocks) > 1:
            self.keep_item_lists()
        return blocks

    def keep_item_lists(self) -> None:
        if not self.item_slabs:
            run_tasks(lambda span: len(self._item_slab(span)), spans(len(self.items), SLAB_ROWS))

    def _slabs_for(self, votes: Rows) -> Callable[[slice], Slab]:
        """On ratings only rated items can be neighbours, and a few users have rated few enough to skip the rest."""
        rated = np.diff(votes.starts) > 0
        all_kept = len(self.item_slabs) * SLAB_ROWS >= len(rated)
        if all_kept or not self.predicts_ratings or 4 * rated.sum() > len(rated):
            return self._item_slab
        among_rated = self.among_items.with_only(rated)
        return lambda span: among_rated.slab(np.arange(span.start, span.stop), self._listed)

    def _score_rows(self, users: np.ndarray) -> np.ndarray:
        scores, items = self._score_every_item(users), self.train.catalogue.items
        return scores if len(items) == scores.shape[1] else scores.take(items, 1)

    def _score_every_item(self, users: np.ndarray) -> np.ndarray:
        scores = self._base_rows(users)
        if self.by_users:
            sums = np.empty_like(scores)
            self._sum(self.among_users.slab(users, self._listed), (self.trained or self).by_user, sums)
            return np.add(scores, sums, out=scores)
        votes = Rows.of(self.by_user.matrix(len(self.items))[users].T.tocsr())
        slab_of = self._slabs_for(votes)

        def add(span: slice) -> None:
            sums = np.empty((span.stop - span.start, len(users)), np.float32)
            self._sum(slab_of(span), votes, sums)
            scores[:, span] += sums.T

        run_tasks(add, spans(len(self.items), SLAB_ROWS))
        return scores

    def _base_rows(self, users: np.ndarray) -> np.ndarray:
        if self.predicts_ratings:
            return self.centring.biases.rows(users)
        return np.tile(self._faint_popularity(slice(None)).astype(np.float32), (len(users), 1))

    def _faint_popularity(self, items: np.ndarray | slice | int) -> np.ndarray:
        return self.train.item_counts[items] * (_POPULARITY_CEILING / (len(self.train.users) + 1))

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        rows, columns = (users, items) if self.by_users else (items, users)
        most = self.algorithm.neighbors
        if self.predicts_ratings:
            offsets = self.similarity.average_pairs(rows, columns, self._voters, most, self.algorithm.damping)
            return self.centring.biases.pairs(users, items) + offsets
        distinct, place = np.unique(rows, return_inverse=True)
        nearest, voters = self.similarity.table(distinct, most), self._voters.matrix(len(self.similarity))
        nearest.sort_indices()
        sums = run_tasks(lambda span: (nearest[place[span]] * voters[columns[span]]).sum(1), spans(len(rows), 2048))
        return np.concatenate(sums) + self._faint_popularity(items)

    def falls_back(self, users: np.ndarray, items: np.ndarray, scores: np.ndarray) -> np.ndarray:
        if self.predicts_ratings:
            biases = self.centring.biases
            own = (biases.mean + biases.user[users]).astype(np.float32)
            unsupported = scores == own + biases.item[items].astype(np.float32)
        else:
            trend = 1 if self.timing is None or self.timing.trend is None else self.timing.trend[items]
            unsupported = np.abs(scores) <= _POPULARITY_CEILING * trend
        return unsupported | ~self.covers(users, items)

    @cached_property
    def _slab_starts(self) -> np.ndarray:
        return np.array([span.start for span in spans(len(self.items), SLAB_ROWS)])

    def _nearest(self, rows: np.ndarray) -> Slab:
        """From the kept lists where all are there."""
        firsts = self._slab_starts[np.searchsorted(self._slab_starts, rows, "right") - 1]
        kept = [slab for first in firsts.tolist() if (slab := self.item_slabs.get(first))]
        if len(kept) < len(rows):
            return self.similarity.slab(rows, self._listed)
        lists = [slab.keys_of(place) for slab, place in zip(kept, rows - firsts, strict=True)]
        return Slab(np.cumsum([0, *map(len, lists)]), np.concatenate(lists))

    def _votes(self, users: np.ndarray, items: np.ndarray) -> _Votes:
        rows, columns = (users, items) if self.by_users else (items, users)
        distinct, place = np.unique(rows, return_inverse=True)
        order, others = np.argsort(place), len(self.similarity)
        place, columns = place[order], columns[order].astype(np.int64)
        keys, entries = np.full((2, len(rows), min(self.algorithm.neighbors, others)), -1)

        def pick(span: slice) -> None:
            cells = slice(*np.searchsorted(place, [span.start, span.stop]))
            wanted = place[cells] - span.start, columns[cells], self._voters
            pick_voters(*self._nearest(distinct[span]), *wanted, np.full(others, -1), keys[cells], entries[cells])

        run_tasks(pick, spans(len(distinct), SLAB_ROWS))
        voted = entries >= 0
        cell, entry, (other, nearness) = np.repeat(order, voted.sum(1)), entries[voted], unpack(keys[voted])
        similarity = nearness.astype(float)
        share = similarity * self._voters.values[entry]
        if self.predicts_ratings:
            weight = np.bincount(cell, np.abs(similarity))[cell] + self.algorithm.damping
            share /= np.where(weight, weight, 1)
        return _Votes(cell, other, entry, share, similarity)

    def cells_to_explain(self, users: np.ndarray, length: int) -> np.ndarray:
        shared = len(self.train) // 4 + len(self.train.users) * length if self.by_users else 0
        return super().cells_to_explain(users, length) + 4 * self.algorithm.neighbors * length + shared

    def _influences(self, users: np.ndarray, history: History, items: np.ndarray) -> np.ndarray:
        votes = self._votes(np.repeat(users, items.shape[1]), items.ravel())
        person, place = np.divmod(votes.cell, items.shape[1])
        if not self.by_users:
            table = np.zeros((*items.shape, history.filled.shape[1]))
            table[person, place, votes.entry - self.by_user.starts[users[person]]] = votes.share
            return table
        # A neighbour's vote is shared among the items that make the two alike.
        common = self._in_common(users, history)
        pair, likeness = person * len(self.train.users) + votes.other, common.sum(0)
        shares = np.zeros((common.shape[1], items.shape[1]))
        shares[pair, place] = votes.share / np.where(likeness[pair], likeness[pair], np.inf)
        return history.stacked(common @ shares).mT

    def _in_common(self, users: np.ndarray, history: History) -> sparse.csr_array:
        """What each own row adds to the likeness of its person and any other, in the column person × others + other."""
        others = len(self.train.users)
        common = self._voters.matrix(others)[history.items]
        counts, own = np.diff(common.indptr), self.by_user.values[self.known.rows_of_each(users)].astype(float)
        products = np.ones(common.nnz) if self.similarity.rule.ignore_values else common.data * np.repeat(own, counts)
        columns = common.indices + np.repeat(history.rows.user * others, counts)
        return sparse.csr_array((products, columns, common.indptr), shape=(len(own), len(users) * others))

    def _terms(self, user: int, item: int) -> list[Term]:
        _, others, entries, shares, similarity = self._votes(np.array([user]), np.array([item]))
        row, values = user if self.by_users else item, self._voters.values[entries].astype(float)
        if not similarity.any():
            base = self.centring.biases.pairs(user, item) if self.predicts_ratings else self._faint_popularity(item)
            return [fallback_term(float(base), self.predicts_ratings, "no neighbour has anything to say")]
        labels = (self.train.users if self.by_users else self.items).labels
        details = zip(others, shares, similarity, values, self.similarity.overlap(row, others), strict=True)
        return bias_terms(self.centring.biases, user, item, self.predicts_ratings) + [
            Term(labels[other], share, "neighbour", other, *rest) for other, share, *rest in details
        ]

    def related_items(self, items: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
        return self.among_items.nearest_of_each(items, n)

    def adopt(self, newcomer: History) -> NeighbourModel:
        centring = self.centring.for_newcomer(newcomer.rows)
        values = centring.deviations(newcomer.rows) if self.predicts_ratings else newcomer.weights
        by_user = Rows.single(newcomer.items, values)
        return replace(
            self,
            newcomer=newcomer,
            trained=self.trained or self,
            centring=centring,
            by_user=by_user,
            among_users=self.among_users.of_outsiders(by_user),
        )
