"""A class at one server on loopback, for a bounded time: `python -m benchmarks.load`. Reads memory from /proc."""

import argparse
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import recsys_core as rc
from benchmarks.inputs import simulated
from benchmarks.pages import PAGES, warm
from benchmarks.visitor import Visitor
from tests.browser.driving import running_server

_TRAINED = ["user_knn", "item_knn", "mf", "biased_mf", "bpr", "ials"]
_DOWNLOADS = ["recommendations.xlsx", "measures.xlsx", "Report", "Save project"]
_ARRIVAL_SECONDS = 10
_SLOW_LINE_SECONDS = 1


def megabytes(process_id: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{process_id}/status").read_text())[0]) * 1024 / 1e6


def upload_of(number: int) -> bytes:
    frame = simulated(900 + 10 * number, 1600 + 10 * number, 100_000).to_frame()
    return frame.rename(columns={"value": "rating"}).to_csv(index=False).encode()


def attend(address: str, number: int, upload: bytes | None, until: float, pause: float) -> tuple[Visitor, list[float]]:
    """Train, look at four pages, download and reload, until the time is up. Returns the waits for a verdict too."""
    rng, trainings = random.Random(number), []

    def think() -> None:
        time.sleep(rng.uniform(0, 2 * pause))

    time.sleep(rng.uniform(0, _ARRIVAL_SECONDS))
    visitor = Visitor(address)
    visitor.open("start")
    if upload:
        think(), visitor.open("data"), think(), visitor.upload(f"class {number}.csv", upload)
    while time.monotonic() < until:
        think(), visitor.open("train"), visitor.wait_for_job()
        algorithm = rc.ALGORITHMS[rng.choice(_TRAINED)]
        think(), visitor.click(algorithm.title)
        (
            think(),
            visitor.type_number("Factors" if "factors" in algorithm.declared() else "Neighbours", rng.randint(8, 100)),
        )
        trainings.append(visitor.click("Train") + visitor.wait_for_job())
        if not visitor.shows("out of 100"):
            visitor.errors.append("Training ended with no verdict")
        if visitor.shows("Your work was freed"):
            visitor.errors.append("A visitor lost what they had on screen")
        for page in rng.sample(PAGES, 4):
            think(), visitor.open(page)
        think(), visitor.open("downloads"), visitor.download(rng.choice(_DOWNLOADS), _SLOW_LINE_SECONDS)
        think(), visitor.open("train")
        runs = list(visitor.widget("Run").options)
        visitor.reload()
        if list(visitor.widget("Run").options) != runs and not visitor.shows("It freed earlier runs"):
            visitor.errors.append("A reload changed a visitor's runs")
    visitor.close()
    return visitor, trainings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between a visitor's clicks")
    arguments = parser.parse_args()
    uploads = [upload_of(number) if number % 3 == 0 else None for number in range(arguments.visitors)]
    with running_server() as (address, server), ThreadPoolExecutor(arguments.visitors) as pool:
        warm(address)
        teacher = Visitor(address)
        teacher.open("start"), teacher.close()
        idle, until = megabytes(server.pid, "VmRSS"), time.monotonic() + arguments.seconds
        running = [pool.submit(attend, address, n, upload, until, arguments.pause) for n, upload in enumerate(uploads)]
        visitors, trainings = zip(*(one.result() for one in running), strict=True)
        answers, waits = np.concatenate([visitor.answers for visitor in visitors]), np.concatenate(trainings)
        print("Errors:", [error for visitor in visitors for error in visitor.errors] or "none")
        for name, seconds in (("page answers", answers), ("waits from Train to the verdict", waits)):
            middle, high, most = np.quantile(seconds, [0.5, 0.95, 1])
            print(f"{len(seconds)} {name}: median {middle:.2f} s, 95% within {high:.2f} s, slowest {most:.2f} s")
        freed = sum(visitor.shows("It freed earlier runs") for visitor in visitors)
        print(f"Visitors told that earlier runs were freed: {freed}")
        print(f"Memory: idle {idle:.0f} MB, peak {megabytes(server.pid, 'VmHWM'):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
