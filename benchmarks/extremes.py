"""The heaviest links and uploads against a hosted server that is killed past a memory cap, as a host would kill it.

`python -m benchmarks.extremes [links|uploads]`. Reads memory from /proc.
"""

import argparse
import gzip
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from subprocess import Popen

import numpy as np
import pandas as pd

import recsys_core as rc
from benchmarks.inputs import simulated
from benchmarks.load import megabytes
from benchmarks.measuring import print_header, print_row
from benchmarks.pages import PAGES, warm
from benchmarks.visitor import Visitor
from recsys_core.workspace.links import as_text
from tests.browser.driving import running_server

_ROWS = 1_999_000


def _csv(user: np.ndarray, item: np.ndarray, prefix: str = "") -> bytes:
    frame = pd.DataFrame({"user": user, "item": item, "rating": np.random.default_rng(0).integers(1, 6, len(user))})
    return frame.assign(item=prefix + frame["item"].astype(str)).to_csv(index=False).encode()


def _ordinary(prefix: str = "") -> bytes:
    data = simulated(14_000, 8000, _ROWS)
    return _csv(data.user, data.item, prefix)


UPLOADS: dict[str, Callable[[], bytes]] = {
    "2 million ordinary rows": _ordinary,
    "the same in 98 MB, with emoji": lambda: _ordinary("🎬 a rather long name for one film "),
    "2 million users and 2 million items": lambda: _csv(np.arange(_ROWS), np.arange(_ROWS)),
    "20 users and 1 million items": lambda: _csv(np.arange(_ROWS) % 20, np.arange(_ROWS) // 2),
    "1 million users and 20 items": lambda: _csv(np.arange(_ROWS) // 2, np.arange(_ROWS) % 20),
    "1 GB packed into 1 MB": lambda: gzip.compress(b"1,1,1\n" * 1_000_000) * 170,
}


def heaviest_links() -> dict[str, str]:
    links = {}
    for name, algorithm in rc.ALGORITHMS.items():
        declared = algorithm.declared()
        sizes = {key: declared[key].high for key in ("factors", "neighbors") if key in declared}
        sizes |= {key: 0.1 for key in ("shift",) if key in declared} | {
            key: 1 for key in ("min_together",) if key in declared
        }
        for settings in (
            sizes,
            sizes | dict(algorithm.textbook_for(rc.load_sample("films"))) | sizes,
            sizes | {"epochs": 5000},
        ):
            if settings and set(settings) <= set(declared):
                query = "&".join(f"{key}={as_text(value)}" for key, value in settings.items())
                links[f"{name}: {query}"] = f"data=films&algorithm={name}&size=40&length=50&{query}"
    return links


def _kill_past(server: Popen[bytes], cap: float) -> None:
    with suppress(OSError, IndexError):  # the server has ended
        while megabytes(server.pid, "VmRSS") <= cap:
            time.sleep(0.05)
        print(f"Killed past {cap:.0f} MB", flush=True)
        server.kill()


def _tour(visitor: Visitor, case: str, server: Popen[bytes], started: float) -> None:
    visitor.wait_for_job()
    for page in PAGES:
        visitor.open(page), visitor.wait_for_job()
    messages = "; ".join(dict.fromkeys(error.split(": ", 1)[1].strip("*") for error in visitor.errors))
    print_row([case, messages or "works", time.perf_counter() - started, round(megabytes(server.pid, "VmHWM"))])
    visitor.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["links", "uploads"])
    parser.add_argument("--cap", type=float, default=1300, help="MB")
    arguments = parser.parse_args()
    with running_server() as (address, server):
        threading.Thread(target=_kill_past, args=(server, arguments.cap), daemon=True).start()
        warm(address)
        print_header("Case", "Outcome", "Seconds", "Peak so far, MB")
        for case, query in heaviest_links().items() if "links" in arguments.parts else ():
            visitor, started = Visitor(address), time.perf_counter()
            visitor.open("train", query)
            _tour(visitor, case, server, started)
        for case, make in UPLOADS.items() if "uploads" in arguments.parts else ():
            content, visitor, started = make(), Visitor(address), time.perf_counter()
            visitor.open("data"), visitor.upload("extreme.csv", content), visitor.wait_for_job()
            visitor.open("compare"), visitor.wait_for_job()
            if any(getattr(one, "label", "") == "Train every algorithm" for _, one in visitor.elements):
                visitor.click("Train every algorithm")
            _tour(visitor, case, server, started)


if __name__ == "__main__":
    main()
