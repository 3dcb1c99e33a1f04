"""The jobs that pages start. Each checks its cost first, and none touches the page."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from recsys_core.algorithms import ALGORITHMS, Algorithm, check_affordable, checked_seed, configure
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import (
    Recipe,
    Run,
    Training,
    Trial,
    diagnose,
    diagnose_failure,
)
from recsys_core.limits import Cost, app_limits
from recsys_core.server import QUEUE, Job, sample_runs
from recsys_core.workspace.project import Project
from recsys_core.workspace.store import STORE
from recsys_core.workspace.workspace import Workspace

Result = TypeVar("Result")


def ensure_first_run(workspace: Workspace) -> None:
    """A sample's first run is there at once; an upload's is started, one time."""
    project = workspace.project
    if project.runs or workspace.job:
        return
    if project.sample:
        project.keep(sample_runs.first_run(project.sample), select=False)
    elif not project.first_run_tried:
        project.first_run_tried = True
        train(workspace, project.recipe)


def prepare(project: Project, recipe: Recipe) -> tuple[Trial, Algorithm]:
    checked_seed(recipe.seed)
    trial = project.trial_for(recipe)
    algorithm = configure(recipe.algorithm, trial.train, **recipe.settings)
    check_affordable(algorithm, trial.train, app_limits())
    return trial, algorithm


def run_in(job: Job, project: Project, trial: Trial, algorithm: Algorithm, seed: int, whole_job: bool = False) -> Run:
    """As the whole job it shows its own progress, and Stop keeps the epochs done so far."""
    name = project.name_of(Recipe(algorithm.name, algorithm.settings, seed, trial.split.plan, trial.liked))
    if run := project.runs.get(name or "") or sample_runs.known_run(trial, algorithm, seed):
        return run
    training, epochs = Training(trial, algorithm, seed), algorithm.epoch_count
    for epoch in training:
        if whole_job and epochs > 1:
            job.live, job.stops_itself = training, True
            job.fraction, job.note = 0.9 * epoch / epochs, f"Epoch {epoch:,} of {epochs:,}"
            if job.stop_requested:
                break
    if whole_job:
        job.note = "Testing on the hidden rows"
    run = training.finish()
    run.derived(diagnose)
    if project.sample:
        sample_runs.offer_run(run)
    return run


def keep_run(workspace: Workspace, project: Project, run: Run, name: str = "", select: bool = True) -> None:
    with workspace.lock:
        project.keep(run, name, select)
        released, recipe = workspace.released.get(project.key, {}), Recipe.of(run)
        workspace.released[project.key] = {name: other for name, other in released.items() if other != recipe}
    STORE.enforce_budgets(workspace)


def train(workspace: Workspace, recipe: Recipe, name: str = "", fill_form: bool = True) -> None:
    """On the current data. A failure is kept on the project, with its remedy."""
    if workspace.job:
        return
    project = workspace.project
    project.failure = None
    if fill_form:
        project.set_draft(recipe)
    else:
        project.draft = project.draft or project.recipe

    def fail(error: Exception) -> None:
        if isinstance(error, (DataError, TrainingError)):
            project.failure = recipe, diagnose_failure(error)
        else:
            workspace.report(error)

    def work(job: Job) -> None:
        keep_run(workspace, project, run_in(job, project, trial, algorithm, recipe.seed, whole_job=True), name)

    try:
        trial, algorithm = prepare(project, recipe)
    except (DataError, TrainingError) as error:
        fail(error)
    else:
        if run := sample_runs.known_run(trial, algorithm, recipe.seed):
            keep_run(workspace, project, run, name)
        else:
            workspace.start(f"Training {algorithm.title}", algorithm.cost(trial.train), work, fail)


def train_several(workspace: Workspace, recipes: Mapping[str, Recipe], title: str) -> None:
    """By name; a name that is its algorithm's title is left to be numbered. One failure stops no other run."""
    project, plans = workspace.project, []
    refusals: list[str] = []
    for name, recipe in recipes.items():
        try:
            plans.append((name, *prepare(project, recipe), recipe.seed))
        except (DataError, TrainingError) as error:
            refusals.append(str(error))

    def work(job: Job) -> None:
        for done, (name, trial, algorithm, seed) in enumerate(plans):
            job.fraction, job.note = done / len(plans), f"{algorithm.title}, {done + 1} of {len(plans)}"
            try:
                run = run_in(job, project, trial, algorithm, seed)
                keep_run(workspace, project, run, "" if name == algorithm.title else name, select=False)
            except TrainingError as error:
                refusals.append(str(error))
        if refusals:
            workspace.tell("Not everything could be trained", " ".join(dict.fromkeys(refusals)))

    costs = [algorithm.cost(trial.train) for _, trial, algorithm, _ in plans]
    cost = Cost(sum(one.seconds for one in costs), max((one.bytes for one in costs), default=0))
    workspace.start(title, cost, work)


def compare_all(workspace: Workspace) -> None:
    project = workspace.project
    recipes = {
        algorithm.title: replace(project.recipe, algorithm=name, settings={})
        for name, algorithm in ALGORITHMS.items()
        if algorithm.accepts(project.data.kind)
    }
    train_several(workspace, recipes, "Training every algorithm")


def wait_for(work: Callable[[], Result], cost: Cost) -> Result:
    """Heavy work that a thread needs the result of, such as a download, takes its turn like any job."""
    outcome: list[Any] = []
    job = Job("Download", cost, lambda _: outcome.append(work()), outcome.append)
    QUEUE.submit(job)
    job.done.wait()
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]
