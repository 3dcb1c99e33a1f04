"""Results laid side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from recsys_core.evaluation.bootstrap import Interval
from recsys_core.evaluation.measures import DECIDING, MEASURES, Subject
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.submissions import Submission

Entry = Run | Submission
MODEL = "This model"
_LEADING = ("ndcg", "hit_rate", "auc", "rmse")
_ACTIVITY = {1: ["All"], 2: ["Light", "Heavy"], 3: ["Light", "Medium", "Heavy"]}


def beside_yardsticks(run: Run) -> pd.DataFrame:
    """One row for each measure that the run has, as text, with its definition."""
    columns = {MODEL: run.result} | {one.title: one.result for one in run.trial.yardsticks}
    return pd.DataFrame(
        {"Measure": measure.label}
        | {title: measure.show(result.summary.get(name, np.nan)) for title, result in columns.items()}
        | {"What it means": measure.defined(held_out=not run.trial.split.too_small)}
        for name, measure in MEASURES.items()
        if name in run.result.summary
    )


def by_activity(run: Run, measure: str) -> pd.DataFrame:
    """A measure that the run has, for up to three groups of users, light to heavy, beside its yardstick."""
    yardstick, values = run.trial.yardstick(measure), {}
    for name, result in ({MODEL: run.result} | ({yardstick.title: yardstick.result} if yardstick else {})).items():
        if parts := result.parts(measure):
            users, values[name] = parts
    counts = run.trial.train.user_counts
    cuts = np.unique(np.quantile(counts[np.unique(users)], [1 / 3, 2 / 3], method="lower"))
    group = np.searchsorted(cuts, counts[users])
    table = MEASURES[measure].finish(pd.DataFrame(values).groupby(group).mean())
    spans = pd.Series(counts[users]).groupby(group).agg(["min", "max"]).to_numpy()
    table.index = [f"{name}: {low:,}–{high:,}" for name, (low, high) in zip(_ACTIVITY[len(table)], spans, strict=True)]
    return table


def with_interval(measure: str, interval: Interval | None) -> str:
    show = MEASURES[measure].show
    return (
        "–"
        if interval is None or np.isnan(interval.estimate)
        else f"{show(interval.estimate)} ± {show(interval.margin)}"
    )


def in_order(runs: Mapping[str, Entry], measure: str) -> list[str]:
    """The best first, and last those that lack the measure."""
    sign = MEASURES[measure].sign
    return sorted(runs, key=lambda name: np.nan_to_num(-sign * runs[name].result.value(measure), nan=np.inf))


def leaderboard(runs: Mapping[str, Entry], measure: str) -> pd.DataFrame:
    """Runs on one split, the best by `measure` first."""
    if len({run.trial.ground for run in runs.values()}) > 1:
        raise ValueError("Only runs on the same split can be compared.")
    shown = [key for key in dict.fromkeys([measure, *_LEADING]) if any(r.result.interval(key) for r in runs.values())]
    return pd.DataFrame(
        {"Run": name}
        | {MEASURES[key].label: with_interval(key, runs[name].result.interval(key)) for key in shown}
        | {"Against the yardstick": _standing(runs[name], measure), "Seconds": round(runs[name].seconds, 2)}
        for name in in_order(runs, measure)
    )


def _standing(run: Entry, measure: str) -> str:
    finding = run.verdict.ratings if MEASURES[measure].subject is Subject.RATINGS else run.verdict.lists
    return (
        "–"
        if finding is None or np.isnan(run.result.value(measure))
        else "the yardstick"
        if finding.is_the_yardstick
        else finding.outcome
    )


def winner_sentence(runs: Mapping[str, Entry], measure: str) -> str:
    """It names no winner that loses to a yardstick, or where the data is too little to tell."""
    declared, order = MEASURES[measure], in_order(runs, measure)
    name, best, trial = order[0], runs[order[0]], runs[order[0]].trial
    own, yardstick, standing = best.result.interval(measure), trial.yardstick(measure), _standing(best, measure)
    if trial.split.too_small:
        return trial.split.describe()
    if own is None or yardstick is None or standing == "too little data":
        return "There is too little data to say which run is best."
    rivals = [one for one in trial.yardsticks if one.algorithm.rates == yardstick.algorithm.rates]
    rival = max(rivals, key=lambda one: declared.sign * one.result.value(measure))
    theirs = rival.result.value(measure)
    figures = f"{declared.label} {declared.show(own.estimate)} against {declared.show(theirs)}"
    if best.is_yardstick or declared.sign * (own.estimate - theirs) <= 0:
        personal = next((one for one in order if not runs[one].is_yardstick), None)
        if personal is None or np.isnan(reached := runs[personal].result.value(measure)):
            return f"{rival.title} is the simple alternative to beat, with {declared.label} {declared.show(theirs)}."
        figures = f"{declared.label} {declared.show(reached)} against {declared.show(theirs)}"
        return f"No run beats {rival.algorithm.in_a_sentence}. The nearest is “{personal}”: {figures}."
    if standing != "better":
        deciding = MEASURES[DECIDING[declared.subject]].label
        return (
            f"No run clearly beats {yardstick.algorithm.in_a_sentence} on {deciding}. “{name}” is ahead with {figures}."
        )
    intervals = filter(None, (runs[other].result.interval(measure) for other in order[1:]))
    level = sum(one.low <= own.high and one.high >= own.low for one in intervals)
    others = "one other run" if level == 1 else f"{level} other runs"
    close = f" Its interval overlaps with {'that' if level == 1 else 'those'} of {others}." if level else ""
    return f"“{name}” has the best {declared.label}, and beats {yardstick.algorithm.in_a_sentence}.{close}"


def differing_settings(runs: Mapping[str, Run]) -> pd.DataFrame:
    """Settings × runs, for the settings on which the runs that have them disagree."""
    columns = {
        name: {"Algorithm": run.algorithm.title, "Seed": str(run.seed)}
        | {
            declared.label: declared_text(getattr(run.algorithm, key), declared.choices)
            for key, declared in run.algorithm.declared_for(run.trial.train).items()
        }
        for name, run in runs.items()
    }
    table = pd.DataFrame(columns)
    return table[table.nunique(axis=1) > 1].fillna("")


def declared_text(value: object, choices: Mapping[str, str] | None = None) -> str:
    if choices:
        return choices[str(value)]
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, (int, float)) else "none" if value is None else str(value)
