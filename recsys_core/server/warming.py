"""Compiles the remaining kernels in the background, so that no visitor waits for that."""

import threading
from functools import cache

from recsys_core.algorithms import ALGORITHMS
from recsys_core.data import load_sample
from recsys_core.evaluation import fit

_DELAY_SECONDS = 1.5  # compiling holds the interpreter, so the first page goes first


def _compile_kernels() -> None:
    data = load_sample("tutorial")
    user, item = data.users.ids[0], data.items.ids[0]
    for name in ALGORITHMS:
        model = fit(name, data)
        model.predict(user, item)
        model.recommend(user)


@cache
def warm_up() -> None:
    timer = threading.Timer(_DELAY_SECONDS, _compile_kernels)
    timer.daemon = True
    timer.start()
