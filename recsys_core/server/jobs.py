"""One queue for all heavy work, in which quick jobs pass slower ones for a while, with a deadline for each."""

from __future__ import annotations

import bisect
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from recsys_core.compute import Supervisor, serial_blas, supervised, thread_limit
from recsys_core.errors import PastDeadline
from recsys_core.evaluation import Training, Tuning
from recsys_core.limits import MEGABYTE, Cost, app_limits, is_local
from recsys_core.server.allocator import collect_and_return_memory, return_memory
from recsys_core.server.store import STORE

_LONG_SECONDS = 5
_PASSED_SECONDS = 5  # no job is passed by one that came more than this much later
_NICENESS = 10
_HEAVY_SHARE = 0.3  # of the memory for jobs


class Stopped(Exception):
    """The visitor pressed Stop, or left."""


@dataclass(eq=False)
class Job:
    title: str
    cost: Cost
    work: Callable[[Job], None]
    on_failure: Callable[[Exception], None]
    subject: str = ""  # the key of the data that it works on
    fraction: float = 0.0
    note: str = ""
    live: Training | Tuning | None = None  # what a page may draw while the job runs
    stop_requested: bool = False
    stops_itself: bool = False  # the work watches `stop_requested` and keeps what it has
    abandoned: bool = False  # nobody wants even that
    made: float = field(default_factory=time.monotonic)
    started: float | None = None
    done: threading.Event = field(default_factory=threading.Event)

    @property
    def is_long(self) -> bool:
        return self.cost.seconds > _LONG_SECONDS

    @property
    def turn(self) -> float:
        return self.made + min(3 * self.cost.seconds, _PASSED_SECONDS)

    def fail(self, error: Exception) -> None:
        try:
            self.on_failure(error)
        except Exception:  # it would end the worker
            logging.getLogger(__name__).exception("A job's failure could not be reported")


class JobQueue:
    """Only one long job runs at a time, so that quick ones always find a worker."""

    def __init__(self, workers: int = 2) -> None:
        self._size = workers
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._running: list[Job] = []
        self._workers: list[threading.Thread] = []

    def __len__(self) -> int:
        return len(self._waiting) + len(self._running)

    def submit(self, job: Job) -> None:
        with self._changed:
            bisect.insort(self._waiting, job, key=lambda one: one.turn)
            while len(self._workers) < self._size:
                self._workers.append(threading.Thread(target=self._serve, name="tastemap-job", daemon=True))
                self._workers[-1].start()
            self._changed.notify_all()

    def position(self, job: Job) -> int:
        """1 for the next in line; 0 once it has left the line."""
        with self._changed:
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def wait_for_a_free_worker(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: len(self) < self._size)

    def stop(self, job: Job) -> None:
        job.stop_requested = True
        with self._changed:
            if job not in self._waiting:
                return
            self._waiting.remove(job)
            self._changed.notify_all()
        job.fail(Stopped())
        job.done.set()

    def _next(self) -> Job | None:
        budget = app_limits().job_mb * MEGABYTE
        room = budget - sum(job.cost.bytes for job in self._running)
        long = next((job for job in self._running if job.is_long), None)
        for job in self._waiting:
            if job.is_long and long:
                continue
            if job.cost.bytes <= room or not self._running:
                return job
            # Others may pass a job that must see the long one out anyway. Past any other, it might wait for ever.
            if not (long and job.cost.bytes > budget - long.cost.bytes):
                return None
        return None

    def _serve(self) -> None:
        if sys.platform == "linux":  # where each thread has a priority of its own: pages go before jobs
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
        while True:
            self._run_next()  # a call of its own, so that an idle worker holds on to no visitor's data

    def _run_next(self) -> None:
        with self._changed:
            job = self._changed.wait_for(self._next)
            assert job is not None
            self._waiting.remove(job)
            self._running.append(job)
        try:
            if job.cost.bytes > _HEAVY_SHARE * app_limits().job_mb * MEGABYTE:
                STORE.make_way_for(job.cost.bytes)
                collect_and_return_memory()  # the budgets count what was freed as gone
            job.started = time.monotonic()
            with supervised(self._supervisor(job, job.started)), serial_blas:  # once, not for each of its steps
                job.work(job)
        except Exception as error:  # whatever goes wrong belongs to this job alone
            job.fail(error)
        finally:
            job.live = None
            return_memory()
            with self._changed:
                self._running.remove(job)
                self._changed.notify_all()
            job.done.set()

    def _supervisor(self, job: Job, started: float) -> Supervisor:
        seconds = app_limits().job_seconds
        # A host's CPU count says nothing of the share that this app gets.
        threads = thread_limit() if is_local() else thread_limit(default=2)

        def checkpoint() -> None:
            if job.abandoned or (job.stop_requested and not job.stops_itself):
                raise Stopped
            if time.monotonic() - started > seconds:
                raise PastDeadline(
                    f"The job passed its limit of {seconds:,} seconds. Use smaller settings or less data."
                )

        return Supervisor(checkpoint, lambda: threads if len(self) == 1 and self._size > 1 else 1)


QUEUE = JobQueue()
AHEAD = JobQueue(workers=1)  # for small work that nobody waits for yet, and that must keep nobody waiting
