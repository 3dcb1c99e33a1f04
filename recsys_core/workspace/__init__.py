"""One visitor's uploads, runs and links."""

from recsys_core.workspace import predictions, tasks
from recsys_core.workspace.arrivals import Outcome, reading_cost
from recsys_core.workspace.download import Download
from recsys_core.workspace.intake import Intake
from recsys_core.workspace.links import FLAGS, as_text, from_parameters, to_parameters
from recsys_core.workspace.project import Project, free_name, mended
from recsys_core.workspace.request import NAME_KEYWORDS, File, Request, without
from recsys_core.workspace.saving import open_project, origin_of, saved_project, saving_cost
from recsys_core.workspace.tuning_job import cross_validate_runs, tune
from recsys_core.workspace.workspace import Topic, Workspace

__all__ = [
    "FLAGS",
    "NAME_KEYWORDS",
    "Download",
    "File",
    "Intake",
    "Outcome",
    "Project",
    "Request",
    "Topic",
    "Workspace",
    "as_text",
    "cross_validate_runs",
    "free_name",
    "from_parameters",
    "mended",
    "open_project",
    "origin_of",
    "predictions",
    "reading_cost",
    "saved_project",
    "saving_cost",
    "tasks",
    "to_parameters",
    "tune",
    "without",
]
