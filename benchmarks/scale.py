"""Reading a file, training and everybody's top 10, on 1 and 10 million rows: `python -m benchmarks.scale`."""

import argparse
import multiprocessing
import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

import recsys_core as rc
from benchmarks.inputs import simulated
from benchmarks.measuring import print_header, print_row, timed
from recsys_core.limits import MEGABYTE

# A tenth of the users is a tenth of all the work: rows to learn from and lists to make.
SHAPES = {
    "1m": (7_000, 10_000, 1_000_000),
    "10m": (70_000, 10_000, 10_000_000),
    "10m-dated": (70_000, 10_000, 10_000_000),
    "60k-users": (60_000, 5_000, 1_000_000),
}
RUNS = {name: ["1m", "10m"] for name in ("biased_mf", "bpr", "ials", "item_knn")}
RUNS |= {"user_knn": ["60k-users"], "auto": ["10m-dated"]}


def write(path: Path, size: str) -> None:
    data = simulated(*SHAPES[size])
    columns = {"user": data.user, "item": data.item, "rating": data.value}
    if size.endswith("dated"):
        seconds = np.random.default_rng(0).integers(0, 2 * 365 * 86_400, len(data))
        columns["date"] = np.datetime64("2024-01-01T00:00:00") + seconds
    csv.write_csv(pa.table(columns), path)


def measure(name: str, path: Path, kind: str) -> list[float]:
    """The seconds of each step, then the process's peak megabytes."""
    rc.fit(name, rc.read(simulated(100, 100, 1000).to_frame(), kind=kind)).recommend()  # compiles
    reading, data = timed(lambda: rc.read(path, kind=kind))
    fitting, model = timed(lambda: rc.fit(name, data))
    listing, _ = timed(model.recommend)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return [reading, fitting, listing, peak / MEGABYTE]


def in_own_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithm", nargs="*", choices=RUNS, default=list(RUNS))
    parser.add_argument("--kind", choices=["ratings", "clicks"], default="ratings", help="what the kNNs are given")
    parser.add_argument("--folder", type=Path, help="keep the simulated files here for the next run")
    options = parser.parse_args()
    print_header("Algorithm", "Input", "Read, s", "Train, s", "Top 10, s", "Total, s", "Times the first", "Peak, MB")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.algorithm:
            totals = []
            for size in RUNS[name]:
                path = (options.folder or Path(scratch)) / f"{size}.csv"
                path.parent.mkdir(parents=True, exist_ok=True)
                if not path.exists():
                    in_own_process(write, path, size)
                *steps, peak = in_own_process(measure, name, path, options.kind if "knn" in name else "ratings")
                totals.append(sum(steps))
                print_row([f"`{name}`", size, *steps, totals[-1], f"{totals[-1] / totals[0]:.1f}", f"{peak:,.0f}"])


if __name__ == "__main__":
    main()
