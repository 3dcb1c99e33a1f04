"""All of the app's calls to what Streamlit does not make public. Check each when Streamlit is upgraded."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from streamlit import delta_generator, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from recsys_core.limits import MEGABYTE, app_limits
from recsys_core.server import QUEUE, Reservation

_SMALL_UPLOAD = 2 * MEGABYTE
_STREAMLIT_MEGABYTE = 2**20
_reservations: dict[int, Reservation] = {}  # by the id of an upload's bytes


def connection_probe() -> Callable[[], bool]:
    """Says, from any thread, whether this session's browser is still there."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server, session = runtime.get_instance(), context.session_id
    return lambda: bool(server.is_active_session(session))


def skip_the_check_for_a_console() -> None:
    """Before its first element, Streamlit looks up the file of every loaded module, only to word a warning."""
    delta_generator._use_warning_has_been_displayed = True


def close_lost_sessions(key: str, value: object) -> None:
    """Those with no browser whose state holds this value. Streamlit would keep them, and their files, for minutes."""
    if not runtime.exists():
        return
    server = runtime.get_instance()

    def close() -> None:
        for info in server._session_mgr.list_sessions():
            state = info.session.session_state
            if not server.is_active_session(info.session.id) and key in state and state[key] is value:
                server.close_session(info.session.id)

    server._get_async_objs().eventloop.call_soon_threadsafe(close)


def send_without_delay() -> None:
    """Streamlit leaves Nagle's rule on, under which the end of each page waits for the browser to confirm its start."""
    if not runtime.exists():
        return
    loop: Any = runtime.get_instance()._get_async_objs().eventloop

    def hasten() -> None:
        for transport in list(getattr(loop, "_transports", {}).values()):
            with suppress(OSError):  # closed meanwhile, or not TCP
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    loop.call_soon_threadsafe(hasten)


@cache
def admit_uploads_in_turn() -> None:
    """Streamlit buffers an upload on disk and then reads it into memory, however many are there already.

    With this, a large one stays on disk until the job queue has memory for it, and keeps that until `free_upload`.
    """
    plain_read = UploadFile.read

    async def read(upload: UploadFile, size: int = -1) -> bytes:
        if (upload.size or 0) <= _SMALL_UPLOAD:
            return await plain_read(upload, size)
        assert upload.size is not None
        if upload.size > app_limits().file_mb * _STREAMLIT_MEGABYTE:
            raise HTTPException(status_code=413, detail="File too large")
        identity = 0
        # The file, and at worst as much again while it is packed.
        reservation = Reservation(QUEUE, 2 * upload.size, lambda: _drop_unclaimed(identity))
        try:
            while not reservation.granted.is_set():
                await asyncio.sleep(0.05)
            content = await plain_read(upload, size)
        except BaseException:
            reservation.release()
            raise
        _reservations[identity := id(content)] = reservation
        return content

    UploadFile.read = read  # type: ignore[method-assign, assignment]


def free_upload(file_id: str) -> None:
    """Streamlit keeps an upload until its session ends."""
    if context := get_script_run_ctx():
        manager: Any = context.uploaded_file_mgr
        identities = [id(file.data) for file in manager.get_files(context.session_id, [file_id])]
        manager.remove_file(context.session_id, file_id)
        for identity in identities:
            if reservation := _reservations.pop(identity, None):
                reservation.release()


def _drop_unclaimed(identity: int) -> None:
    """Its tab closed or left the page before it could hand the file over."""
    _reservations.pop(identity, None)
    manager: Any = runtime.get_instance().uploaded_file_mgr
    for session, files in list(manager.file_storage.items()):
        for file in list(files.values()):
            if id(file.data) == identity:
                manager.remove_file(session, file.file_id)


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
