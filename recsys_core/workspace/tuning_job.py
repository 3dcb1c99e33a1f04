"""Tuning and cross-validation as jobs."""

from __future__ import annotations

import math
import time
from dataclasses import replace

from recsys_core.algorithms import Algorithm
from recsys_core.errors import DataError, OverBudget, PastDeadline, TrainingError
from recsys_core.evaluation import (
    MEASURES,
    Judge,
    Recipe,
    Subject,
    Trial,
    Tuner,
    Tuning,
    TuningPlan,
    combinations,
    cross_validated,
)
from recsys_core.limits import MEGABYTE, Cost, app_limits
from recsys_core.server import Job, Stopped
from recsys_core.workspace.tasks import keep_run, prepare, run_in
from recsys_core.workspace.workspace import Workspace

_SEARCH_ROOM = 3  # times the memory of the defaults
_FOLD_BYTES_PER_ROW = 30


def tune(workspace: Workspace, plan: TuningPlan) -> None:
    """A grid over the plan's values, or with none a search. On the validation rows, the best becomes a normal run."""
    project, seed, chooses = workspace.project, plan.recipe.seed, plan.judge is Judge.VALIDATION
    try:
        _, trial, base, _ = prepare(project, plan.recipe)
        wanted = combinations(base, plan.values) if plan.values else []
        cost = _tuning_cost(trial, wanted or [base], plan)
    except (DataError, TrainingError) as error:
        workspace.report(error)
        return
    project.tuning = None

    def work(job: Job) -> None:
        limits = replace(app_limits(), job_mb=math.ceil(cost.bytes / MEGABYTE))
        tuner, started = Tuner(plan.rounds(trial), base, seed, limits, plan.measure), time.monotonic()
        attempts = map(tuner.attempt, [base, *wanted] if chooses else wanted) if wanted else tuner.search(plan.seconds)
        try:
            for done, _ in enumerate(attempts, 1):
                job.live = project.tuning = _so_far(plan, tuner, wanted)
                job.note = f"{len(tuner.tried)} tried"
                job.fraction = min(
                    done / (len(wanted) + 1) if wanted else (time.monotonic() - started) / plan.seconds, 1
                )
        except (Stopped, PastDeadline) as error:
            project.tuning = project.tuning and replace(project.tuning, stopped=True)
            if isinstance(error, PastDeadline):
                raise
            if not tuner.tried:
                workspace.tell("Tuning was stopped", "Nothing had been tried yet.")
        if chooses and tuner.tried and not job.abandoned:
            job.stops_itself, job.note = True, "Testing the best"
            run = run_in(job, project, trial, tuner.best.algorithm, seed)
            keep_run(workspace, project, run, title="" if run.algorithm == base else f"{base.title}, tuned")
            project.set_draft(Recipe.of(run))

    workspace.start(f"Tuning {base.title}", cost, work)


def _so_far(plan: TuningPlan, tuner: Tuner, wanted: list[Algorithm]) -> Tuning:
    tried = tuner.tried
    shown = [tried[one] for one in wanted if one in tried] if wanted else list(tried.values())
    start = tried[tuner.base] if plan.judge is Judge.VALIDATION else None
    sampled = tuner.rounds[0].exam.sampled and MEASURES[tuner.measure].subject is Subject.LISTS
    return Tuning(plan, tuner.measure, sampled, start, shown, [one for one in wanted if one not in tried], tuner.best)


def _tuning_cost(trial: Trial, algorithms: list[Algorithm], plan: TuningPlan) -> Cost:
    """Candidates that need more memory than this are skipped."""
    limits, costs = app_limits(), [one.cost(trial.train) for one in algorithms]
    rounds = plan.folds if plan.judge is Judge.FOLDS else 1
    seconds = rounds * sum(cost.seconds for cost in costs) if plan.values else plan.seconds
    if plan.values and (need := limits.excess(Cost(seconds, 0))):
        raise OverBudget(
            f"These {rounds * len(costs)} trainings would need {need}. Try fewer values, or a sample of users."
        )
    most = max(cost.bytes for cost in costs) * (1 if plan.values else _SEARCH_ROOM)
    held = (rounds - 1) * len(trial.split.data) * _FOLD_BYTES_PER_ROW
    if need := limits.excess(Cost(0, held)):
        raise OverBudget(f"{rounds} folds would need {need}. Try fewer folds, or a sample of users.")
    return Cost(seconds, min(most + held, limits.job_mb * MEGABYTE))


def cross_validate_runs(workspace: Workspace, names: list[str], folds: int) -> None:
    """Each run keeps its own table."""
    runs = [run for name in names if (run := workspace.project.runs.get(name))]
    costs = [run.algorithm.cost(run.trial.split.data) for run in runs]
    cost = Cost(folds * sum(one.seconds for one in costs), max((one.bytes for one in costs), default=0))
    if need := app_limits().excess(cost):
        workspace.report(OverBudget(f"These {folds * len(runs)} trainings would need {need}. Try fewer folds or runs."))
        return

    def work(job: Job) -> None:
        for done, run in enumerate(runs):
            job.fraction, job.note = done / len(runs), f"{run.algorithm.title}, {done + 1} of {len(runs)}"
            run.derived(cross_validated, folds)

    workspace.start("Cross-validating", cost, work)
