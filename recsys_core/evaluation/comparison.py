"""Results laid side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from recsys_core.evaluation.bootstrap import Interval
from recsys_core.evaluation.measures import MEASURES
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.trial import Assessment, Trial

MODEL, BESTSELLERS, BASELINE = "This model", "Bestsellers", "Baseline estimate"


def yardsticks(trial: Trial) -> dict[str, Assessment]:
    return {BESTSELLERS: trial.bestsellers} | ({BASELINE: trial.baseline} if trial.baseline else {})


def beside_yardsticks(run: Run) -> pd.DataFrame:
    """One row for each measure that the run has, as text, with its definition."""
    columns = {MODEL: run.result, **yardsticks(run.trial)}
    return pd.DataFrame(
        {"Measure": measure.label}
        | {title: measure.show(result.summary.get(name, np.nan)) for title, result in columns.items()}
        | {"What it means": measure.definition}
        for name, measure in MEASURES.items()
        if name in run.result.summary
    )


def by_activity(run: Run, measure: str) -> pd.DataFrame:
    """A measure for up to three groups of users, light to heavy, beside its yardstick."""
    rated = measure == "rmse"
    title, yardstick = (BASELINE, run.trial.baseline) if rated else (BESTSELLERS, run.trial.bestsellers)
    values = {}
    for name, result in ((MODEL, run.result), (title, yardstick)):
        if result and rated and result.errors:
            users, values[name] = result.errors.users, result.errors.squared
        elif result and result.lists:
            users, values[name] = result.lists.users, result.lists.per_user(measure)
    counts = run.trial.train.user_counts
    cuts = np.unique(np.quantile(counts[np.unique(users)], [1 / 3, 2 / 3], method="lower"))
    group = np.searchsorted(cuts, counts[users])
    table = pd.DataFrame(values).groupby(group).mean() ** (0.5 if rated else 1)
    spans = pd.Series(counts[users]).groupby(group).agg(["min", "max"])
    names = {1: ["All"], 2: ["Light", "Heavy"], 3: ["Light", "Medium", "Heavy"]}[len(table)]
    table.index = [f"{name}: {low:,}–{high:,}" for name, (low, high) in zip(names, spans.to_numpy(), strict=True)]
    return table


def with_interval(measure: str, interval: Interval | None) -> str:
    if interval is None:
        return "–"
    show = MEASURES[measure].show
    return f"{show(interval.estimate)} ± {show((interval.high - interval.low) / 2)}"


def leaderboard(runs: Mapping[str, Run], measure: str) -> pd.DataFrame:
    """Runs on one split, the best by `measure` first."""
    if len({run.trial.ground for run in runs.values()}) > 1:
        raise ValueError("Only runs on the same split can be compared.")
    sign = 1 if MEASURES[measure].lower_is_better else -1
    order = sorted(runs, key=lambda name: sign * runs[name].result.summary.get(measure, sign * np.inf))
    shown = [name for name in ("ndcg", "hit_rate", "auc", "rmse") if any(name in r.intervals for r in runs.values())]
    return pd.DataFrame(
        {"Run": name}
        | {MEASURES[key].label: with_interval(key, runs[name].intervals.get(key)) for key in shown}
        | {"Against bestsellers": runs[name].verdict.lists.outcome, "Seconds": round(runs[name].seconds, 2)}
        for name in order
    )


def differing_settings(runs: Mapping[str, Run]) -> pd.DataFrame:
    """Settings × runs, for the settings on which the runs that have them disagree."""
    columns = {
        name: {"Algorithm": run.algorithm.title, "Seed": str(run.seed)}
        | {
            declared.label: declared_text(getattr(run.algorithm, key), declared.choices)
            for key, declared in run.algorithm.declared(run.trial.train.kind).items()
        }
        for name, run in runs.items()
    }
    table = pd.DataFrame(columns)
    return table[table.nunique(axis=1) > 1].fillna("")


def declared_text(value: object, choices: Mapping[str, str] | None = None) -> str:
    if choices:
        return choices[str(value)]
    return "none" if value is None else ("off", "on")[value] if isinstance(value, bool) else f"{value:g}"
