from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import suited_factors, thinness
from recsys_core.algorithms.factor_algorithm import FactorAlgorithm, ridge_shares
from recsys_core.algorithms.kernels.least_squares import CHUNK, solve_rows
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.timed import Timed
from recsys_core.algorithms.training.factor_training import factor_cost, random_factors
from recsys_core.compute import LANES, padded, run_tasks, serial_blas
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import Biases, FactorModel, History, Model, Rows, equal_work

_STEPS = 2  # of conjugate gradients; each sweep starts from the last, so a few are enough


@dataclass(frozen=True, kw_only=True)
class Ials(Timed, FactorAlgorithm):
    """Minimises Σ c·(p − w_u·h_i)² + λ‖Θ‖² over all cells: p = 1 and c = confidence if clicked, else 0 and 1."""

    name = "ials"
    title = "Implicit ALS"
    summary = "Fits every cell of the table, trusting clicks more than blanks. Often makes the best lists."
    formula = r"x_{ui} = b_i + w_u \cdot h_i"
    unlearnt = (*Timed.unlearnt, "popularity_weight")
    is_linear = True
    textbook: ClassVar[Mapping[str, Any]] = {"popularity_weight": 0.0}

    factors: int = settings.factors(64)
    epochs: int = settings.epochs(15, (5, 10, 15, 30))
    regularization: float = settings.regularization(25.0, (1.0, 3.0, 10.0, 20.0, 40.0, 80.0, 160.0), follows_data=True)
    confidence: float = setting(
        3.0, "Confidence", "How many times more a click weighs than a blank.", 1, 1000,
        search=(1.0, 2.0, 3.0, 5.0, 10.0, 20.0), follows_data=True,
    )  # fmt: skip
    popularity_weight: float = settings.popularity_weight(0.0, (0.0, 0.1, 0.3, 1.0))
    liked: float | None = settings.liked()
    use_counts: bool = setting(
        False, "Use counts", "Trust a click more when it was repeated, by the logarithm of its count.",
        rare=True, only_for="clicks",
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        users, items = (np.count_nonzero(counts) for counts in (data.user_counts, data.item_counts))
        density = data.density
        confidence = float(round(np.clip(0.7 / density**0.5, 2, 20)))
        # The penalty erases patterns weaker than itself. This is the strength that chance alone reaches,
        # and more where users have so few clicks that one heavy user passes for a pattern.
        noise = (density * (1 - density)) ** 0.5 * (users**0.5 + items**0.5) * (1 + 5 * thinness(data))
        penalty = float(f"{max(0.55 * confidence * noise * min(1, len(data) / 200) ** 0.5, 0.1):.2g}")
        return {
            "factors": suited_factors(data, 64),
            "confidence": confidence,
            "regularization": penalty,
            "popularity_weight": round(3 * thinness(data), 1),
        }

    def cost(self, data: Dataset) -> Cost:
        steps = (_STEPS + 1) * self.epochs * (1.4 * len(data) + self.factors * sum(data.shape))
        return factor_cost(data, self.factors, steps, 40)

    def _confidences(self, data: Dataset) -> np.ndarray:
        repeats = np.log2(1 + data.value) if self.use_counts and data.kind == "clicks" else np.ones(len(data))
        return 1 + (self.confidence - 1) * repeats

    def _solve(self, rows: Rows, extra: np.ndarray, own: np.ndarray, other: np.ndarray, steps: int) -> None:
        """The values of `rows` are c·p, and `extra` is c − 1."""
        # The kernel walks down its columns, and rows of 512 bytes would all compete for the same few cache lines.
        gram = padded(other.shape[1], other.shape[1] + LANES)
        with serial_blas:
            gram[:, :-LANES] = other.T @ other
        gram[np.diag_indices(len(gram))] += self._penalty
        gram_rows = np.arange(self.factors, dtype=np.uint32)

        def solve(edges: tuple[int, int]) -> None:
            scratch = padded(3, self.factors), np.empty(CHUNK, np.float32)
            solve_rows(
                *edges,
                rows.starts,
                rows.columns,
                extra,
                rows.values,
                own,
                other,
                gram,
                gram_rows,
                steps,
                *scratch,
            )

        work = np.diff(rows.starts) + self.factors // 2
        total = int(work.sum()) * self.factors
        edges = equal_work(work, 1 if total < 300_000 else 2 * (1 + total // 20_000_000)).tolist()
        run_tasks(solve, list(pairwise(edges)))

    @property
    def _penalty(self) -> float:
        return max(self.regularization, 1e-4)

    def shares(self, model: FactorModel, history: History) -> np.ndarray:
        confidence, own = self._confidences(history.rows), model.h[history.items].astype(float)
        prior = model.item_gram + self._penalty * np.eye(self.factors)
        return ridge_shares(history, own, confidence * history.weights, prior, confidence - 1)

    def _biases(self, clicks: Dataset) -> Biases:
        shares = clicks.item_counts / np.count_nonzero(clicks.user_counts)
        return Biases.flat(clicks, item=self.popularity_weight * np.sqrt(shares))

    def reusing(self, model: Model) -> Model:
        assert isinstance(model, FactorModel)
        return super().reusing(replace(model, biases=self._biases(self.choices(model.train))))

    def learn(self, data: Dataset, seed: int) -> Iterator[FactorModel]:
        clicks = self.choices(data)
        by_user = Rows.by_user(clicks, self._confidences(clicks))
        by_item = by_user.transposed(len(data.items))
        user_extra, item_extra = by_user.values - 1, by_item.values - 1
        w = padded(len(data.users), self.factors)
        h = random_factors(np.random.default_rng(seed), clicks.item_counts, self.factors, 0.1)
        used, biases = slice(self.factors), self._biases(clicks)
        for epoch in range(1, self.epochs + 1):
            self._solve(by_user, user_extra, w, h, _STEPS)
            self._solve(by_item, item_extra, h, w, _STEPS)
            yield FactorModel(
                algorithm=self,
                train=data,
                epoch=epoch,
                w=w[:, used],
                h=h[:, used],
                biases=biases,
                learnt_users=clicks.user_counts > 0,
            )
