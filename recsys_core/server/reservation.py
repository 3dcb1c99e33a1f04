"""Memory for work that happens outside the job queue, granted in turn with the queue's jobs."""

import threading
from collections.abc import Callable

from recsys_core.limits import Cost
from recsys_core.server.jobs import Job, JobQueue

_LONGEST_SECONDS = 30


class Reservation:
    """From `granted` until `release`. If that never comes, `on_lapse` must free the memory."""

    def __init__(self, queue: JobQueue, size: int, on_lapse: Callable[[], None]) -> None:
        self.granted, self._released, self._on_lapse = threading.Event(), threading.Event(), on_lapse
        queue.submit(Job("Receiving a file", Cost(1, size), self._hold, lambda _: None))

    def release(self) -> None:
        self._released.set()

    def _hold(self, _: Job) -> None:
        self.granted.set()
        if not self._released.wait(_LONGEST_SECONDS):
            self._on_lapse()
