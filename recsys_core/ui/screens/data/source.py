"""Where the data comes from: an upload, an earlier upload or a sample."""

import streamlit as st

from recsys_core.data import SAMPLES
from recsys_core.limits import app_limits, is_local
from recsys_core.ui.widgets.uploader import take_upload
from recsys_core.workspace import File, Intake

_WHAT_FITS = (
    "A table that says who rated, bought or clicked what: one row for each rating or click, or a sheet of users by "
    "items. Exports work as they come. While a large file arrives, Streamlit buffers it in a temporary file."
)


def show_uploader(intake: Intake) -> None:
    limits = app_limits()
    take_upload(
        "Your file",
        "upload",
        lambda name, content: intake.open(File.of(name, content)),
        max_upload_size=limits.file_mb,
        help=_WHAT_FITS,
    )
    st.caption(
        f"CSV, Excel, Parquet, .gz or .zip, up to {limits.file_mb:,} MB unpacked and {limits.rows:,} rows. "
        + _whereabouts(limits.idle_seconds)
    )


def read_arrivals(intake: Intake) -> None:
    """The page starts again after a reading, since its head was drawn for the data before."""
    if intake.has_work:
        with st.spinner("Reading your file…"):
            intake.catch_up()
        st.rerun()


def _whereabouts(idle_seconds: int) -> str:
    if is_local():
        return "Your file stays on the computer that runs Tastemap, and is not saved."
    return (
        "Your file goes to this server's memory (on Streamlit Community Cloud, in the US). Tastemap never writes it "
        f"to disk, and frees it when you leave or after {max(1, round(idle_seconds / 60)):,} idle minutes."
    )


def show_chooser(intake: Intake) -> None:
    workspace, state = intake.workspace, st.session_state
    own = {key: title for key, title in workspace.titles.items() if key not in SAMPLES}

    def switch(widget: str) -> None:
        if state[widget]:
            intake.put_aside()
            workspace.switch_to(state[widget])

    current = None if intake.unsettled else workspace.project.key
    state.chosen_sample, state.chosen_upload = (current if current in keys else None for keys in (SAMPLES, own))
    st.pills(
        "Or try a sample",
        list(SAMPLES),
        format_func=lambda key: SAMPLES[key].title,
        key="chosen_sample",
        on_change=switch,
        args=("chosen_sample",),
        wrap=True,
    )
    if own.keys() - {current}:
        st.selectbox(
            "Your uploads",
            list(own),
            format_func=own.__getitem__,
            key="chosen_upload",
            on_change=switch,
            args=("chosen_upload",),
            placeholder="Go back to one of your uploads",
            label_visibility="collapsed",
        )
