"""A file uploader that hands its file over once, and keeps no copy."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from recsys_core.limits import app_limits
from recsys_core.ui.frame.internals import admit_uploads_in_turn, free_upload


def take_upload(label: str, name: str, on_file: Callable[[str, bytes], None], **more: Any) -> None:
    """`on_file` gets the file's name and content before the page is drawn again."""
    state, counter = st.session_state, f"files taken by {name}"
    key = f"{name}_{state.get(counter, 0)}"

    def take() -> None:
        # A message that crosses the answer to an earlier one names a file that has been taken already.
        if key != f"{name}_{state.get(counter, 0)}" or (file := state.get(key)) is None:
            return
        # A widget with a new key starts empty, and Streamlit forgets the old one's value.
        state[counter] = state.get(counter, 0) + 1
        if not isinstance(file, UploadedFile):
            st.toast("The file did not arrive. Please upload it again.", icon=":material/error:", duration="long")
            return
        try:
            with file:  # closing it frees its bytes before the reading needs the memory
                on_file(file.name, file.getvalue())
        finally:
            free_upload(file.file_id)

    admit_uploads_in_turn()
    more.setdefault("max_upload_size", app_limits().file_mb)
    st.file_uploader(label, key=key, on_change=take, **more)
