"""A visitor's work as settings and project files, and back from a project file."""

from __future__ import annotations

from functools import partial

from recsys_core.errors import DataError
from recsys_core.evaluation import Recipe
from recsys_core.exports import (
    DATA_ROLE,
    NAMES_ROLE,
    PREDICTIONS_ROLE,
    TEST_ROLE,
    NamedFile,
    Origin,
    SavedProject,
    SavedRun,
    read_project,
)
from recsys_core.limits import MEGABYTE, Cost, app_limits
from recsys_core.workspace import tasks
from recsys_core.workspace.arrivals import Outcome
from recsys_core.workspace.intake import Intake
from recsys_core.workspace.predictions import add_submission
from recsys_core.workspace.project import Project, free_name
from recsys_core.workspace.request import File, Request
from recsys_core.workspace.workspace import Workspace

_MOST_READINGS = 20  # of one file, under other filters or corrections
_SAVED_BYTES_A_SECOND = 50e6


def origin_of(project: Project) -> Origin:
    data = project.data
    if project.sample:
        return Origin(data.fingerprint, project.sample)
    names = {role: file.name for role, file in _files_of(project).items()}
    choices = data.receipt.choices if data.receipt else {}
    return Origin(
        data.fingerprint,
        None,
        names.get(DATA_ROLE, project.title),
        names.get(NAMES_ROLE),
        choices,
        names.get(TEST_ROLE),
    )


def saved_project(workspace: Workspace, project: Project) -> SavedProject:
    """With the runs that were freed, and those on other readings of the same file."""
    files = _files_of(project)
    siblings = [other for other in list(workspace.projects.values()) if project.shares_file_with(other)]
    # Where nothing has been trained yet, a run with no name carries the reading choices.
    runs = _saved_runs(workspace, project) or [SavedRun("", origin_of(project), project.recipe)]
    for other in siblings[: _MOST_READINGS - 1]:
        runs += _saved_runs(workspace, other)
        files = _files_of(other) | files
    named = {role: NamedFile(file.name, file.content()) for role, file in files.items()}
    return SavedProject(named | _saved_submissions(project, runs), runs)


def _saved_submissions(project: Project, runs: list[SavedRun]) -> dict[str, NamedFile]:
    files = {}
    for number, submission in enumerate(project.submissions.values(), 1):
        ground = project.data.fingerprint, submission.trial.ground
        places = (n for n, run in enumerate(runs, 1) if (run.origin.fingerprint, run.recipe.ground) == ground)
        if place := next(places, None):
            files[PREDICTIONS_ROLE.format(run=place, number=number)] = NamedFile(
                submission.file_name, submission.content
            )
    return files


def saving_cost(project: Project) -> Cost:
    size = sum(file.size for file in _files_of(project).values())
    return Cost(size / _SAVED_BYTES_A_SECOND, 2 * size)


def _files_of(project: Project) -> dict[str, File]:
    request = project.outcome.request if project.outcome else None
    files = {DATA_ROLE: request.file, NAMES_ROLE: request.names, TEST_ROLE: request.test} if request else {}
    return {role: file for role, file in files.items() if file}


def _saved_runs(workspace: Workspace, project: Project) -> list[SavedRun]:
    recipes = project.recipes
    for name, recipe in workspace.released.get(project.key, {}).items():
        if recipe not in recipes.values():
            recipes[free_name(name, recipes)] = recipe
    return [SavedRun(name, origin_of(project), recipe) for name, recipe in recipes.items()]


def open_project(intake: Intake) -> None:
    """Reads the project file that has arrived, and trains its runs again."""
    workspace = intake.workspace
    with workspace.reading_turn:
        if (packed := workspace.arrivals.project_file) is None:
            return
        try:
            files, runs = tasks.wait_for(lambda: _unpacked(packed), _unpacking_cost(packed))
            _restore(intake, files, runs)
        except DataError as error:
            workspace.tell("This project file cannot be opened", str(error), True)
        except Exception as error:  # whatever a file sets off must not take the page with it
            workspace.report(error)
        finally:
            workspace.arrivals.project_file = None


def _unpacking_cost(packed: File) -> Cost:
    usual_ratio, limits = 10, app_limits()
    return Cost(1, packed.size + min(usual_ratio * packed.size, 2 * limits.file_mb * MEGABYTE))


def _unpacked(packed: File) -> tuple[dict[str, File], list[SavedRun]]:
    saved = read_project(packed.content(), app_limits())
    return {role: File.of(*file) for role, file in saved.files.items()}, saved.runs


def _restore(intake: Intake, files: dict[str, File], runs: list[SavedRun]) -> None:
    """The first run's data ends up on screen. Every recipe waits under Redo until it has been trained."""
    workspace, by_data = intake.workspace, dict[str, list[SavedRun]]()
    for run in runs:
        by_data.setdefault(run.origin.fingerprint, []).append(run)
    if len(by_data) > _MOST_READINGS:
        raise DataError(f"It reads its file in more than {_MOST_READINGS} ways.")
    recipes: dict[str, Recipe] = {}
    for group in reversed(by_data.values()):
        origin = group[0].origin
        if origin.sample:
            intake.put_aside()
            workspace.switch_to(origin.sample)
        else:
            names = files.get(NAMES_ROLE) if origin.names_file else None
            test = files.get(TEST_ROLE) if origin.test_file else None
            if not intake.read(Request(files[DATA_ROLE], names, origin.reading, test), _always) or intake.unsettled:
                recipes = {}
                continue
        recipes = {run.name: run.recipe for run in group if run.name}
        workspace.keep_for_redo(workspace.project, recipes)
        _restore_submissions(workspace.project, files, {n: run for n, run in enumerate(runs, 1) if run in group})
        if workspace.project.data.fingerprint != origin.fingerprint:
            workspace.tell("The data differs", "The rows are not those that were saved, so the figures may differ.")
    if recipes and workspace.job:
        workspace.tell("Your runs are waiting", "Another job is under way. Redo them from the Train page afterwards.")
    elif recipes:
        tasks.train_several(workspace, recipes, "Bringing back your runs")


def _restore_submissions(project: Project, files: dict[str, File], runs: dict[int, SavedRun]) -> None:
    for place, run in runs.items():
        for role, file in files.items():
            if role.startswith(PREDICTIONS_ROLE.format(run=place, number="")):
                scoring = partial(add_submission, project, run.recipe, file.name, file.content())
                tasks.wait_for(scoring, Cost(1, file.peak_bytes))


def _always(_: Outcome) -> bool:
    return True
