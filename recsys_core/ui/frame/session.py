"""Ties a browser tab to its workspace, through reloads too, and opens the link that it came by."""

import time

import streamlit as st

from recsys_core.errors import DataError, TrainingError
from recsys_core.server import STORE
from recsys_core.ui.frame.internals import close_lost_sessions, connection_probe, lasting_state, send_without_delay
from recsys_core.ui.frame.tab import Ticket, ask_for_ticket, hand_over
from recsys_core.workspace import Topic, Workspace, from_parameters, tasks

# These entries of the session state belong to one connection, and are not brought back after a reload.
_OF_THE_CONNECTION = {"workspace", "linked_view", "address", "served", "tab_question", "drawn_page"}


def attach_tab() -> bool:
    """False while the tab has yet to say whether it has been here before."""
    if "workspace" not in st.session_state:
        send_without_delay()
        if (ticket := ask_for_ticket()) is None:
            return False
        _begin(ticket)
    workspace = current_workspace()
    if STORE.find(workspace.key) is None:
        STORE.add(workspace)
    hand_over(Ticket(workspace.key, workspace.has_more_than_a_link))
    note_address()
    return True


def current_workspace() -> Workspace:
    st.session_state.workspace.last_seen = time.monotonic()
    return st.session_state.workspace


def note_address() -> None:
    current_workspace().address = st.query_params.to_dict()


def note_controls(workspace: Workspace) -> None:
    workspace.controls = {key: value for key, value in lasting_state().items() if key not in _OF_THE_CONNECTION}


def carry_controls_to(page: str) -> None:
    """A key that the previous page drew too names a new widget here, which starts empty unless its value is set."""
    if st.session_state.setdefault("drawn_page", page) != page:
        st.session_state.update(lasting_state(), drawn_page=page)


def remove_my_data() -> None:
    """For a button's callback."""
    workspace = current_workspace()
    workspace.forget_everything()
    for key in set(st.session_state) - _OF_THE_CONNECTION:
        del st.session_state[key]
    message = "Your uploads, runs and edits have left the server. What you see below is a sample."
    workspace.tell("Your data was removed", message, topic=Topic.LOST_WORK)


def _begin(ticket: Ticket) -> None:
    found = STORE.find(ticket.key)
    workspace = found if isinstance(found, Workspace) else Workspace()
    workspace.connections = [*(probe for probe in workspace.connections if probe()), connection_probe()]
    if found:
        close_lost_sessions("workspace", workspace)
    if ticket.had_work and not found:
        workspace.tell(
            "Your earlier work is gone",
            "The server was restarted, or you were away for longer than it keeps work. What you see below is a "
            "sample. To get your work back, drop your project file or your own file on the Data page.",
            topic=Topic.LOST_WORK,
        )
    address = st.query_params.to_dict()
    is_reload = address == workspace.address and workspace.current in workspace.projects
    view = {} if is_reload else _open_link(workspace, address)
    st.session_state.update(workspace.controls)
    st.session_state.linked_view, st.session_state.workspace = view, workspace


def _open_link(workspace: Workspace, address: dict[str, str]) -> dict[str, str]:
    """Returns the link's values for the page's controls."""
    try:
        link = from_parameters(address)
        if link.sample:
            workspace.switch_to(link.sample)
    except (DataError, TrainingError) as error:
        workspace.tell("This link cannot be opened", f"{error} You are seeing the usual start instead.", True)
        return {}
    if link.recipe:
        # What the link leaves out is at its default, whatever this tab had chosen for that data.
        scope = f"{workspace.current}/"
        workspace.controls = {key: value for key, value in workspace.controls.items() if not key.startswith(scope)}
        if workspace.job:
            workspace.tell("This link's run was not trained", "Another job is under way. Open the link when it ends.")
        tasks.train(workspace, link.recipe)
    return link.view
