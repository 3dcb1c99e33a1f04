"""Gradient ascent on pairs of a clicked and an unclicked item."""

import numpy as np

from recsys_core.algorithms.kernels import triples as kernels
from recsys_core.compute import new_counter, padded, run_tasks
from recsys_core.data import Dataset
from recsys_core.models import equal_work

_EPOCHS_BETWEEN_REGROUPING = 4
_MOST_COPIED = 2**21
# Where a user has nearly everything, an unclicked item takes many tries to find, and few pairs are left.
_DRAWS_PER_RIVAL, _SHORT_HISTORY = 3, 200


def mark_bytes(clicks: Dataset) -> int:
    """For the bits that say what each user clicked. Where they are too few, items share them."""
    return max(2**20, min(2**28, 16 * len(clicks)))


class Ascent:
    """One training in progress, advanced an epoch or a triple at a time.

    Users are cut into fixed blocks, and items into as many random groups. A block paired with a group shares
    nothing with the other pairings, so they run together. Groups are redrawn so that any two items can meet.
    """

    def __init__(
        self,
        clicks: Dataset,
        offered: np.ndarray,
        w: np.ndarray,
        h: np.ndarray,
        bias: np.ndarray,
        rates: np.ndarray,
        penalty: float,
        batch: int,
        rng: np.random.Generator,
        blocks: int,
    ) -> None:
        self.clicks, self.w, self.h, self.bias, self.epoch = clicks, w, h, bias, 0
        self._offered, self._rates, self._penalty = offered.astype(np.uint32), rates, np.float32(penalty)
        self._batch, self._rng, self._blocks = batch, rng, blocks
        self._drawn = drawn = clicks.at_most(
            np.maximum(_DRAWS_PER_RIVAL * (len(offered) - clicks.user_counts), _SHORT_HISTORY)
        )
        self._edges = drawn.user_starts[equal_work(drawn.user_counts, blocks)]
        self._grouped = np.empty((len(drawn), 2), np.uint32)
        # Rows that are seldom in any cache gain nothing from a copy for each core.
        self._seats = -(-len(offered) // blocks) if h.size <= _MOST_COPIED else 0
        self._scratch = [self._new_scratch() for _ in range(blocks)]
        needed, room = -(-len(h) // 32), max(mark_bytes(clicks) // (4 * len(w)), 1)
        words = needed if needed <= room else 2 ** int(np.log2(room))
        marks = np.zeros((len(w), words), np.uint32)
        kernels.mark_clicks(clicks.user, clicks.item, marks, words < needed)
        self._lookup = marks, words < needed, clicks.user_starts, clicks.item
        self._regroup()

    def _new_scratch(self) -> tuple[np.ndarray, ...]:
        triples, margins = np.empty((4, kernels.DRAWN_AT_ONCE), np.uint32), np.empty(self._batch + 32, np.float32)
        return triples, padded(self._seats, self.h.shape[1]), np.empty(self._seats + 32, np.float32), margins

    def _regroup(self) -> None:
        shuffled = self._rng.permutation(self._offered)
        self._groups = [np.sort(shuffled[group :: self._blocks]) for group in range(self._blocks)]
        group_of, seat = np.zeros(len(self.h), np.uint8), np.zeros(len(self.h), np.uint32)
        for group, members in enumerate(self._groups):
            group_of[members], seat[members] = group, np.arange(len(members))

        def cells_of(block: int) -> list[np.ndarray]:
            rows, starts = slice(*self._edges[block : block + 2]), np.zeros(self._blocks + 2, np.int64)
            grouped = self._grouped[rows]
            kernels.group_clicks(self._drawn.user[rows], self._drawn.item[rows], group_of, seat, starts, grouped)
            return [grouped[starts[group] : starts[group + 1]] for group in range(self._blocks)]

        self._cells = run_tasks(cells_of, range(self._blocks))

    def run_epoch(self, draws: int | None = None, pace: float = 1.0) -> float:
        """As many draws in each cell as it has clicks, unless told otherwise, at `pace` times the learning rates.

        Returns the mean size of the margins.
        """
        rates = self._rates * np.float32(pace)
        if self._blocks > 1 and self.epoch and self.epoch % _EPOCHS_BETWEEN_REGROUPING == 0:
            self._regroup()

        def learn(task: tuple[int, int, int]) -> float:
            block, group, counter = task
            cell, (triples, own_h, own_bias, margins) = self._cells[block][group], self._scratch[block]
            return float(
                kernels.learn_from_clicks(
                    cell, self._groups[group], *self._lookup, counter, draws or len(cell), triples,
                    self._batch, self.w, self.h, self.bias, own_h, own_bias, rates, self._penalty, margins,
                )
            )  # fmt: skip

        size, blocks = 0.0, self._blocks
        for shift in range(blocks):
            counter = new_counter(self._rng)
            size += sum(run_tasks(learn, [(n, (n + shift) % blocks, counter + (n << 48)) for n in range(blocks)]))
        self.epoch += 1
        return size / len(self.clicks)

    def draw(self, count: int = 1) -> np.ndarray:
        """For data of one block: up to `count` triples as the columns of a 3-row array. Some users may have none."""
        triples, counter = np.empty((4, count), np.uint32), new_counter(self._rng)
        clicks, offered = self._cells[0][0], self._groups[0]
        drawn = kernels.draw_triples(clicks, offered, *self._lookup, counter, count, triples)
        return np.vstack([triples[0, :drawn], offered[triples[1:3, :drawn]]])

    def apply(self, triples: np.ndarray) -> None:
        """The textbook step for each column (user, clicked, unclicked)."""
        state = self.w, self.h, self.bias, self._rates, self._penalty, self._scratch[0][-1]
        kernels.apply_triples(np.array(triples, np.uint32, order="C"), triples.shape[1], 1, *state)
