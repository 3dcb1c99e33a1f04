"""What every page starts with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from recsys_core.evaluation import Recipe, Run
from recsys_core.server import Job, sample_runs
from recsys_core.ui.frame.header import show_notices, show_selectors
from recsys_core.ui.frame.navigation import link_to, require_app
from recsys_core.ui.frame.session import current_workspace
from recsys_core.ui.widgets.coach import show_failure
from recsys_core.ui.widgets.progress import show_progress, show_wait
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import Project, Workspace, tasks, to_parameters


@dataclass(frozen=True)
class Visit:
    """The state of things when the page began: workers may move on while it is drawn."""

    workspace: Workspace
    project: Project
    job: Job | None
    run: Run | None
    view: View


def enter(title: str, *, selectors: bool = True, first_run: bool = True, own_progress: bool = False) -> Visit:
    """Draws the page's head. With `own_progress` the page shows a running job and a failed one itself."""
    require_app()
    workspace = current_workspace()
    heading, choosers = st.columns([2, 3], vertical_alignment="center") if selectors else (st.container(), None)
    heading.title(title, anchor=False)
    status = st.container()
    if first_run and not workspace.project.runs:
        waiting = status.empty()
        if (sample := workspace.project.sample) and not sample_runs.has_first_run(sample):
            with waiting.container():
                show_wait(workspace.project)
        tasks.ensure_first_run(workspace)
        waiting.empty()
    # The job is read before the run. If it ends in between, the progress display notices and draws the page again.
    project, job = workspace.project, workspace.job
    run = project.run
    view = View(project.key if selectors else "page", st.session_state.linked_view)
    visit = Visit(workspace, project, job, run, view)
    if choosers:
        with choosers:
            show_selectors(workspace, project)
    with status:
        show_notices(workspace)
        if not own_progress:
            _show_job(visit)
    st.session_state.address = _address(visit) if selectors else lambda: view.parameters
    return visit


def enter_with_run(title: str, *, own_progress: bool = False) -> tuple[Visit, Run]:
    """For the views of a run: the page ends here until there is one."""
    visit = enter(title, own_progress=own_progress)
    if visit.run is None:
        if own_progress:
            _show_job(visit)
        if not visit.job:
            link_to("train", "Train a model on this data")
        if not visit.project.sample:
            st.query_params.clear()
        st.stop()
    return visit, visit.run


def _show_job(visit: Visit) -> None:
    if visit.job:
        show_progress(visit.workspace)
    elif visit.project.failure:
        show_failure(visit.workspace, visit.project)


def _address(visit: Visit) -> Callable[[], dict[str, str]]:
    """It closes over small values only: session state outlives the eviction of a workspace."""
    sample, parameters = visit.project.sample, visit.view.parameters
    if not sample:
        return dict
    recipe = Recipe.of(visit.run) if visit.run else visit.project.draft
    fixed = to_parameters(sample, recipe) if recipe else {"data": sample}
    return lambda: fixed | parameters
