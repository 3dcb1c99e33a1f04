"""All of the app's calls to what Streamlit does not make public. Check each when Streamlit is upgraded."""

from collections.abc import Callable
from typing import Any

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def connection_probe() -> Callable[[], bool]:
    """Says, from any thread, whether this session's browser is still there."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server, session = runtime.get_instance(), context.session_id
    return lambda: bool(server.is_active_session(session))


def free_upload(file_id: str) -> None:
    """Streamlit keeps an upload until its session ends."""
    if context := get_script_run_ctx():
        manager: Any = context.uploaded_file_mgr
        manager.remove_file(context.session_id, file_id)


def lasting_state() -> dict[str, object]:
    """The session's entries, without those of widgets that forget theirs on a change of page.

    Unlike `st.session_state`, it can be read after `st.stop`.
    """
    context = get_script_run_ctx()
    assert context is not None
    with context.session_state._lock:
        state = context.session_state._state
        return {
            key: value
            for key, value in state.filtered_state.items()
            if (widget := state.get_widget_id_from_key(key)) is None
            or state._persist_tracker.should_preserve(widget, "")
        }
