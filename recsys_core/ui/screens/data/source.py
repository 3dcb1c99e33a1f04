"""Where the data comes from: an upload, an earlier upload or a sample."""

from functools import partial

import streamlit as st

from recsys_core.data import SAMPLES
from recsys_core.exports import is_project, is_settings
from recsys_core.limits import app_limits, is_local
from recsys_core.ui.frame.session import remove_my_data
from recsys_core.ui.screens.downloads.restore import receive_settings
from recsys_core.ui.widgets.mirror import mirror
from recsys_core.ui.widgets.save_project import save_project_button
from recsys_core.ui.widgets.uploader import take_upload
from recsys_core.workspace import File, Intake, open_project

_WHAT_FITS = (
    "A table that says who rated, bought or clicked what: one row for each rating or click, or a sheet of users by "
    "items. Exports work as they come. While a large file arrives, Streamlit buffers it in a temporary file."
)


def show_uploader(intake: Intake) -> None:
    limits = app_limits()
    take_upload(
        "Your file",
        "upload",
        partial(_receive, intake),
        help=_WHAT_FITS,
    )
    st.caption(
        f"CSV, Excel, .ods, JSON, Parquet, .gz or .zip, up to {limits.file_mb:,} MB unpacked and {limits.rows:,} rows; "
        "or a saved project. " + _whereabouts(limits.idle_seconds)
    )


def _receive(intake: Intake, name: str, content: bytes) -> None:
    if is_settings(content):
        receive_settings(intake.workspace, content)
    elif intake.has_room_for(file := File.of(name, content)):
        if is_project(content):
            intake.workspace.arrivals.project_file = file
        else:
            intake.open(file)


def read_arrivals(intake: Intake) -> None:
    """The page starts again after a reading, since its head was drawn for the data before."""
    if intake.has_work:
        with st.spinner("Reading your file…"):
            open_project(intake)
            intake.catch_up()
        st.rerun()


def _whereabouts(idle_seconds: int) -> str:
    if is_local():
        return "Your file stays on the computer that runs Tastemap, and is not saved. A reload keeps your work."
    return (
        "Your file goes to this server's memory (on Streamlit Community Cloud, in the US). Tastemap never writes it "
        f"to disk. It stays there, through a reload or a closed tab, until {max(1, round(idle_seconds / 60)):,} "
        "minutes after your last click or until you remove it."
    )


def show_chooser(intake: Intake) -> None:
    workspace = intake.workspace
    own = {key: title for key, title in workspace.titles.items() if key not in SAMPLES}

    def switch(key: str | None) -> None:
        if key:
            intake.put_aside()
            workspace.switch_to(key)

    current = None if intake.unsettled else workspace.project.key
    st.pills(
        "Or try a sample",
        list(SAMPLES),
        format_func=lambda key: SAMPLES[key].title,
        wrap=True,
        **mirror("chosen_sample", current if current in SAMPLES else None, switch),
    )
    if own.keys() - {current}:
        st.selectbox(
            "Your uploads",
            list(own),
            format_func=own.__getitem__,
            placeholder="Go back to one of your uploads",
            label_visibility="collapsed",
            **mirror("chosen_upload", current if current in own else None, switch),
        )
    if workspace.has_uploads:
        row = st.container(horizontal=True)
        if current in own:
            with row:
                save_project_button(workspace, workspace.project)
        with row.popover("Remove my data now", icon=":material/delete:"):
            st.markdown("Your uploads, runs and lesson edits leave the server. This cannot be undone.")
            st.button("Remove everything", type="primary", on_click=remove_my_data)
