"""Tuning as a job."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from recsys_core.algorithms import Algorithm
from recsys_core.errors import DataError, OverBudget, TrainingError
from recsys_core.evaluation import Candidate, Recipe, Trial, Tuner, Tuning, combinations
from recsys_core.limits import MEGABYTE, Cost, app_limits
from recsys_core.server import Job, Stopped
from recsys_core.workspace.tasks import keep_run, prepare, run_in
from recsys_core.workspace.workspace import Workspace


def tune(workspace: Workspace, recipe: Recipe, values: Mapping[str, Sequence[Any]], seconds: float) -> None:
    """A grid over `values`, or with none a search for `seconds`. The best becomes a normal run."""
    project = workspace.project
    try:
        _, trial, base, _ = prepare(project, recipe)
        cost = _tuning_cost(trial, base, values, seconds)
        tuner = Tuner(
            trial.rehearsal, base, recipe.seed, replace(app_limits(), job_mb=math.ceil(cost.bytes / MEGABYTE))
        )
    except (DataError, TrainingError) as error:
        workspace.report(error)
        return
    count = 1 + len(combinations(base, values))

    def work(job: Job) -> None:
        started, attempts = time.monotonic(), tuner.grid(values) if values else tuner.search(seconds)
        for done in _until_stopped(attempts):
            sampled = trial.rehearsal.tuning.sampled and tuner.measure == "ndcg"
            best = replace(recipe, settings=tuner.best.algorithm.settings)
            job.live = Tuning(tuple(values), tuner.measure, sampled, list(tuner.tried.values()), tuner.best, best)
            project.tuning, job.note = job.live, f"{len(tuner.tried)} tried"
            job.fraction = min(done / count if values else (time.monotonic() - started) / seconds, 1)
        if tuner.tried and not job.abandoned:
            job.stops_itself, job.note = True, "Testing the best"
            run = run_in(job, project, trial, tuner.best.algorithm, recipe.seed)
            keep_run(workspace, project, run, "" if run.algorithm == base else f"{base.title}, tuned")
            project.set_draft(Recipe.of(run))

    workspace.start(f"Tuning {base.title}", cost, work)


def _tuning_cost(trial: Trial, base: Algorithm, values: Mapping[str, Sequence[Any]], seconds: float) -> Cost:
    """Candidates that need more memory than this are skipped."""
    limits, costs = app_limits(), [one.cost(trial.train) for one in combinations(base, values)]
    if values and (need := limits.excess(Cost(seconds := sum(cost.seconds for cost in costs), 0))):
        raise OverBudget(
            f"These {len(costs)} trainings would need {need}. "
            "Let “Find good settings” choose, or use a sample of users."
        )
    most = max(cost.bytes for cost in costs) * (1 if values else 3)
    return Cost(seconds, min(most, limits.job_mb * MEGABYTE))


def _until_stopped(attempts: Iterator[Candidate]) -> Iterator[int]:
    with suppress(Stopped):
        for done, _ in enumerate(attempts, 1):
            yield done
