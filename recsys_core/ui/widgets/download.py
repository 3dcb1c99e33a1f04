"""A button for a file that is made when it is clicked. The frame's tray hands the file to the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from recsys_core.limits import Cost
from recsys_core.workspace import Project, Workspace

QUICK = Cost(0.2, 30e6)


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
    more = {"icon": ":material/download:", "key": f"download_{file_name}"} | more
    st.button(label, on_click=workspace.start_download, args=(project.key, file_name, make, cost), **more)
