"""What a browser tab remembers for us: the key to its workspace, which never enters the address."""

import secrets
from typing import Any, NamedTuple

import streamlit as st

from recsys_core.ui.widgets.sources import source
from recsys_core.ui.widgets.unseen import unseen

_COMPONENT = "tab"


class Ticket(NamedTuple):
    key: str = ""
    had_work: bool = False  # so that a server which has never heard of the key knows that something is gone


def ask_for_ticket() -> Ticket | None:
    """None until the browser has answered, which runs the page again."""
    if st.context.timezone_offset is None:  # a client that runs no scripts
        return Ticket()
    # After a reconnection the browser repeats its answer to an earlier session.
    question = st.session_state.setdefault("tab_question", secrets.token_hex(8))
    answer = (st.session_state.get(_COMPONENT) or {}).get("answer")
    if isinstance(answer, dict) and answer.get("question") == question:
        return Ticket(str(answer.get("key")), bool(answer.get("had_work")))
    _mount({"question": question}, key=_COMPONENT, on_answer_change=lambda: None)
    return None


def hand_over(ticket: Ticket) -> None:
    _mount(ticket._asdict())  # with a key, its state would be built again for each control on the page


def _mount(data: dict[str, object], **listening: Any) -> None:
    with unseen(_COMPONENT):
        component = st.components.v2.component(_COMPONENT, js=source(__file__, "tab.js"))
        component(data=data, **listening)
