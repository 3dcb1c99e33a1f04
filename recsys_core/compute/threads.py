"""Spreads independent tasks over plain threads. Tasks are cut by the data, never by the thread count."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_THREADS = 8
_helpers = ThreadPoolExecutor(_MOST_THREADS - 1, thread_name_prefix="tastemap-helper")


@dataclass(frozen=True)
class Supervisor:
    """How a job runner governs the work that it calls."""

    checkpoint: Callable[[], None]  # raises to abandon the work
    threads: Callable[[], int]


_supervisor: ContextVar[Supervisor | None] = ContextVar("supervisor", default=None)


@contextmanager
def supervised(supervisor: Supervisor) -> Iterator[None]:
    token = _supervisor.set(supervisor)
    try:
        yield
    finally:
        _supervisor.reset(token)


def checkpoint() -> None:
    if supervisor := _supervisor.get():
        supervisor.checkpoint()


def thread_limit(default: int = _MOST_THREADS) -> int:
    """TASTEMAP_THREADS if it is set. CPU counts ignore container quotas, so a host may need to."""
    wanted = int(os.environ.get("TASTEMAP_THREADS") or min(default, _cpu_count()))
    return max(1, min(wanted, _MOST_THREADS))


@cache
def _cpu_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """`work` applied to each task, in order. The calling thread works too, so nested calls cannot deadlock."""
    supervisor = _supervisor.get()
    threads = min(len(tasks), supervisor.threads() if supervisor else thread_limit())
    results: list[Any] = [None] * len(tasks)
    waiting = iter(range(len(tasks)))

    def drain() -> None:
        try:
            for index in waiting:
                checkpoint()
                results[index] = work(tasks[index])
        finally:
            for _ in waiting:  # after a failure, leave nothing for the other threads
                pass

    helping = [_helpers.submit(copy_context().run, drain) for _ in range(threads - 1)]
    try:
        drain()
    finally:
        failures = [helper.exception() for helper in helping if not helper.cancel()]
    for failure in filter(None, failures):
        raise failure
    return results


def spans(count: int, size: int) -> list[slice]:
    """Nearly equal slices of at most `size` that cover `count`."""
    pieces = -(-count // max(size, 1))
    return [slice(count * n // pieces, count * (n + 1) // pieces) for n in range(pieces)]


class _SerialBlas:
    """Holds BLAS to one thread while any caller is inside: its own threads would compete with ours."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._controller: ThreadpoolController | None = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._controller = self._controller or ThreadpoolController()
                self._limit = self._controller.limit(limits=1, user_api="blas")
                self._let_go()
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()
                self._let_go()

    def _let_go(self) -> None:
        """threadpoolctl obeys only the thread that first set a limit, until that thread leaves a `with` block."""
        assert self._controller is not None
        with self._controller.limit():
            pass


serial_blas = _SerialBlas()
