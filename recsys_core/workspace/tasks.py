"""The jobs that pages start. Each checks its cost first, and none touches the page."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from recsys_core.algorithms import ALGORITHMS, Algorithm, check_affordable, checked_seed
from recsys_core.data import listed
from recsys_core.errors import DataError, PastDeadline, TrainingError
from recsys_core.evaluation import (
    AUTO,
    AUTO_TITLE,
    Candidate,
    Goal,
    Recipe,
    Run,
    Training,
    Trial,
    choosing_cost,
    diagnose,
    diagnose_failure,
    favourite,
    is_open,
    training_cost,
    yardstick_names,
)
from recsys_core.explain import grouping_cost, groups_of, map_of
from recsys_core.limits import Cost, app_limits
from recsys_core.server import AHEAD, QUEUE, STORE, Job, Stopped, sample_runs
from recsys_core.workspace.project import Project
from recsys_core.workspace.workspace import Workspace

Result = TypeVar("Result")

_MAP_COST = Cost(0.6, 40e6)


def ensure_first_run(workspace: Workspace) -> None:
    """A sample's first run is there at once; an upload's is started, one time."""
    project = workspace.project
    if project.runs or workspace.job:
        return
    if project.sample:
        project.keep(sample_runs.first_run(project.sample), AUTO_TITLE, select=False)
    elif not project.first_run_tried:
        project.first_run_tried = True
        train(workspace, project.recipe)


class Prepared(NamedTuple):
    recipe: Recipe
    trial: Trial
    first: Algorithm  # what is trained, unless the recipe leaves a choice open
    cost: Cost

    def settled(self, job: Job) -> Algorithm:
        def report(candidate: Candidate) -> None:
            job.note = f"Trying {candidate.algorithm.title}"

        return self.trial.settled(self.recipe.algorithm, self.recipe.settings, self.recipe.seed, app_limits(), report)


def prepare(project: Project, recipe: Recipe) -> Prepared:
    checked_seed(recipe.seed)
    trial, limits = project.trial_for(recipe), app_limits()
    if recipe.algorithm == AUTO:
        first = favourite(trial.train, trial.goal, trial.looks_forward, limits)
    else:
        first = trial.goal.configure(recipe.algorithm, trial.train, **recipe.settings)
    check_affordable(first, trial.train, limits)
    seconds, size = training_cost(trial, first)
    choosing = choosing_cost(first, trial.train).seconds if recipe.algorithm == AUTO else 0
    return Prepared(recipe, trial, first, Cost(seconds + choosing, size))


def run_in(job: Job, project: Project, trial: Trial, algorithm: Algorithm, seed: int, whole_job: bool = False) -> Run:
    """As the whole job it shows its own progress, and Stop keeps the epochs done so far."""
    name = project.name_of(Recipe(algorithm.name, algorithm.settings, seed, trial.split.plan, trial.goal))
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
        job.note = "Testing"
    run = training.finish()
    run.derived(diagnose)
    if project.sample:
        sample_runs.offer_run(run)
    return run


def keep_run(
    workspace: Workspace, project: Project, run: Run, name: str = "", select: bool = True, title: str = ""
) -> None:
    """Without a name, a new run is called after `title` or its algorithm, and a known one keeps its own."""
    with workspace.lock:
        is_new = project.name_of(Recipe.of(run)) is None
        project.keep(run, name or (_usual_name(project, run, title or run.algorithm.title) if is_new else ""), select)
        released, recipe = workspace.released.get(project.key, {}), Recipe.of(run)
        workspace.released[project.key] = {name: other for name, other in released.items() if other != recipe}
    STORE.enforce_budgets(workspace)


def _usual_name(project: Project, run: Run, title: str) -> str:
    """Where the visitor has runs on another split or goal, the name says what is different."""
    plan, goal = run.trial.split.plan, run.trial.goal
    first = next(iter(project.runs.values()), run).trial
    differences = {
        plan.short_name: plan != first.split.plan,
        "with repeats" if goal.repeats else "new only": goal.repeats != first.goal.repeats,
        "every rating" if goal.liked is None else f"liked from {goal.liked:g}": goal.liked != first.goal.liked,
        "with rules" if goal.rules else "no rules": goal.rules != first.goal.rules,
    }
    return " · ".join([title, *(text for text, differs in differences.items() if differs)])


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
        elif isinstance(error, Stopped):
            workspace.tell("Training was stopped", f"{recipe.title} left no run.")
        else:
            workspace.report(error)

    def work(job: Job) -> None:
        run = run_in(job, project, prepared.trial, prepared.settled(job), recipe.seed, whole_job=True)
        keep_run(workspace, project, run, name, title=recipe.title)
        if not job.is_long:
            _lay_out_ahead(run)
        if job.stop_requested and run.algorithm.epoch_count < prepared.first.epoch_count:
            epochs = f"{run.algorithm.epoch_count:,} of {prepared.first.epoch_count:,} epochs"
            workspace.tell("Training was stopped", f"{project.selected} holds what was learnt in {epochs}.")

    try:
        prepared = prepare(project, recipe)
    except (DataError, TrainingError) as error:
        fail(error)
        return
    choice = prepared.trial.auto_choice(recipe.seed) if recipe.algorithm == AUTO else None
    settled = choice.algorithm if choice else None if is_open(recipe.algorithm, recipe.settings) else prepared.first
    if settled and (run := sample_runs.known_run(prepared.trial, settled, recipe.seed)):
        keep_run(workspace, project, run, name, title=recipe.title)
    else:
        title = "Finding the best for this data" if recipe.algorithm == AUTO else f"Training {recipe.title}"
        workspace.start(title, prepared.cost, work, fail)


def _lay_out_ahead(run: Run) -> None:
    """The map and the groups under it, while the visitor reads the verdict."""
    kept = weakref.ref(run)

    def work(_: Job) -> None:
        QUEUE.wait_for_a_free_worker()  # a third thread on two cores slows the two that somebody waits for
        if wanted := kept():
            map_of(wanted)
            if grouping_cost(wanted.trial.split.data).seconds < _MAP_COST.seconds:
                wanted.trial.derived(groups_of)

    AHEAD.submit(Job("Laying out the map", _MAP_COST, work, lambda _: None))


def train_for(workspace: Workspace, goal: Goal) -> None:
    """The selected run's method again, for another goal."""
    run, recipe = workspace.project.run, workspace.project.recipe
    if run is None or run.choice:
        train(workspace, replace(recipe, algorithm=AUTO, settings={}, goal=goal))
        return
    before, after = (aim.configure(recipe.algorithm, run.trial.train).settings for aim in (recipe.goal, goal))
    following = {name: value for name, value in after.items() if value != before[name]}
    train(workspace, replace(recipe, settings=recipe.settings | following, goal=goal))


