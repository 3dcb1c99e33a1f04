from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import suited_factors, thinness
from recsys_core.algorithms.factor_algorithm import FactorAlgorithm
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.timed import Timed
from recsys_core.algorithms.training.decomposition import decomposition_cost, right_singular_vectors
from recsys_core.algorithms.training.meetings import meetings
from recsys_core.data import Dataset
from recsys_core.limits import Cost
from recsys_core.models import Biases, FactorModel, History, Rows, Similarity, click_matrix

# A history's pairs grow with its square, and one this long says little about any of them.
_LONGEST_HISTORY = 3000


def _counts(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    counted = data.at_most(_LONGEST_HISTORY)
    return counted.item_counts, counted.user_counts


@dataclass(frozen=True, kw_only=True)
class Ppmi(Timed, FactorAlgorithm):
    """Item vectors factorise max(0, log(#(x,y)·|D| / (#(x)·#(y))) − log b). A user is the mean of their items."""

    name = "ppmi"
    title = "Co-occurrence embeddings"
    summary = "Places items close when they turn up together more than chance would have it, as word2vec does words."
    formula = r"x_{ui} = b_i + \Big(\frac{1}{|I_u|} \sum_{j \in I_u} h_j\Big) \cdot h_i"
    log_scores = True
    is_linear = True
    textbook: ClassVar[Mapping[str, Any]] = {"popularity_weight": 0.0, "min_together": 1}

    factors: int = settings.factors(32)
    shift: float = setting(
        1.0, "Shift", "A pair counts only if it is this many times more common than chance (b).", 0.1, 100,
        search=(0.5, 1.0, 1.5, 2.0, 4.0),
    )  # fmt: skip
    popularity_weight: float = settings.popularity_weight(0.1, (0.0, 0.025, 0.05, 0.1, 0.2, 0.4))
    liked: float | None = settings.liked()
    min_together: int = setting(
        3, "Fewest co-occurrences", "Pairs that meet less often than this are taken for chance.", 1, 10_000,
        rare=True, follows_data=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        sides = _counts(data)
        fewest = 1 if meetings(*sides).visits < 2e6 else 3
        while meetings(*sides, fewest).pairs > max(10_000_000, 8 * len(data)):  # the rarest pairs say least
            fewest += 1 + fewest // 4
        weight = round(0.1 + thinness(data), 2)
        return {"factors": suited_factors(data, 32), "min_together": fewest, "popularity_weight": weight}

    def cost(self, data: Dataset) -> Cost:
        visits, pairs, _ = meetings(*_counts(data), self.min_together)
        seconds, size = decomposition_cost(data, pairs / 2, len(data.items), self.factors)
        # Tastes make pairs meet somewhat more often than chance would.
        return Cost(seconds + visits * 1e-9 + pairs * 4e-8, size + 21 * pairs)

    def co_occurrences(self, data: Dataset) -> sparse.csr_array:
        """#(x,y): how many users have both items."""
        by_user = Rows.of(click_matrix(data.at_most(_LONGEST_HISTORY)))
        by_item = by_user.transposed(len(data.items))
        together = Similarity.among(by_item, by_user, "overlap", min_overlap=self.min_together)
        return together.table(np.arange(len(data.items)))

    def shifted_pmi(self, together: sparse.csr_array) -> sparse.csr_array:
        """From symmetric counts of pairs, which it overwrites. #(x) is a row's sum and |D| the sum of all."""
        totals = np.maximum(together.sum(1, dtype=float), 1e-9)
        scale = (np.sqrt(totals.sum() / self.shift) / totals).astype(np.float32)
        together.data *= np.repeat(scale, np.diff(together.indptr))
        together.data *= scale[together.indices]
        np.log(np.maximum(together.data, 1, out=together.data), out=together.data)
        together.eliminate_zeros()
        return together

    def embed(self, pmi: sparse.csr_array, seed: int) -> np.ndarray:
        """Vectors of length one, so that their products are cosines; zero for an item with no pairs."""
        values, vectors = right_singular_vectors(pmi, self.factors, seed)
        vectors *= np.sqrt(values, dtype=np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors / np.where(lengths > 1e-5, lengths, np.inf).astype(np.float32)

    def learn(self, data: Dataset, seed: int) -> Iterator[FactorModel]:
        clicks = self.choices(data)
        h = self.embed(self.shifted_pmi(self.co_occurrences(clicks)), seed)
        w = click_matrix(clicks) @ h / np.maximum(clicks.user_counts, 1)[:, None].astype(np.float32)
        biases = Biases.flat(data, item=self.popularity_weight * np.log(np.maximum(clicks.item_counts, 1)))
        yield FactorModel(algorithm=self, train=data, w=w, h=h, biases=biases, learnt_users=clicks.user_counts > 0)

    def shares(self, model: FactorModel, history: History) -> np.ndarray:
        chosen = np.maximum(history.totals(history.signs > 0), 1)[history.rows.user]
        return (history.weights / chosen)[:, None] * model.h[history.items]
