"""The heaviest links and uploads against a hosted server that is killed past a memory cap, as a host would kill it.

`python -m benchmarks.extremes [links] [uploads] [crowds] [--small-host] [--only WORDS]`. Reads memory from /proc.
"""

import argparse
import gzip
import io
import os
import re
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import requests

import recsys_core as rc
from benchmarks.inputs import simulated
from benchmarks.load import megabytes
from benchmarks.measuring import print_header, print_row
from benchmarks.pages import PAGES, warm
from benchmarks.visitor import Visitor
from recsys_core.limits import app_limits
from recsys_core.workspace.links import as_text
from tests.browser.driving import running_server

_CAP_MB, _SMALL_CAP_MB = 1000, 690
_ROWS, _HOSTED_FILE_MB = 1_999_000, 100


def _scaled(rows: int) -> int:
    """Under lower limits the files shrink with them, so that they are read and not just refused."""
    return rows * app_limits().file_mb // _HOSTED_FILE_MB


def _csv(user: np.ndarray, item: np.ndarray, prefix: str = "") -> bytes:
    frame = pd.DataFrame({"user": user, "item": item, "rating": np.random.default_rng(0).integers(1, 6, len(user))})
    return frame.assign(item=prefix + frame["item"].astype(str)).to_csv(index=False).encode()


def _ordinary(prefix: str = "") -> bytes:
    data = simulated(14_000, 8000, _scaled(_ROWS))
    return _csv(data.user, data.item, prefix)


