"""Ties a browser tab to its workspace, and opens the link that it came by."""

import time
from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from recsys_core.errors import DataError, TrainingError
from recsys_core.server import STORE
from recsys_core.workspace import Workspace, from_parameters, tasks


def current_workspace() -> Workspace:
    if "workspace" not in st.session_state:
        workspace, context = Workspace(), get_script_run_ctx()
        if context and runtime.exists():
            workspace.is_connected = partial(runtime.get_instance().is_active_session, context.session_id)
        STORE.add(workspace)
        st.session_state.workspace, st.session_state.linked_view = workspace, _open_link(workspace)
    st.session_state.workspace.last_seen = time.monotonic()
    return st.session_state.workspace


def _open_link(workspace: Workspace) -> dict[str, str]:
    """Returns the link's values for the page's controls."""
    try:
        link = from_parameters(st.query_params.to_dict())
    except (DataError, TrainingError) as error:
        workspace.tell("This link cannot be opened", f"{error} You are seeing the usual start instead.", True)
        return {}
    if link.sample:
        workspace.switch_to(link.sample)
    if link.recipe:
        tasks.train(workspace, link.recipe)
    return link.view
