"""Accuracy with default settings, on your own copies of public data: `python -m benchmarks.accuracy`."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

import recsys_core as rc
from benchmarks import inputs
from benchmarks.measuring import print_header, print_row
from benchmarks.peer_runner import run_peer

# The algorithm, whether it sees ratings as clicks, and its target on MovieLens 100K.
TABLE = [
    ("biased_mf", False, "RMSE ≤ 0.910"),
    ("mf", False, "RMSE ≤ 0.920"),
    ("item_knn", False, "RMSE ≤ 0.920"),
    ("user_knn", False, "RMSE ≤ 0.925"),
    ("svd", False, ""),
    ("baseline", False, "RMSE ≤ 0.946"),
    ("auto", True, ""),
    ("ials", True, "NDCG ≥ 0.470"),
    ("bpr", True, "AUC ≥ 0.935, NDCG ≥ 0.435"),
    ("svd", True, ""),
    ("user_knn", True, ""),
    ("item_knn", True, "NDCG ≥ 0.400"),
    ("ppmi", True, ""),
    ("popularity", True, "AUC 0.856, NDCG 0.251"),
]


def cells(folds: list[dict[str, float]]) -> list[str]:
    """The folds are of one size, so the root of the mean square pools their errors."""
    rmse = np.mean([fold.get("rmse", np.nan) ** 2 for fold in folds]) ** 0.5
    lists = (np.mean([fold.get(measure, np.nan) for fold in folds]) for measure in ("auc", "ndcg"))
    return ["" if np.isnan(value) else f"{value:.4f}" for value in (rmse, *lists)]


def ours(name: str, folds: list[inputs.Halves]) -> list[str]:
    return cells([rc.evaluate(rc.fit(name, train), held, liked=None) for train, held in folds])


def movielens_table(path: Path) -> None:
    folds = inputs.movielens_folds(path)
    clicks = [(inputs.as_clicks(train), inputs.as_clicks(held)) for train, held in folds]
    print_header("Algorithm", "Sees", "RMSE", "AUC", "NDCG@10", "Target")
    for name, as_clicks, target in TABLE:
        print_row(
            [f"`{name}`", "clicks" if as_clicks else "ratings", *ours(name, clicks if as_clicks else folds), target]
        )


def beside_peers(title: str, data: rc.Dataset) -> None:
    """Each library with its own defaults."""
    halves = inputs.hold_out_a_fifth(data)
    if data.kind == "ratings":
        print_row([title, "`biased_mf`", *ours("biased_mf", [halves])[:1], "", ""])
        print_row([title, "Surprise SVD", *cells([run_peer("surprise", "mf", halves, {})[1]])])
    halves = inputs.as_clicks(halves[0]), inputs.as_clicks(halves[1])
    print_row([title, "`bpr`", *ours("bpr", [halves])])
    print_row([title, "implicit BPR", *cells([run_peer("implicit", "bpr", halves, {})[1]])])
    for name in ("ials", "popularity"):
        print_row([title, f"`{name}`", *ours(name, [halves])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movielens", type=Path, help="u.data of MovieLens 100K")
    parser.add_argument("--movietweetings", type=Path, help="ratings.dat of the 100K snapshot")
    parser.add_argument("--jester", type=Path, help="a wide CSV with 99 in the blanks")
    parser.add_argument("--retail", type=Path, help="Online Retail, as CSV")
    options = parser.parse_args()
    others: list[tuple[str, Callable[[Path], rc.Dataset], Path | None]] = [
        ("MovieTweetings", inputs.movietweetings, options.movietweetings),
        ("Jester", inputs.jester, options.jester),
        ("Online Retail", rc.read, options.retail),
    ]
    if not any(vars(options).values()):
        parser.error("give the path of at least one file")
    if options.movielens:
        movielens_table(options.movielens)
    if any(path for *_, path in others):
        print_header("Data", "Model", "RMSE", "AUC", "NDCG@10")
    for title, read, path in others:
        if path:
            beside_peers(title, read(path))


if __name__ == "__main__":
    main()
