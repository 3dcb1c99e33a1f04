"""Time and memory of `read`, beside pandas on the same clean file: `python -m benchmarks.reading`."""

import argparse
import io
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from recsys_core.data.reading import read

USERS, ITEMS, REPEATS = 70_000, 10_000, 3


def write_ratings(path: Path, rows: int) -> None:
    """Ratings in random order, with long-tailed items, times and a few repeats."""
    rng = np.random.default_rng(0)
    columns = {
        "userId": rng.integers(1, USERS + 1, rows),
        "movieId": 1 + (ITEMS * rng.random(rows) ** 2).astype(int),
        "rating": rng.integers(1, 11, rows) / 2,
        "timestamp": rng.integers(10**9, 16 * 10**8, rows),
    }
    csv.write_csv(pa.table(columns), path)


def read_with_pandas(data: bytes) -> None:
    frame = pd.read_csv(io.BytesIO(data), dtype={"userId": str, "movieId": str})
    pd.factorize(frame["userId"])
    pd.factorize(frame["movieId"])


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(reader: Callable[[bytes], object], path: Path, repeats: int) -> tuple[float, float, float]:
    """The best time, and the first call's peak memory: of the process, and above that before the file."""
    before, data = peak_mb(), path.read_bytes()
    seconds, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        reader(data)
        seconds.append(time.perf_counter() - start)
        peaks.append(peak_mb())
    return min(seconds), peaks[0], peaks[0] - before


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """A process's peak memory never falls, so each measurement gets its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    print("| Rows | File MB | Reader | Seconds | Peak MB | Added MB |\n|---|---|---|---|---|---|")
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "ratings.csv"
            in_new_process(write_ratings, path, rows)
            for name, reader in (("tastemap", read), ("pandas", read_with_pandas)):
                seconds, peak, added = in_new_process(measure, reader, path, REPEATS)
                size = path.stat().st_size / 1e6
                print(f"| {rows:,} | {size:.0f} | {name} | {seconds:.2f} | {peak:.0f} | {added:.0f} |")


if __name__ == "__main__":
    main()
