import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.compute.threads import Supervisor, run_tasks, spans, supervised, thread_limit


def on_threads(count, checkpoint=lambda: None):
    return supervised(Supervisor(checkpoint, lambda: count))


@pytest.mark.parametrize("count", [1, 2, 8])
def test_results_come_in_order_even_from_nested_calls(count):
    with on_threads(count):
        table = run_tasks(lambda row: run_tasks(lambda column: row * column, range(20)), range(20))
    assert table == [[row * column for column in range(20)] for row in range(20)]


def test_two_tasks_run_together():
    meeting = threading.Barrier(2, timeout=30)
    with on_threads(2):
        assert sorted(run_tasks(lambda _: meeting.wait(), range(2))) == [0, 1]


def test_a_failure_on_another_thread_reaches_the_caller():
    meeting, caller = threading.Barrier(2, timeout=30), threading.current_thread()

    def work(_):
        meeting.wait()
        if threading.current_thread() is not caller:
            raise KeyError

    with on_threads(2), pytest.raises(KeyError):
        run_tasks(work, range(2))


def test_a_checkpoint_abandons_the_remaining_tasks():
    done = []

    def checkpoint():
        if len(done) >= 3:
            raise TimeoutError

    with on_threads(2, checkpoint), pytest.raises(TimeoutError):
        run_tasks(done.append, range(100))
    assert len(done) <= 4


def test_the_environment_limits_the_threads(monkeypatch):
    monkeypatch.setenv("TASTEMAP_THREADS", "1")
    assert thread_limit() == 1
    assert set(run_tasks(lambda _: threading.current_thread(), range(50))) == {threading.current_thread()}


@pytest.mark.parametrize(("count", "size"), [(0, 5), (1, 5), (10, 5), (11, 5), (7, 1)])
def test_spans_cover_everything_once(count, size):
    pieces = [range(count)[span] for span in spans(count, size)]
    assert [n for piece in pieces for n in piece] == list(range(count))
    assert all(0 < len(piece) <= size for piece in pieces)


def test_a_worker_gets_the_result_of_the_main_thread():
    def factors():
        return rc.fit("ials", rc.load_sample("films"), epochs=2).h

    with ThreadPoolExecutor(1) as worker:
        np.testing.assert_array_equal(factors(), worker.submit(factors).result())
