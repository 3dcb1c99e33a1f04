"""The corner where downloads wait and arrive, on whichever page the visitor is by then.

Streamlit serves a file only while a button on the page holds it, so each keeps its button for a while.
"""

import time
from functools import partial
from pathlib import PurePath

import streamlit as st

from recsys_core.server import QUEUE, Job
from recsys_core.ui.widgets.sources import source
from recsys_core.ui.widgets.text import aside, problem
from recsys_core.ui.widgets.watching import watch
from recsys_core.workspace import Download, Workspace

_PATIENCE_SECONDS = 0.1  # a file that is ready by then needs no progress display
_KEPT_SECONDS = 60
_MOST_KEPT = 3
_TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".html": "text/html",
    ".json": "application/json",
    ".py": "text/x-python",
}
_STYLE = """<style>
[data-testid=stLayoutWrapper]:has(> .st-key-tray) {
  position: fixed; right: 1rem; bottom: 3.5rem; width: min(23rem, 100vw - 2rem); z-index: 999995;
}
[class*="st-key-tray-"] { background: Canvas; border-color: #2F86D0; padding: 0.5rem 0.75rem; }
[class*="st-key-press-"] { display: none; }
</style>"""


def show_tray(workspace: Workspace) -> None:
    st.html(_STYLE)
    with st.container(key="tray", gap="xxsmall"):
        _drop_old(workspace)
        if not workspace.downloads:
            return
        newest = workspace.downloads[-1].job
        newest.done.wait(max(0, newest.made + _PATIENCE_SECONDS - time.monotonic()))
        drawn = _stages(workspace)
        if any(drawn.values()):
            watch(partial(_draw, workspace, drawn))
        else:
            st.fragment(_draw, run_every=_KEPT_SECONDS + 1)(workspace, drawn)


def _stages(workspace: Workspace) -> dict[str, bool]:
    return {download.token: download.is_being_made for download in workspace.downloads}


def _draw(workspace: Workspace, drawn: dict[str, bool]) -> Job | None:
    """Returns the first job that is still to end."""
    _drop_old(workspace)
    if _stages(workspace) != drawn:
        st.rerun()  # only a run of the whole page sets a new pace, or lets Streamlit free a file
    for download in workspace.downloads:
        with st.container(border=True, key=f"tray-{download.token}", gap="xsmall"):
            _show(workspace, download)
    return next((one.job for one in workspace.downloads if drawn.get(one.token)), None)


def _drop_old(workspace: Workspace) -> None:
    offered = {one: one.offered for one in workspace.downloads if one.offered}
    for place, (download, when) in enumerate(reversed(offered.items())):
        if place >= _MOST_KEPT or time.monotonic() - when > _KEPT_SECONDS:
            workspace.drop_download(download)


def _show(workspace: Workspace, download: Download) -> None:
    token, is_being_made = download.token, download.is_being_made
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        aside(download.file_name)
        if not is_being_made and download.content is not None:
            mime = _TYPES.get(PurePath(download.file_name).suffix, "application/octet-stream")
            st.download_button(
                "Save again", download.content, download.file_name, mime, key=f"save-{token}", on_click="ignore"
            )
            st.components.v2.component("press", js=source(__file__, "tray.js"))(key=f"press-{token}", data=token)
        close = "Cancel" if is_being_made else "Close"
        st.button(close, key=f"close-{token}", type="tertiary", on_click=workspace.drop_download, args=(download,))
    if is_being_made:
        place = QUEUE.position(download.job)
        st.progress(download.job.fraction, f"Waiting, number {place} in the queue" if place else "Making the file")
    else:
        download.offered = download.offered or time.monotonic()
        if download.failure:
            problem("This file could not be made", download.failure)
