"""One visitor's uploads, runs and links."""

from recsys_core.workspace import tasks
from recsys_core.workspace.links import FLAGS, as_text, from_parameters, to_parameters
from recsys_core.workspace.project import Project, mended
from recsys_core.workspace.store import STORE
from recsys_core.workspace.tuning_job import tune
from recsys_core.workspace.workspace import Workspace

__all__ = [
    "FLAGS",
    "STORE",
    "Project",
    "Workspace",
    "as_text",
    "from_parameters",
    "mended",
    "tasks",
    "to_parameters",
    "tune",
]
