"""Seconds to make each download and to tune, for each algorithm: `python -m benchmarks.downloads [DATA]`."""

import argparse
from collections import defaultdict

import recsys_core as rc
from benchmarks.inputs import simulated
from benchmarks.measuring import timed
from benchmarks.pages import print_spread
from recsys_core.algorithms import configure
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.run import Run, Training
from recsys_core.evaluation.search import Tuner
from recsys_core.exports import csv_bytes, excel_bytes
from recsys_core.exports.lists import ListOptions, related_lists, top_lists
from recsys_core.exports.report import report_bytes
from recsys_core.exports.settings_file import Origin, SavedRun
from recsys_core.exports.tables import factor_table
from recsys_core.models.factor_model import FactorModel


def seconds_of(run: Run) -> dict[str, float]:
    saved = SavedRun("Run", Origin(run.trial.split.data.fingerprint, "films"), Recipe.of(run))
    times = {"Report": timed(lambda: report_bytes(run, saved, run.trial.split.data.receipt))[0]}
    times["Refit, once for all lists"], model = timed(run.refit)
    makers = {"Top 10": lambda: top_lists(model, ListOptions()), "Related": lambda: related_lists(model, ListOptions())}
    if isinstance(model, FactorModel):
        makers["Item factors"] = lambda: factor_table(model, "item")
    for what, make in makers.items():
        making, table = timed(make)
        times[f"{what}, CSV"] = making + timed(lambda table=table: csv_bytes(table))[0]
        times[f"{what}, Excel"] = making + timed(lambda table=table: excel_bytes({"Sheet": table}))[0]
    times["One tuning attempt"] = timed(
        lambda: Tuner(run.trial.rehearsal.rounds, run.algorithm).attempt(run.algorithm)
    )[0]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", default="films", help="films, million or a file's path")
    source = parser.parse_args().data
    named = {"films": lambda: rc.load_sample("films"), "million": lambda: simulated(6040, 3700, 1_000_000)}
    data = named[source]() if source in named else rc.read(source)
    trial = Recipe.first(data).new_trial(data)
    times: dict[str, dict[str, float]] = defaultdict(dict)
    for name, algorithm in rc.ALGORITHMS.items():
        if algorithm.suits(trial.train):
            for what, seconds in seconds_of(Training(trial, configure(name, trial.train)).complete()).items():
                times[what][name] = seconds
    print_spread(times)


if __name__ == "__main__":
    main()
