"""Jobs for predictions that leave as files or arrive as files."""

from functools import partial

from recsys_core.data.reading import reading_memory
from recsys_core.errors import DataError
from recsys_core.evaluation import Recipe, Run, Submission, prediction_table, predictions_for, read_pairs
from recsys_core.exports import csv_bytes
from recsys_core.limits import Cost, app_limits
from recsys_core.server import STORE, Job
from recsys_core.workspace.project import Project
from recsys_core.workspace.workspace import Workspace


def _run(recipe: Recipe, project: Project) -> Run:
    if (run := project.runs.get(project.name_of(recipe) or "")) is None:
        raise DataError("The run for this download was freed. Redo it from the Train page.")
    return run


def test_predictions(recipe: Recipe, project: Project) -> bytes:
    run = _run(recipe, project)
    exam = run.trial.test
    rows = exam.to_rank if exam.repeats else exam.to_rate
    table = prediction_table(run.model, rows.user, rows.item)
    table.insert(2, "rating" if rows.kind == "ratings" else "count", rows.value)
    return csv_bytes(table)


def training_rows(recipe: Recipe, project: Project) -> bytes:
    return csv_bytes(_run(recipe, project).trial.train.to_frame())


def predict_pairs(workspace: Workspace, recipe: Recipe, cost: Cost, _: str, content: bytes) -> None:
    cost = Cost(cost.seconds, cost.bytes + reading_memory(content, app_limits()))
    workspace.start_download(workspace.project.key, "predictions.csv", partial(_predicted, recipe, content), cost)


def _predicted(recipe: Recipe, content: bytes, project: Project) -> bytes:
    return csv_bytes(predictions_for(_run(recipe, project).model, read_pairs(content, project.data, app_limits())))


def submit(workspace: Workspace, recipe: Recipe, file_name: str, content: bytes) -> None:
    """A file of the same name takes the earlier one's place."""
    project = workspace.project

    def work(_: Job) -> None:
        add_submission(project, recipe, file_name, content)
        STORE.enforce_budgets(workspace)

    if not workspace.start("Scoring your predictions", Cost(1, reading_memory(content, app_limits())), work):
        workspace.tell("Your predictions were not read", "Another job is under way. Upload them again when it ends.")


def add_submission(project: Project, recipe: Recipe, file_name: str, content: bytes) -> None:
    submission = Submission.read(file_name[-60:], content, project.trial_for(recipe), app_limits())
    project.submissions = project.submissions | {submission.file_name: submission}
