"""Work in the background that no visitor should have to wait for: the first run, and the remaining kernels."""

import threading
from contextlib import suppress
from functools import cache

from recsys_core.algorithms import ALGORITHMS
from recsys_core.data import first_sample, load_sample
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import fit
from recsys_core.server import sample_runs
from recsys_core.server.store import STORE

_DELAY_SECONDS = 1.5  # compiling holds the interpreter, so the first page goes first


def _compile_kernels() -> None:
    data = load_sample("tutorial")
    user, item = data.users.ids[0], data.items.ids[0]
    for name in ALGORITHMS:
        model = fit(name, data)
        model.predict(user, item)
        model.recommend(user)
        model.explain(user, item)


@cache
def warm_up() -> None:
    timer = threading.Timer(_DELAY_SECONDS, _compile_kernels)
    timer.daemon = True
    timer.start()


@cache
def start_first_run() -> None:
    """While the browser is still loading."""
    STORE.spare_the_collector()
    threading.Thread(target=_train_first_run, name="tastemap-first-run", daemon=True).start()


def _train_first_run() -> None:
    with suppress(DataError, TrainingError):  # a course's file: the page that asks for it says what is wrong
        sample_runs.first_run(first_sample())