def train_several(workspace: Workspace, recipes: Mapping[str, Recipe], title: str) -> None:
    """By name; a name that is its algorithm's title is left to be made distinct. One failure stops no other run."""
    project, plans = workspace.project, {}
    refusals: list[str] = []
    for name, recipe in recipes.items():
        try:
            plans[name] = prepare(project, recipe)
        except (DataError, TrainingError) as error:
            refusals.append(str(error))
    waiting = list(plans)

    def work(job: Job) -> None:
        for done, (name, one) in enumerate(plans.items()):
            job.fraction, job.note = done / len(plans), f"{one.recipe.title}, {done + 1} of {len(plans)}"
            try:
                run = run_in(job, project, one.trial, one.settled(job), one.recipe.seed)
                keep_run(workspace, project, run, "" if name == one.recipe.title else name, select=False)
            except PastDeadline:
                raise
            except TrainingError as error:
                refusals.append(str(error))
            waiting.remove(name)
        if refusals:
            workspace.tell("Not everything could be trained", " ".join(dict.fromkeys(refusals)))

    def fail(error: Exception) -> None:
        workspace.report(error)
        workspace.tell("It was stopped before the end", f"Never trained: {listed(waiting)}.")

    costs = [one.cost for one in plans.values()]
    cost = Cost(sum(one.seconds for one in costs), max((one.bytes for one in costs), default=0))
    workspace.start(title, cost, work, fail)


def compared_algorithms(trial: Trial) -> dict[str, type[Algorithm]]:
    """All that suit the data, less the simple lists that are no yardstick for this split and goal."""
    simple = [*yardstick_names(trial.goal, trial.looks_forward), "baseline"]
    suitable = {name: one for name, one in ALGORITHMS.items() if one.accepts(trial.train.kind)}
    return {name: one for name, one in suitable.items() if name in simple or not one.is_yardstick}


def compare_all(workspace: Workspace) -> None:
    project, recipe = workspace.project, workspace.project.recipe
    algorithms = compared_algorithms(project.trial_for(recipe))
    recipes = {one.title: replace(recipe, algorithm=name, settings={}) for name, one in algorithms.items()}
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
