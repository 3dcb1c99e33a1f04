"""A download that is made when it is clicked, in its turn among the server's jobs."""

import threading
import time
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from recsys_core.errors import DataError
from recsys_core.limits import Cost
from recsys_core.server import STORE
from recsys_core.workspace import Project, Workspace, tasks

QUICK = Cost(1, 30e6)
_TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".html": "text/html",
    ".json": "application/json",
    ".py": "text/x-python",
}


def download_button(
    workspace: Workspace,
    project: Project,
    label: str,
    file_name: str,
    make: Callable[[Project], bytes],
    cost: Cost = QUICK,
    **more: Any,
) -> None:
    """Streamlit keeps `make` for as long as the tab is open, so it must not close over data or a model."""
    key = project.key
    # However fast a visitor clicks, they hold one place in the queue.
    turn = st.session_state.setdefault("download_turn", threading.Lock())

    def content() -> bytes:
        workspace.last_seen = time.monotonic()
        try:
            if (current := workspace.projects.get(key)) is None:
                raise DataError("The data for this download has left the server. Load it again.")
            with turn:
                return tasks.wait_for(lambda: make(current), cost)
        except Exception as error:
            workspace.report(error)
            raise
        finally:
            STORE.enforce_budgets(workspace)

    mime = _TYPES[PurePath(file_name).suffix]
    more = {"icon": ":material/download:"} | more
    st.download_button(label, content, file_name, mime, key=f"download_{file_name}", on_click="ignore", **more)
