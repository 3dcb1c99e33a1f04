"""Every public call of every algorithm, with its estimated cost beside it: `python -m benchmarks.calls`."""

import argparse
import tracemalloc
import warnings
from collections.abc import Callable
from pathlib import Path

import recsys_core as rc
from benchmarks.inputs import Halves, as_clicks, hold_out_a_fifth, simulated
from benchmarks.measuring import print_header, print_row, timed
from recsys_core.algorithms import configure
from recsys_core.limits import MEGABYTE

CALLS = ["fit", "evaluate", "recommend, all", "recommend, one", "predict", "scores", "explain", "recommend_for"]
CALLS += ["similar_items", "audience"]


def milliseconds(name: str, halves: Halves) -> list[float]:
    """In the order of CALLS, on one model, so that a later call finds what an earlier one kept."""
    (train, held), pairs = halves, halves[1].to_frame()
    user, item = train.users.ids[train.user[0]], train.items.ids[train.item_counts.argmax()]
    history = dict(zip(train.items.ids[train.item[train.rows_of(train.user[0])]], train.value, strict=False))
    fitting, model = timed(lambda: rc.fit(name, train))
    calls: list[Callable[[], object]] = [
        lambda: rc.evaluate(model, held),
        model.recommend,
        lambda: model.recommend(user),
        lambda: model.predict(pairs["user"], pairs["item"]),
        lambda: model.scores(train.users.ids[:50]),
        lambda: model.explain(user, item),
        lambda: model.recommend_for(history),
        lambda: model.similar_items(item),
        lambda: model.audience(item),
    ]
    return [1000 * seconds for seconds in (fitting, *(timed(call)[0] for call in calls))]


def peak_bytes(name: str, halves: Halves) -> int:
    tracemalloc.start()
    rc.evaluate(rc.fit(name, halves[0]), halves[1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["films", "million"], help="films, shop, million or a file's path")
    parser.add_argument("--algorithm", nargs="+", choices=rc.ALGORITHMS, default=list(rc.ALGORITHMS))
    parser.add_argument("--memory", action="store_true", help="also trace the memory of fit and evaluate")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rc.FallbackWarning)
    for source in options.data:
        if source == "million":
            data = simulated(6_040, 3_700, 1_000_000)
        else:
            data = rc.load_sample(source) if source in ("films", "shop") else rc.read(Path(source))
        halves, warm_up = hold_out_a_fifth(data), simulated(100, 100, 1000)
        warm_up = warm_up if data.kind == "ratings" else as_clicks(warm_up)
        print_header(f"{Path(source).name}, ms", *CALLS, "estimate, ms", "estimate, MB", *["peak, MB"] * options.memory)
        for name in options.algorithm:
            if rc.ALGORITHMS[name].accepts(data.kind):
                milliseconds(name, hold_out_a_fifth(warm_up))
                seconds, size = configure(name, halves[0]).cost(halves[0])
                figures = [*milliseconds(name, halves), 1000 * seconds, size / MEGABYTE]
                figures += [peak_bytes(name, halves) / MEGABYTE] if options.memory else []
                print_row([f"`{name}`", *(f"{figure:,.0f}" if figure >= 1 else "<1" for figure in figures)])


if __name__ == "__main__":
    main()
