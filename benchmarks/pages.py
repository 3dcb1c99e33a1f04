"""Server time of each page and action, for each algorithm: `python -m benchmarks.pages [FILE]`."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

import recsys_core as rc
from benchmarks.inputs import simulated
from benchmarks.measuring import print_header, print_row
from benchmarks.visitor import Visitor
from recsys_core.data.nouns import Words
from tests.browser.driving import running_server

PAGES = [
    "start",
    "data",
    "train",
    "compare",
    "evaluation",
    "rankings",
    "matrix",
    "map",
    "try_it",
    "downloads",
]
ACTIONS: dict[str, tuple[str, Callable[[Visitor, str, str], float]]] = {
    "another user, explained": ("rankings", lambda visitor, user, item: visitor.choose(user.title(), 40)),
    "an item's neighbours": (
        "map",
        lambda visitor, user, item: visitor.choose(f"Find {Words(user, item).an_item}", 40),
    ),
    "a like or a rating": ("try_it", lambda visitor, user, item: visitor.give_feedback(0, 1)),
    "the AUC curves": ("evaluation", lambda visitor, user, item: visitor.choose("Section", 1)),
}


def warm(address: str) -> None:
    """Compile every kernel and import every module, on other data."""
    visitor = Visitor(address)
    visitor.open("compare", "data=tutorial&all=on")
    visitor.wait_for_job()
    for page in PAGES:
        visitor.open(page)
    visitor.close()


def arrive(address: str, content: bytes | None, name: str) -> tuple[Visitor, float, float]:
    visitor = Visitor(address)
    visitor.open("data")
    seconds = visitor.upload(name, content) if content else 0.0
    return visitor, seconds, seconds + visitor.open("train") + visitor.wait_for_job()


def print_spread(times: dict[str, dict[str, float]]) -> None:
    print_header("Work", "Median over algorithms, ms", "Slowest, ms", "Which")
    for what, by_algorithm in times.items():
        slowest = max(by_algorithm, key=by_algorithm.__getitem__)
        print_row([what, round(1000 * median(by_algorithm.values())), round(1000 * by_algorithm[slowest]), slowest])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", help='a file to upload, or "million"; the film sample if left out')
    parser.add_argument("--only", nargs="+", default=list(rc.ALGORITHMS), help="algorithms")
    arguments = parser.parse_args()
    content = None
    if arguments.file == "million":
        content = (
            simulated(6040, 3700, 1_000_000).to_frame().rename(columns={"value": "rating"}).to_csv(index=False).encode()
        )
    elif arguments.file:
        content = Path(arguments.file).read_bytes()
    data = rc.read(content) if content else rc.load_sample("films")
    nouns = data.words.user, data.words.item
    times: dict[str, dict[str, float]] = defaultdict(dict)

    with running_server() as (address, _):
        warm(address)
        visitor, receipt, verdict = arrive(address, content, Path(arguments.file or "").name)
        times["Upload to receipt"]["-"], times["Upload to the first verdict"]["-"] = receipt, verdict
        for algorithm in (rc.ALGORITHMS[name] for name in arguments.only if rc.ALGORITHMS[name].suits(data)):
            visitor.open("train")
            visitor.click(algorithm.title)
            visitor.type_number("Seed", 1)  # a seed of its own, so that no shared run is reused
            times["Train to verdict"][algorithm.name] = visitor.click("Train") + visitor.wait_for_job()
            for page in PAGES:
                times[f"{page}, first view"][algorithm.name] = visitor.open(page)
                times[f"{page}, again"][algorithm.name] = visitor.open(page)
            for action, (page, act) in ACTIONS.items():
                visitor.open(page)
                times[f"{page}, {action}"][algorithm.name] = act(visitor, *nouns)
        visitor.open("train")
        visitor.click("Best for this data")
        visitor.type_number("Seed", 2)
        visitor.click("Train"), visitor.wait_for_job(), visitor.open("compare")
        times["Compare every algorithm"]["-"] = visitor.click("Train every algorithm") + visitor.wait_for_job()
        times["compare, with all runs"]["-"] = visitor.open("compare")
        times["compare, lists side by side"]["-"] = visitor.choose("Section", 5)
    print_spread(times)
    print("Errors:", visitor.errors or "none")


if __name__ == "__main__":
    main()
