"""A file uploader that hands its file over once, and keeps no copy."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def take_upload(label: str, name: str, on_file: Callable[[str, bytes], None], **more: Any) -> None:
    """`on_file` gets the file's name and content before the page is drawn again."""
    state, counter = st.session_state, f"files taken by {name}"
    key = f"{name}_{state.get(counter, 0)}"

    def take() -> None:
        if (file := state.get(key)) is not None:
            # A widget with a new key starts empty, and Streamlit forgets the old one's value.
            state[counter] = state.get(counter, 0) + 1
            _free(file.file_id)
            with file:  # closing it frees its bytes before the reading needs the memory
                on_file(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=take, **more)


def _free(file_id: str) -> None:
    """Streamlit keeps an upload until its session ends, and has no public call to let one go."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]
