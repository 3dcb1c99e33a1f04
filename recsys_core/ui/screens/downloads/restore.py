"""Bringing a run back from its settings file, whether that comes before its data or after."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from recsys_core.errors import DataError
from recsys_core.exports import SavedRun, read_settings
from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.widgets.text import problem
from recsys_core.ui.widgets.uploader import take_upload
from recsys_core.workspace import NAME_KEYWORDS, Intake, Outcome, Request, Topic, Workspace, tasks, without


@dataclass
class _Waiting:
    saved: SavedRun
    tried: str | None = None  # the data last switched to, or the digests of the files last read as the settings say


def show_settings_uploader(intake: Intake) -> None:
    def receive(_: str, content: bytes) -> None:
        receive_settings(intake.workspace, content)

    take_upload("Settings file", "settings", receive, max_upload_size=1, label_visibility="collapsed")


def receive_settings(workspace: Workspace, content: bytes) -> None:
    workspace.withdraw(Topic.REFUSED_FILE)
    try:
        st.session_state.restoring = _Waiting(read_settings(content))
    except DataError as error:
        workspace.tell("This settings file cannot be used", str(error), True, Topic.REFUSED_FILE)


def continue_restoring(intake: Intake, link_to_data: bool = False) -> None:
    """Trains the saved run as soon as its data is here, and until then says what is missing."""
    waiting, workspace = st.session_state.get("restoring"), intake.workspace
    if waiting is None:
        return
    if workspace.job:
        st.info("The saved run will be restored when this job ends.", icon=":material/schedule:")
        return
    origin = waiting.saved.origin
    key = origin.sample or origin.fingerprint
    if key in workspace.titles and key != waiting.tried:
        waiting.tried = key
        intake.put_aside()
        workspace.switch_to(key)
        st.rerun()
    if (shown := intake.shown) and _files(shown.request) != waiting.tried and key not in workspace.titles:
        file, names = shown.request.file, shown.request.names
        same_names = bool(names) == bool(origin.names_file)
        choices = origin.reading if same_names else without(origin.reading, *NAME_KEYWORDS)
        with st.spinner("Reading your file as the settings say…"):
            intake.read(
                Request(file, names, choices, shown.request.test if origin.test_file else None),
                partial(_gives, origin.fingerprint),
            )
        waiting.tried = _files(shown.request)
    if workspace.project.data.fingerprint == origin.fingerprint:
        if origin.names_file and workspace.project.data.items.names is None:
            message = f"To see them, add {origin.names_file} on the Data page."
            workspace.tell("The item names are missing", message, topic=Topic.ITEM_NAMES)
        _train(intake)
        st.rerun()
    _show_waiting(intake, waiting.saved, link_to_data)


def _files(request: Request) -> str:
    return request.file.digest + (request.test.digest if request.test else "")


def _gives(fingerprint: str, outcome: Outcome) -> bool:
    return outcome.reading.dataset is not None and outcome.reading.dataset.fingerprint == fingerprint


def _train(intake: Intake) -> None:
    if waiting := st.session_state.pop("restoring", None):
        tasks.train(intake.workspace, waiting.saved.recipe, waiting.saved.name)


def _show_waiting(intake: Intake, saved: SavedRun, link_to_data: bool) -> None:
    project, made_on = intake.workspace.project, f"“{saved.name}” was trained on {saved.origin.title}"
    made_on += f" with the test file {saved.origin.test_file}" if saved.origin.test_file else ""
    with st.container(border=True):
        if project.sample and not saved.origin.sample:
            problem("These settings are waiting for their data", f"{made_on}. Upload that file to restore it.", False)
        else:
            message = f"{made_on}, and {project.title} does not have the same rows, so the figures would differ."
            problem("The data differs from that of the settings file", message, False)
        with st.container(horizontal=True, vertical_alignment="center"):
            if link_to_data:
                link_to("data", "Upload the file")
            st.button("Train on the current data anyway", on_click=_train, args=(intake,))
            st.button("Forget these settings", on_click=lambda: st.session_state.pop("restoring", None))
