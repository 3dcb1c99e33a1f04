"""Runs one piece of work with one peer, in that peer's environment, which has no Tastemap.

Each piece prepares the library's own data set, then returns what to time and how to read its result:
either the predicted held-out ratings or the factors, which Tastemap's scorer then judges.
"""

import json
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.measuring import best_time

Piece = tuple[Callable[[], Any], Callable[[Any], dict[str, np.ndarray]]]


class Input(NamedTuple):
    shape: np.ndarray
    user: np.ndarray
    item: np.ndarray
    value: np.ndarray
    held_user: np.ndarray
    held_item: np.ndarray

    def triples(self) -> list[tuple[int, int, float]]:
        return list(zip(self.user.tolist(), self.item.tolist(), self.value.tolist(), strict=True))

    def clicks(self, held: bool = False) -> sparse.csr_matrix:
        cells = (self.held_user, self.held_item) if held else (self.user, self.item)
        return sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), shape=tuple(self.shape))


def surprise_mf(data: Input, threads: int, **settings: Any) -> Piece:
    import surprise

    reader = surprise.Reader(rating_scale=(data.value.min(), data.value.max()))
    known = surprise.dataset.Dataset(reader).construct_trainset([(*triple, None) for triple in data.triples()])
    pairs = list(zip(data.held_user.tolist(), data.held_item.tolist(), strict=True))
    return (
        lambda: surprise.SVD(random_state=0, **settings).fit(known),
        lambda model: {"predicted": np.array([model.predict(*pair).est for pair in pairs])},
    )


def _cornac(data: Input, model: Callable[[], Any]) -> tuple[Callable[[], Any], Callable[[np.ndarray, int], np.ndarray]]:
    """Cornac uses several threads only when it has no seed."""
    import cornac

    known = cornac.data.Dataset.from_uir(data.triples())

    def placed(learnt: np.ndarray, side: int) -> np.ndarray:
        rows = np.zeros((data.shape[side], *learnt.shape[1:]), np.float32)
        rows[list((known.uid_map, known.iid_map)[side])] = learnt
        return rows

    return lambda: model().fit(known), placed


def cornac_mf(data: Input, threads: int, **settings: Any) -> Piece:
    from cornac.models import MF

    fit, placed = _cornac(data, lambda: MF(num_threads=threads, **settings))

    def predictions(model: Any) -> dict[str, np.ndarray]:
        w, user_bias = (placed(part, 0)[data.held_user] for part in (model.u_factors, model.u_biases))
        h, item_bias = (placed(part, 1)[data.held_item] for part in (model.i_factors, model.i_biases))
        return {"predicted": model.global_mean + user_bias + item_bias + (w * h).sum(1)}

    return fit, predictions


def cornac_bpr(data: Input, threads: int, **settings: Any) -> Piece:
    from cornac.models import BPR

    fit, placed = _cornac(data, lambda: BPR(num_threads=threads, **settings))
    return fit, lambda it: {"w": placed(it.u_factors, 0), "h": placed(it.i_factors, 1), "bias": placed(it.i_biases, 1)}


def _implicit(data: Input, kind: Any, **settings: Any) -> Piece:
    clicks = data.clicks()

    def fit() -> Any:
        model = kind(random_state=0, **settings)
        model.fit(clicks, show_progress=False)
        return model

    return fit, lambda model: {"w": model.user_factors, "h": model.item_factors}


def implicit_bpr(data: Input, threads: int, **settings: Any) -> Piece:
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    return _implicit(data, BayesianPersonalizedRanking, num_threads=threads, **settings)


def implicit_ials(data: Input, threads: int, **settings: Any) -> Piece:
    from implicit.cpu.als import AlternatingLeastSquares

    return _implicit(data, AlternatingLeastSquares, num_threads=threads, **settings)


def implicit_metrics(data: Input, threads: int, **settings: Any) -> Piece:
    from implicit.evaluation import ranking_metrics_at_k

    fit, factors = implicit_ials(data, threads, **settings)
    model, known, held = fit(), data.clicks(), data.clicks(held=True)
    return (
        lambda: ranking_metrics_at_k(model, known, held, K=10, show_progress=False, num_threads=threads),
        lambda _: factors(model),
    )


def _lenskit(data: Input, kind: Any, **settings: Any) -> Piece:
    import pandas as pd
    from lenskit.data import ItemList, RecQuery, from_interactions_df

    known = from_interactions_df(pd.DataFrame({"user_id": data.user, "item_id": data.item, "rating": data.value}))
    users, starts = np.unique(data.held_user, return_index=True)
    wanted = [ItemList(item_ids=items) for items in np.split(data.held_item, starts[1:])]
    queries = [RecQuery(user_id=user, user_items=known.user_row(user)) for user in users.tolist()]

    def fit_and_predict() -> np.ndarray:
        model = kind(**settings)
        model.train(known)
        return np.concatenate([model(query, items).scores() for query, items in zip(queries, wanted, strict=True)])

    return fit_and_predict, lambda predicted: {"predicted": predicted}


def lenskit_item_knn(data: Input, threads: int, **settings: Any) -> Piece:
    from lenskit.knn import ItemKNNScorer

    return _lenskit(data, ItemKNNScorer, **settings)


def lenskit_user_knn(data: Input, threads: int, **settings: Any) -> Piece:
    from lenskit.knn import UserKNNScorer

    return _lenskit(data, UserKNNScorer, **settings)


def irspack_tuned(data: Input, threads: int) -> Piece:
    """Tunes three methods on the held-out rows, then trains the best on all. The outcome is everybody's top 10."""
    import irspack

    earlier, held = (data.clicks(part).astype(float) for part in (False, True))
    # The evaluator needs only the users who act, and know something.
    judge = irspack.Evaluator(sparse.csr_matrix(sparse.diags((earlier.getnnz(1) > 0).astype(float)) @ held), cutoff=10)
    trials = {irspack.DenseSLIMRecommender: 6, irspack.RP3betaRecommender: 15, irspack.IALSRecommender: 10}

    def tune_and_fit() -> Any:
        found = {
            kind: kind.tune(earlier, judge, n_trials=count, tuning_random_seed=0) for kind, count in trials.items()
        }
        best = max(found, key=lambda kind: found[kind][1]["ndcg@10"].max())
        return best(earlier + held, **found[best][0]).learn()

    def top_lists(model: Any) -> dict[str, np.ndarray]:
        users = np.arange(earlier.shape[0])
        scores = model.get_score_remove_seen(users)
        top = np.argsort(-scores, 1)[:, :10]
        return {"user": users.repeat(10), "item": top.ravel(), "value": np.take_along_axis(scores, top, 1).ravel()}

    return tune_and_fit, top_lists


def main(request: dict[str, Any]) -> None:
    piece = globals()[request["piece"]]
    work, outcome = piece(Input(**np.load(request["input"])), request["threads"], **request["settings"])
    seconds, result = best_time(work, request["repeats"])
    np.savez(request["output"], seconds=seconds, **outcome(result))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
