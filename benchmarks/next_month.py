"""Lists for the next 30 days beside tuned irspack: `python -m benchmarks.next_month`."""

import argparse
from pathlib import Path
from statistics import fmean

import pandas as pd

import recsys_core as rc
from benchmarks.measuring import print_header, print_row, timed
from benchmarks.peer_runner import peer_outcome
from recsys_core.data import Split
from recsys_core.evaluation.exam import Exam
from recsys_core.evaluation.goal import Goal

RETAIL_DATES, TWEETS_DATES = ["2011-05-01", "2011-08-01", "2011-11-09"], ["2013-08-02"]


def ours(name: str, split: Split, repeats: bool) -> tuple[float, float]:
    seconds, model = timed(lambda: rc.fit(name, split.train, repeats=repeats))
    return rc.evaluate(model, split.test, repeats=repeats)["ndcg"], seconds


def irspack(split: Split) -> tuple[float, float]:
    """The best of its tuned EASE, RP3β and iALS, chosen on the period before."""
    before = split.before_validation
    outcome = peer_outcome(
        "irspack", "tuned", (before, Exam.on_held_out(before, split.validation, Goal()).to_rate), {}, 2
    )
    ids = {"user": split.train.users.ids[outcome["user"]], "item": split.train.items.ids[outcome["item"]]}
    exam = Exam.on_held_out(split.train, split.test, Goal())
    return rc.evaluate(pd.DataFrame(ids | {"value": outcome["value"]}), exam.to_rank)["ndcg"], float(outcome["seconds"])


def table(title: str, data: rc.Dataset, dates: list[str], repeats: bool, with_peer: bool) -> None:
    splits = [rc.split(data, "date", start=start, days=30) for start in dates]
    names = ["popularity", "recent", *(["again"] if repeats else []), "bpr", "ials", "auto"]
    results = {f"`{name}`": [ours(name, split, repeats) for split in splits] for name in names}
    if with_peer and not repeats:
        results["irspack, tuned"] = [irspack(split) for split in splits]
    print_header(f"{title}, {'any item' if repeats else 'new items'}", *dates, "Mean", "Slowest fit, s")
    for name, by_date in results.items():
        scores, seconds = zip(*by_date, strict=True)
        print_row([name, *(f"{score:.3f}" for score in (*scores, fmean(scores))), max(seconds)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retail", type=Path, help="Online Retail, as CSV")
    parser.add_argument("--movietweetings", type=Path, help="ratings.dat of the 100K snapshot")
    parser.add_argument("--dates", nargs="+", help="other first days of the test")
    parser.add_argument("--irspack", action="store_true", help="installs it under .bench/, and takes some minutes")
    options = parser.parse_args()
    for name in ("auto", "bpr"):  # compiles
        rc.fit(name, rc.load_sample("shop"))
    if options.retail:
        data = rc.read(options.retail)
        for repeats in (False, True):
            table("Retail", data, options.dates or RETAIL_DATES, repeats, options.irspack)
    if options.movietweetings:
        table(
            "MovieTweetings",
            rc.read(options.movietweetings, kind="clicks"),
            options.dates or TWEETS_DATES,
            False,
            False,
        )


if __name__ == "__main__":
    main()
