from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import suited_factors, thinness
from recsys_core.algorithms.factor_algorithm import FactorAlgorithm
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.timed import Timed
from recsys_core.algorithms.training.factor_training import check_stable, factor_cost, grid_size, random_factors
from recsys_core.algorithms.training.pairwise import Ascent, mark_bytes
from recsys_core.compute import pad, padded
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import Biases, FactorModel, History


@dataclass(frozen=True, kw_only=True)
class Bpr(Timed, FactorAlgorithm):
    """Maximises Σ ln sigmoid(x) − λ‖Θ‖² over triples (u, clicked i, unclicked j), x = score(u, i) − score(u, j)."""

    name = "bpr"
    title = "BPR"
    summary = "Learns to rank what a person chose above what they passed over. Made for clicks and purchases."
    formula = r"x_{ui} = b_i + w_u \cdot h_i"
    log_scores = True
    textbook: ClassVar[Mapping[str, Any]] = {"learning_rate": 0.025, "slowdown": 0.0, "item_bias": False, "batch": 1}

    factors: int = settings.factors(64)
    epochs: int = settings.epochs(200, (25, 50, 100, 200, 400))
    learning_rate: float = settings.learning_rate(0.06, (0.015, 0.03, 0.06, 0.12))
    regularization: float = settings.regularization(0.02, (0.002, 0.005, 0.01, 0.02, 0.04, 0.08), follows_data=True)
    liked: float | None = settings.liked()
    item_bias: bool = setting(True, "Item bias", "Give each item a number for its general appeal.", rare=True)
    initial_spread: float = settings.initial_spread(0.03)
    slowdown: float = settings.slowdown(0.04)
    batch: int = setting(
        32,
        "Batch",
        "How many triples are scored before their updates are made. 1 is the textbook step; more is faster.",
        1,
        512,
        rare=True,
        follows_data=True,
    )

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        # In a dense table the few unclicked items are easy to memorise, and in a thin one the few clicks.
        penalty = round(max(0.02 + 0.12 * thinness(data), 0.1 * data.density), 2)
        # A small table gives few updates in an epoch, and would meet the same rows within one batch.
        pace = {"batch": 1, "slowdown": 0.01} if len(data) < 2000 else {}
        return {"factors": suited_factors(data, 64), "regularization": penalty, **pace}

    def cost(self, data: Dataset) -> Cost:
        seconds, size = factor_cost(data, self.factors, (4 + 16 / self.batch) * len(data) * self.epochs, 30)
        return Cost(seconds, size + mark_bytes(data))

    def start(self, data: Dataset, seed: int) -> Ascent:
        """The state before the first epoch, for callers that want single steps."""
        clicks, rng = self.choices(data), np.random.default_rng(seed)
        w = random_factors(rng, clicks.user_counts, self.factors, self.initial_spread)
        h = random_factors(rng, data.item_counts, self.factors, self.initial_spread)
        rates = np.array([1, 1, self.item_bias], np.float32) * np.float32(self.learning_rate)
        offered, bias = np.flatnonzero(data.item_counts), np.zeros(len(h), np.float32)
        # A group needs enough items to compare, and enough clicks to repay copying them.
        most = max(1, min(grid_size(len(clicks)), len(offered) // 32, len(clicks) // (2 * len(offered))))
        blocks = 2 ** int(np.log2(most))  # an odd one out would leave a core idle
        return Ascent(clicks, offered, w, h, bias, rates, self.regularization, self.batch, rng, blocks)

    def model(self, data: Dataset, ascent: Ascent) -> FactorModel:
        return FactorModel(
            algorithm=self,
            train=data,
            epoch=ascent.epoch,
            w=ascent.w[:, : self.factors],
            h=ascent.h[:, : self.factors],
            biases=Biases.flat(data, item=ascent.bias),
            learnt_users=ascent.clicks.user_counts > 0,
        )

    def learn(self, data: Dataset, seed: int) -> Iterator[FactorModel]:
        ascent = self.start(data, seed)
        for epoch in range(1, self.epochs + 1):
            margin = ascent.run_epoch(pace=settings.pace(self, epoch - 1))
            check_stable(self, epoch, margin, *((ascent.w, ascent.h) if epoch == self.epochs else ()))
            yield self.model(data, ascent)

    def fold_in(self, model: FactorModel, newcomer: History) -> tuple[np.ndarray, float]:
        liked = newcomer.rows.subset(newcomer.signs > 0)
        dismissed = newcomer.items[newcomer.signs < 0]
        w, rates = padded(1, self.factors), np.array([min(self.learning_rate, 0.025), 0, 0], np.float32)
        offered = np.flatnonzero(model.train.item_counts)
        if len(dismissed):  # each comes up as the loser in about one triple in twenty
            repeats = max(1, len(offered) // (20 + len(dismissed)))
            offered = np.concatenate([offered, np.repeat(dismissed, repeats)])
        if not len(liked):
            return -0.1 * model.h[dismissed].sum(0), 0.0
        bias, rng = model.biases.item.astype(np.float32), np.random.default_rng(0)
        ascent = Ascent(liked, offered, w, pad(model.h), bias, rates, self.regularization, 1, rng, 1)
        # With the items held still the problem is convex, and a falling rate settles on its one optimum.
        for pace in (1, 0.3, 0.1):
            ascent.run_epoch(draws=max(10_000, 20 * len(liked)), pace=pace)
        return w[0, : self.factors], 0.0
