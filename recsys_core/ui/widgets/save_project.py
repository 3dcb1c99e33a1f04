"""The button that saves a project file."""

from pathlib import PurePath

from recsys_core.exports import project_bytes
from recsys_core.ui.widgets.download import download_button
from recsys_core.workspace import Project, Workspace, saved_project, saving_cost


def save_project_button(workspace: Workspace, project: Project) -> None:
    def make(current: Project) -> bytes:
        return project_bytes(saved_project(workspace, current))

    file_name = f"{project.sample or PurePath(project.title).stem}.tastemap"
    download_button(workspace, project, "Save project", file_name, make, saving_cost(project), icon=":material/save:")
