import threading
import time

from recsys_core.compute.threads import checkpoint
from recsys_core.limits import MEGABYTE, Cost, app_limits
from recsys_core.server import reservation
from recsys_core.server.jobs import Job, JobQueue, Stopped
from recsys_core.server.reservation import Reservation


class Held:
    """A job that runs until it is let go."""

    def __init__(self, queue, seconds=1, size=0):
        self.running, self.let_go, self.failures = threading.Event(), threading.Event(), []
        self.job = Job("Held", Cost(seconds, size), self._work, self.failures.append)
        queue.submit(self.job)

    def _work(self, job):
        self.running.set()
        while not self.let_go.wait(0.005):
            checkpoint()

    def finish(self):
        self.let_go.set()
        assert self.job.done.wait(10)


def test_jobs_wait_their_turn_and_know_their_place():
    queue = JobQueue()
    first, second = Held(queue), Held(queue)
    assert first.running.wait(10) and second.running.wait(10)
    third, fourth = Held(queue), Held(queue)
    assert [queue.position(one.job) for one in (first, third, fourth)] == [0, 1, 2]
    first.finish()
    assert third.running.wait(10)
    assert queue.position(fourth.job) == 1
    for one in (second, third, fourth):
        one.finish()


def test_a_quick_job_passes_a_slower_one_unless_that_has_waited_long():
    queue = JobQueue()
    busy = Held(queue), Held(queue)
    assert all(one.running.wait(10) for one in busy)
    now = time.monotonic()
    slow, overdue, quick = jobs = [
        Job("Waiting", Cost(seconds, 0), lambda job: None, print, made=now - age)
        for seconds, age in ((2, 1), (4, 6), (0.1, 0))
    ]
    for job in jobs:
        queue.submit(job)
    assert [queue.position(job) for job in (overdue, quick, slow)] == [1, 2, 3]
    for one in busy:
        one.finish()
    assert all(job.done.wait(10) for job in jobs)


def test_long_jobs_leave_a_worker_for_quick_ones():
    queue = JobQueue()
    long, also_long, quick = Held(queue, 60), Held(queue, 60), Held(queue)
    assert long.running.wait(10) and quick.running.wait(10)
    assert not also_long.running.is_set()
    for one in (quick, long, also_long):
        one.finish()


def test_jobs_that_do_not_fit_in_memory_together_run_apart():
    queue, size = JobQueue(), 0.7 * app_limits().job_mb * MEGABYTE
    first, second = Held(queue, size=size), Held(queue, size=size)
    assert first.running.wait(10)
    assert not second.running.wait(0.1)
    first.finish()
    second.finish()


def test_a_failed_or_stopped_job_harms_no_other():
    queue, failures = JobQueue(), []
    for _ in range(3):
        queue.submit(Job("Broken", Cost(1, 0), lambda job: 1 / 0, failures.append))
    stopped, bystander = Held(queue), Held(queue)
    assert stopped.running.wait(10) and bystander.running.wait(10)
    waiting = Held(queue)
    for one in (waiting, stopped):
        queue.stop(one.job)
        assert one.job.done.wait(10)
        assert isinstance(one.failures[0], Stopped)
    bystander.finish()
    assert not waiting.running.is_set()
    assert (len(failures), bystander.failures) == (3, [])


def test_a_job_ends_at_its_deadline(monkeypatch):
    monkeypatch.setenv("TASTEMAP_JOB_SECONDS", "1")
    endless = Held(JobQueue())
    assert endless.job.done.wait(20)
    assert "limit of 1 second" in str(endless.failures[0])


def test_a_failure_that_cannot_be_reported_costs_no_worker():
    queue = JobQueue()
    broken = [Job("Broken", Cost(1, 0), lambda job: 1 / 0, lambda error: [][0]) for _ in range(3)]
    for job in broken:
        queue.submit(job)
    assert all(job.done.wait(10) for job in broken)
    both = Held(queue), Held(queue)
    assert all(one.running.wait(10) for one in both)
    for one in both:
        one.finish()


def test_quick_jobs_pass_one_that_waits_for_a_long_job_s_memory_but_never_starve_it():
    queue, budget = JobQueue(), app_limits().job_mb * MEGABYTE
    long = Held(queue, 60, 0.3 * budget)
    assert long.running.wait(10)
    heavy, quick = Held(queue, size=budget), Held(queue, size=1)
    assert quick.running.wait(10) and not heavy.running.is_set()
    later = Held(queue, size=1)
    long.finish()
    assert not later.running.wait(0.1)
    quick.finish()
    assert heavy.running.wait(10) and not later.running.is_set()
    for one in (heavy, later):
        one.finish()


def test_large_uploads_are_admitted_in_turn_and_an_unclaimed_one_lapses(monkeypatch):
    queue, size, lapsed = JobQueue(), int(0.6 * app_limits().job_mb * MEGABYTE), threading.Event()
    first, second = Reservation(queue, size, lambda: None), Reservation(queue, size, lapsed.set)
    assert first.granted.wait(10) and not second.granted.wait(0.1)
    monkeypatch.setattr(reservation, "_LONGEST_SECONDS", 0)
    first.release()
    assert second.granted.wait(10) and lapsed.wait(10)


def test_spare_work_can_wait_until_a_worker_is_free():
    queue = JobQueue()
    first, second = Held(queue), Held(queue)
    spare = threading.Thread(target=queue.wait_for_a_free_worker)
    spare.start()
    spare.join(0.1)
    assert spare.is_alive()
    first.finish()
    spare.join(10)
    assert not spare.is_alive() and not second.job.done.is_set()
    second.finish()