def _described(rows: int, items: int, letters: int, heading: str, seed: int = 0) -> bytes:
    """Each item has a text of made-up words, which packs about as well as prose."""
    rng, rows, items = np.random.default_rng(seed), _scaled(rows), _scaled(items)
    words = np.array([rng.bytes(4).hex() for _ in range(5000)], object)
    texts = np.array([" ".join(rng.choice(words, letters // 9)) for _ in range(items)], object)
    item = np.arange(rows) % items
    columns = {"user": rng.integers(0, rows // 20, rows), "item": item, "rating": rng.integers(1, 6, rows)}
    return pd.DataFrame(columns | {heading: texts[item]}).to_csv(index=False).encode()


def _wide_sheet() -> bytes:
    rng, shape = np.random.default_rng(0), (20, 49_990)
    cells = np.where(rng.random(shape) < 0.25, rng.integers(1, 6, shape).astype(str), "")
    lines = [["user", *(f"item{n}" for n in range(shape[1]))], *([f"u{n}", *row] for n, row in enumerate(cells))]
    return "\n".join(map(",".join, lines)).encode()


def _far_cell() -> bytes:
    book = openpyxl.Workbook()
    for row in (["user", "item", "rating"], [1, 2, 3]):
        book.active.append(row)
    book.active["Z1000000"] = 1
    book.save(plain := io.BytesIO())
    with ZipFile(plain) as old, ZipFile(packed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if "worksheets/" in name:  # the same sheet, with a namespace prefix
                part = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", part).replace(b"xmlns=", b"xmlns:x=")
            new.writestr(name, part)
    return packed.getvalue()


UPLOADS: dict[str, Callable[[], bytes]] = {
    "2 million ordinary rows": _ordinary,
    "the same in 98 MB, with emoji": lambda: _ordinary("🎬 a rather long name for one film "),
    "2 million users and 2 million items": lambda: _csv(np.arange(_scaled(_ROWS)), np.arange(_scaled(_ROWS))),
    "20 users and 1 million items": lambda: _csv(np.arange(_scaled(_ROWS)) % 20, np.arange(_scaled(_ROWS)) // 2),
    "1 million users and 20 items": lambda: _csv(np.arange(_scaled(_ROWS)) // 2, np.arange(_scaled(_ROWS)) % 20),
    "1 GB packed into 1 MB": lambda: gzip.compress(b"1,1,1\n" * 1_000_000) * 170,
    "a sheet of 20 × 49,990": _wide_sheet,
    "2,100 rows with notes of 45 kB": lambda: _described(2100, 300, 45_000, "notes"),
    "a workbook with one far cell": _far_cell,
}


class Crowd(NamedTuple):
    """Visitors who all stay connected."""

    visitors: int
    at_once: int
    file_of: Callable[[int], bytes]


CROWDS = {
    "two sheets of 20 × 49,990 at once": Crowd(2, 2, lambda _: _wide_sheet()),
    "six files of 84 MB with long descriptions, in turn": Crowd(
        6, 1, lambda n: _described(42_000, 21_000, 2000, "description", n)
    ),
    "eight files of 60 to 90 MB at once": Crowd(8, 8, lambda n: _ordinary("x" * (18 + 2 * n))),
}
SMALL_HOST = {
    "TASTEMAP_FILE_MB": "20",
    "TASTEMAP_ROWS": "400000",
    "TASTEMAP_JOB_MB": "70",
    "TASTEMAP_VISITOR_MB": "50",
    "TASTEMAP_TOTAL_MB": "60",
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
        while megabytes(server.pid, "VmHWM") <= cap:
            time.sleep(0.05)
        print(f"Killed past {cap:.0f} MB", flush=True)
        server.kill()


def _tour(visitor: Visitor) -> None:
    visitor.wait_for_job()
    for page in PAGES:
        visitor.open(page), visitor.wait_for_job()


def _upload(visitor: Visitor, content: bytes) -> None:
    visitor.open("data")
    try:
        visitor.upload("extreme.csv", content), visitor.wait_for_job()
    except requests.HTTPError as error:  # a browser says so before it sends anything
        visitor.errors.append(f"data: {error.response.text}")


def _follow(address: str, query: str) -> list[Visitor]:
    visitor = Visitor(address)
    visitor.open("train", query)
    _tour(visitor)
    return [visitor]


def _try_everything(address: str, make: Callable[[], bytes]) -> list[Visitor]:
    _upload(visitor := Visitor(address), make())
    visitor.open("compare"), visitor.wait_for_job()
    if any(getattr(one, "label", "") == "Train every algorithm" for _, one in visitor.elements):
        visitor.click("Train every algorithm")
    _tour(visitor)
    return [visitor]


def _arrive(address: str, crowd: Crowd) -> list[Visitor]:
    def upload_and_train(content: bytes) -> Visitor:
        _upload(visitor := Visitor(address), content)
        visitor.open("train"), visitor.wait_for_job()
        return visitor

    with ThreadPoolExecutor(crowd.at_once) as pool:
        visitors = list(pool.map(upload_and_train, [crowd.file_of(n) for n in range(crowd.visitors)]))
    for visitor in visitors:
        visitor.open("rankings")
        if visitor.shows("Your work was freed"):
            visitor.errors.append("rankings: Lost their work")
    return visitors


def _outcome(visitors: list[Visitor]) -> str:
    said = ("; ".join(dict.fromkeys(error.split(": ", 1)[-1].strip("*") for error in one.errors)) for one in visitors)
    counts = Counter(messages or "works" for messages in said)
    return "; ".join(f"{count} × {words}" if len(visitors) > 1 else words for words, count in counts.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["links", "uploads", "crowds"])
    parser.add_argument("--small-host", action="store_true", help="the documented low limits, under 690 MB")
    parser.add_argument("--only", default="", help="the cases whose names match this pattern")
    arguments = parser.parse_args()
    cap, limits = (_SMALL_CAP_MB, SMALL_HOST) if arguments.small_host else (_CAP_MB, {})
    parts = {"links": (_follow, heaviest_links()), "uploads": (_try_everything, UPLOADS), "crowds": (_arrive, CROWDS)}
    os.environ.update(limits)
    with running_server() as (address, server):
        threading.Thread(target=_kill_past, args=(server, cap), daemon=True).start()
        warm(address)
        print_header("Case", "Outcome", "Seconds", "Peak, MB", "At rest, MB")
        for act, cases in (parts[part] for part in arguments.parts):
            for case in filter(re.compile(arguments.only).search, cases):
                # The peak starts afresh. Earlier visitors' work stays, as it would on a host.
                Path(f"/proc/{server.pid}/clear_refs").write_text("5")
                started, visitors = time.perf_counter(), act(address, cases[case])
                memory = [round(megabytes(server.pid, field)) for field in ("VmHWM", "VmRSS")]
                print_row([case, _outcome(visitors), time.perf_counter() - started, *memory])
                for visitor in visitors:
                    visitor.close()


if __name__ == "__main__":
    main()
