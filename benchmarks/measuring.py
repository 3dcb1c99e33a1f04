"""Timing and printing. Needs only the standard library, because the peers' environments use it too."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def best_time(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """The best of `repeats` runs after a warm-up. With no repeats, the warm-up is the measure."""
    seconds, result = timed(work)
    return min((timed(work)[0] for _ in range(repeats)), default=seconds), result


def print_header(*titles: str) -> None:
    print()
    print_row(titles)
    print_row(["---"] * len(titles))


def print_row(cells: Iterable[object]) -> None:
    """Markdown, so that a table can go into the docs as it is."""
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
