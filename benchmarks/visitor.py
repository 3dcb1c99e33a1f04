"""A visitor without a browser: it speaks Streamlit's protocol to a real server and times each answer."""

import json
import time
from contextlib import ExitStack
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

_PATIENCE = 150
_SLOWEST_POLL = 5  # a slower one only tidies up


class Visitor:
    def __init__(self, address: str) -> None:
        self._address, self._page, self._query = address, "", ""
        self._ticket: dict[str, Any] = {}  # what a browser keeps in the tab's sessionStorage
        self.answers: list[float] = []
        self.errors: list[str] = []
        self._connect()

    def _connect(self) -> None:
        self._page_hash, self._session = "", ""
        self._open = ExitStack()
        stream = self._address.replace("http", "ws") + "/_stcore/stream"
        self._socket = self._open.enter_context(connect(stream, max_size=None, compression=None, proxy=None))
        self._poll: Any = None
        self._cached: dict[str, Any] = {}  # as a browser does, so that the server need not send them again
        self.elements: list[tuple[str, Any]] = []

    def close(self) -> None:
        self._open.close()

    def open(self, page: str, query: str = "") -> float:
        self._page, self._page_hash = "" if page == "start" else page, ""
        self._query = query
        seconds = self._rerun(query=query)
        if "question" in (asking := self._told_to_tab()):
            answer = json.dumps({"answer": self._ticket | asking})
            seconds += self._rerun(WidgetState(id=self._tab().id, json_value=answer), query=query)
            self.answers[-2:] = [seconds]
        return seconds

    def reload(self) -> float:
        self._ticket = self._told_to_tab()
        self.close()
        self._connect()
        return self.open(self._page, self._query)

    def _tab(self) -> Any:
        return next(one for kind, one in self.elements if kind == "bidi_component" and one.component_name == "tab")

    def _told_to_tab(self) -> dict[str, Any]:
        return json.loads(self._tab().json)

    def download(self, label: str, delay: float = 0.0) -> bytes:
        """`delay` is the time that a slow connection takes to ask for the finished file."""
        before = {one.id for kind, one in self.elements if kind == "download_button"}
        self.click(label)
        started = time.perf_counter()
        while not (new := [one for kind, one in self.elements if kind == "download_button" and one.id not in before]):
            if time.perf_counter() - started > _PATIENCE or self.shows("could not be made"):
                self.errors.append(f"{label} was not made")
                return b""
            time.sleep(self._poll.interval)
            self._rerun(fragment=self._poll.fragment_id)
        time.sleep(delay)
        with requests.Session() as http:
            http.trust_env = False
            fetched = http.get(self._address + new[0].url)
        if not fetched.ok:
            self.errors.append(f"{label} did not arrive: {fetched.status_code}")
        return fetched.content

    def widget(self, label: str) -> Any:
        for _, element in self.elements:
            if getattr(element, "label", None) == label and hasattr(element, "id"):
                return element
        raise LookupError(f"No {label} among {[kind for kind, _ in self.elements]}; errors: {self.errors}")

    def click(self, label: str) -> float:
        return self._rerun(WidgetState(id=self.widget(label).id, trigger_value=True))

    def type_number(self, label: str, number: float) -> float:
        return self._rerun(WidgetState(id=self.widget(label).id, double_value=number))

    def choose(self, label: str, index: int) -> float:
        """In a selectbox or a row of buttons."""
        widget = self.widget(label)
        if isinstance(option := widget.options[index], str):
            return self._rerun(WidgetState(id=widget.id, string_value=option))
        return self._rerun(WidgetState(id=widget.id, string_array_value={"data": [option.content]}))

    def give_feedback(self, index: int, answer: int) -> float:
        widget = [one for kind, one in self.elements if kind == "feedback"][index]
        return self._rerun(WidgetState(id=widget.id, string_value=str(answer)))

    def upload(self, name: str, content: bytes) -> float:
        asking = {"request_id": name, "file_names": [name], "session_id": self._session}
        self._socket.send(BackMsg(file_urls_request=asking).SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self._address}/_stcore/health").cookies["_streamlit_xsrf"]
            sent = http.put(
                self._address + urls.upload_url, files={"file": (name, content)}, headers={"X-Xsrftoken": token}
            )
            sent.raise_for_status()
        files = {
            "uploaded_file_info": [{"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}]
        }
        return self._rerun(WidgetState(id=self.widget("Your file").id, file_uploader_state_value=files))

    def wait_for_job(self) -> float:
        """Poll as often as the page asks to, until it stops asking."""
        started = time.perf_counter()
        while self._poll and time.perf_counter() - started < _PATIENCE:
            time.sleep(self._poll.interval)
            self._rerun(fragment=self._poll.fragment_id)
        if self._poll:
            self.errors.append("A job did not end")
        return time.perf_counter() - started

    def shows(self, words: str) -> bool:
        return any(words in getattr(one, "body", "") + getattr(one, "title", "") for _, one in self.elements)

    def _receive(self) -> Any:
        message = ForwardMsg.FromString(self._socket.recv(_PATIENCE))
        if message.ref_hash:
            return self._cached[message.ref_hash]
        if message.metadata.cacheable:
            self._cached[message.hash] = message
        return message

    def _rerun(self, *changed: WidgetState, query: str = "", fragment: str = "") -> float:
        state = {"page_name": self._page, "query_string": query, "widget_states": {"widgets": changed}}
        state |= {"fragment_id": fragment, "is_auto_rerun": bool(fragment), "cached_message_hashes": list(self._cached)}
        state |= {"page_script_hash": self._page_hash, "context_info": {"timezone_offset": 0}}
        started = time.perf_counter()
        self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            message = self._receive()
            kind = message.WhichOneof("type")
            if kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
            if kind == "new_session" and not message.metadata.run.fragment_ids:
                self._session = message.new_session.initialize.session_id or self._session
                self.elements, self._poll = [], None
            elif kind == "navigation":
                self._page_hash = message.navigation.page_script_hash
            elif kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif kind == "auto_rerun" and message.auto_rerun.interval <= _SLOWEST_POLL:
                self._poll = message.auto_rerun
            elif kind == "delta" and (name := message.delta.new_element.WhichOneof("type")):
                element = getattr(message.delta.new_element, name)
                self.elements.append((name, element))
                if name == "exception" or (name == "alert" and element.format == element.ERROR):
                    self.errors.append(f"{self._page}: {getattr(element, 'message', '') or element.body}")
        seconds = time.perf_counter() - started
        if not fragment:  # polls are left out: they are quick and many, and would flatter the figures
            self.answers.append(seconds)
        return seconds
