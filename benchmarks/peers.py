"""Speed beside Surprise, Cornac, implicit and LensKit on the same work: `make bench`."""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import recsys_core as rc
from benchmarks.inputs import Halves, hold_out_a_fifth, movielens_folds, simulated
from benchmarks.measuring import best_time, print_header, print_row
from benchmarks.peer_runner import run_peer
from recsys_core.algorithms import configure
from recsys_core.algorithms.settings import pace
from recsys_core.compute.threads import Supervisor, supervised
from recsys_core.evaluation.metrics import rating_errors

SHAPES = {"small": (943, 1_682, 100_000), "large": (6_040, 3_700, 1_000_000), "sparse": (50_000, 100_000, 400_000)}
# The algorithm, its settings, and how many times faster than the fastest peer it must be on each input.
WORK: dict[str, tuple[str, dict[str, Any], dict[str, float]]] = {
    "mf": ("biased_mf", {"factors": 100, "epochs": 20}, {"small": 2.5, "large": 3}),
    "bpr": ("bpr", {"factors": 64, "epochs": 100, "liked": None}, {"small": 4, "large": 4}),
    "item_knn": ("item_knn", {"neighbors": 40}, {"small": 4, "large": 5}),
    "user_knn": ("user_knn", {"neighbors": 40}, {"small": 4, "large": 5}),
    "metrics": ("ials", {"factors": 32, "epochs": 15, "liked": None}, {"small": 2, "large": 2}),
    "ials": ("ials", {"factors": 32, "epochs": 15, "liked": None}, {"small": 2, "large": 2}),
}
PEERS = ["cornac", "implicit", "lenskit", "surprise"]


def peer_settings(work: str, ours: Any) -> dict[str, dict[str, Any]]:
    """The same amount of work for each peer. BPR and iALS share their maths, and so get our penalties too."""
    if work == "mf":
        return {
            "cornac": {"k": ours.factors, "max_iter": ours.epochs},
            "surprise": {"n_factors": ours.factors, "n_epochs": ours.epochs},
        }
    if work.endswith("knn"):
        return {"lenskit": {"max_nbrs": ours.neighbors}}
    implicit = {"factors": ours.factors, "iterations": ours.epochs, "regularization": ours.regularization}
    if work == "bpr":
        # The peers' rate is constant, so they get the mean of ours.
        rate = {"learning_rate": fmean(ours.learning_rate * pace(ours, n) for n in range(ours.epochs))}
        cornac = {"k": ours.factors, "max_iter": ours.epochs, "lambda_reg": ours.regularization}
        return {"cornac": cornac | rate, "implicit": implicit | rate}
    return {"implicit": implicit | {"alpha": ours.confidence}}


def our_piece(work: str, halves: Halves) -> Callable[[], rc.Model]:
    (name, settings, _), (train, held) = WORK[work], halves
    pairs, ready = held.to_frame(), rc.fit(name, train, **settings) if work == "metrics" else None

    def run() -> rc.Model:
        model = ready or rc.fit(name, train, **settings)
        if work == "metrics":
            rc.evaluate(model, held, liked=None)
        elif work.endswith("knn"):
            model.predict(pairs["user"], pairs["item"])
        return model

    return run


def accuracy(measures: dict[str, float]) -> str:
    if "rmse" in measures:
        return f"RMSE {measures['rmse']:.3f}"
    return f"AUC {measures['auc']:.3f}, NDCG {measures['ndcg']:.3f}"


def time_ours(work: str, halves: Halves, threads: int, repeats: int) -> tuple[float, rc.Model]:
    with supervised(Supervisor(lambda: None, lambda: threads)):
        return best_time(our_piece(work, halves), max(repeats, 1))  # the warm-up compiles


def compare(work: str, size: str, halves: Halves, options: argparse.Namespace) -> None:
    name, settings, floors = WORK[work]
    runs = [time_ours(work, halves, threads, options.repeats) for threads in options.threads]
    (seconds, model), held = runs[-1], halves[1]
    measures = rating_errors(model, held).summary() if model.predicts_ratings else rc.evaluate(model, held, liked=None)
    times = " / ".join(f"{run[0]:.3g}" for run in runs)
    print_row([size, work, "Tastemap", times, "", f"{floors[size]:g}×" if size in floors else "", accuracy(measures)])
    for peer, theirs in peer_settings(work, configure(name, halves[0], **settings)).items():
        if peer in options.peer:
            counts = [1] if peer == "surprise" else options.threads  # it has no threads
            results = [run_peer(peer, work, halves, theirs, threads, options.repeats) for threads in counts]
            best, measures = min(results, key=lambda result: result[0])
            times = " / ".join(f"{result[0]:.3g}" for result in results)
            print_row([size, work, peer, times, f"{best / seconds:.1f}×", "", accuracy(measures)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movielens", type=Path, help="u.data of MovieLens 100K; else the small input is simulated")
    parser.add_argument("--input", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--peer", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2], help="ratios use Tastemap's last")
    parser.add_argument("--repeats", type=int, default=3, help="runs after the warm-up")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rc.FallbackWarning)
    threads = " / ".join(map(str, options.threads))
    print_header(
        "Input", "Work", "Library", f"Seconds, {threads} threads", "Tastemap is faster by", "Floor", "Accuracy"
    )
    for size in options.input:
        real = size == "small" and options.movielens
        halves = movielens_folds(options.movielens)[0] if real else hold_out_a_fifth(simulated(*SHAPES[size]))
        for work in options.work:
            compare(work, size, halves, options)


if __name__ == "__main__":
    main()
