"""Everything that one visitor has."""

from __future__ import annotations

import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from recsys_core.data import SAMPLES, Dataset, first_sample
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import Recipe, Run
from recsys_core.limits import MEGABYTE, Cost
from recsys_core.server import QUEUE, STORE, Cause, Job, Loss, Stopped, footprint
from recsys_core.workspace.arrivals import Arrivals
from recsys_core.workspace.download import Download
from recsys_core.workspace.project import Project, bytes_needed, free_name

_FETCH_SECONDS = 10  # by then a browser has asked for a file, and a transfer that has begun goes on
_BUNDLED_SAMPLE = "films"
_REDO = "The settings of your runs are kept: redo them from the Train page."
_UPLOAD_AGAIN = (
    "What you see below is a sample. Drop your project file on the Data page, or your own file: it is read as "
    "before, and the Train page can redo your runs."
)


class Topic(Enum):
    """Of notices that are withdrawn when they are no longer true."""

    ITEM_NAMES = auto()
    EARLIER_RUNS = auto()
    LOST_WORK = auto()
    REFUSED_FILE = auto()


class Notice(NamedTuple):
    title: str  # our own words
    message: str  # plain text that may quote the visitor's
    is_error: bool = False
    topic: Topic | None = None


@dataclass(eq=False)
class Workspace:
    connections: list[Callable[[], bool]] = field(default_factory=list)  # each says whether its tab is still there
    projects: dict[str, Project] = field(default_factory=dict)
    current: str = ""  # the key of the data on screen
    key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    arrivals: Arrivals = field(default_factory=Arrivals)
    # The keywords of `read`, by the digests of a file and of its names.
    reading_choices: dict[tuple[str, str | None], dict[str, Any]] = field(default_factory=dict)
    released: dict[str, dict[str, Recipe]] = field(default_factory=dict)  # by project and run name
    downloads: list[Download] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)  # shown until dismissed
    # Where the tab was, for a reload: its address's parameters, and small values that only pages can read.
    address: dict[str, str] = field(default_factory=dict)
    controls: dict[str, object] = field(default_factory=dict)
    last_seen: float = field(default_factory=time.monotonic)
    lock: threading.RLock = field(default_factory=threading.RLock)
    # A click starts a second run of the page while the first still waits for its reading.
    reading_turn: threading.RLock = field(default_factory=threading.RLock)
    _job: Job | None = None

    @property
    def project(self) -> Project:
        with self.lock:
            if self.current not in self.projects:
                self._open_sample(self.current if self.current in SAMPLES else first_sample())
            return self.projects[self.current]

    def _open_sample(self, key: str) -> None:
        try:
            project = Project.of_sample(key)
        except DataError as error:  # a course's file
            message = f"What you see below is a sample. For whoever runs this app: {error}"
            self.tell("The course's data cannot be read", message, True)
            project = Project.of_sample(_BUNDLED_SAMPLE)
        self.current = project.key
        self.projects.setdefault(project.key, project)

    @property
    def titles(self) -> dict[str, str]:
        """Of all the data that the visitor can switch to, their own first."""
        own = {key: project.title for key, project in list(self.projects.items()) if not project.sample}
        return own | {key: sample.title for key, sample in SAMPLES.items()}

    def switch_to(self, key: str) -> Project:
        self.current = key
        return self.project

    def add_upload(self, title: str, data: Dataset) -> Project:
        """Earlier data and its runs stay. The same rows read again keep their runs and take the new names."""
        with self.lock:
            key = data.fingerprint
            earlier = self.projects.get(key)
            taken = {other for other_key, other in self.titles.items() if other_key != key}
            title = free_name(title, taken, "{} ({})")
            if earlier and not _described_alike(earlier.data, data):
                self.release_runs(earlier, list(earlier.runs))
                earlier = None
            if earlier:
                earlier.title = title
            else:
                self.projects[key] = Project(key, title, data)
            return self.switch_to(key)

    def tell(self, title: str, message: str, is_error: bool = False, topic: Topic | None = None) -> None:
        notice = Notice(title, message, is_error, topic)
        self.notices = [*(one for one in self.notices[-2:] if one.title != title), notice]

    def withdraw(self, *topics: Topic) -> None:
        self.notices = [one for one in self.notices if one.topic not in topics]

    @property
    def job(self) -> Job | None:
        """The one that is waiting or running."""
        if (job := self._job) and job.done.is_set():
            self._job = None
        return self._job

    def start(
        self, title: str, cost: Cost, work: Callable[[Job], None], on_failure: Callable[[Exception], None] | None = None
    ) -> Job | None:
        """A visitor has one job at a time: while it lasts, this starts nothing."""
        with self.lock:
            if self.job:
                return None
            self._job = job = Job(title, cost, work, on_failure or self.report, subject=self.project.key)
            QUEUE.submit(job)
            return job

    def start_download(self, key: str, file_name: str, make: Callable[[Project], bytes], cost: Cost) -> None:
        """It takes its turn beside the visitor's own job. However fast they click, a file is made once at a time."""

        def work(_: Job) -> None:
            if (project := self.projects.get(key)) is None:
                raise DataError("The data for this download has left the server. Load it again.")
            download.content = make(project)
            STORE.enforce_budgets(self)

        def fail(error: Exception) -> None:
            download.failure = _explained(error)

        with self.lock:
            if not any(one.file_name == file_name and one.is_being_made for one in self.downloads):
                download = Download(file_name, Job("Download", cost, work, fail))
                self.downloads = [*self.downloads, download]
                QUEUE.submit(download.job)

    def drop_download(self, download: Download) -> None:
        with self.lock:
            self.downloads = [one for one in self.downloads if one is not download]
        QUEUE.stop(download.job)
        download.content = None

    def report(self, error: Exception) -> None:
        if message := _explained(error):
            self.tell("That did not work", message, True)

    def release_runs(self, project: Project, names: list[str]) -> None:
        """Frees the models and keeps their settings."""
        with self.lock:
            self.keep_for_redo(project, {name: project.drop(name) for name in names if name in project.runs})

    def keep_for_redo(self, project: Project, recipes: Mapping[str, Recipe]) -> None:
        with self.lock:
            for name, recipe in recipes.items():
                # A freed name is given to a later run, which may be freed in its turn.
                if recipe not in (released := self.released.setdefault(project.key, {})).values():
                    released[free_name(name, released)] = recipe

    def release_project(self, project: Project) -> None:
        with self.lock:
            self.release_runs(project, list(project.runs))
            self.projects.pop(project.key, None)

    def is_connected(self) -> bool:
        return any(probe() for probe in self.connections)

    @property
    def has_uploads(self) -> bool:
        return bool(self.arrivals) or any(not one.sample for one in list(self.projects.values()))

    @property
    def has_more_than_a_link(self) -> bool:
        """Work that the address cannot bring back."""
        return self.has_uploads or any(len(one.runs) > 1 for one in list(self.projects.values()))

    def belongings(self) -> object:
        return list(self.projects.values()), self.arrivals, [one.content for one in self.downloads]

    def bytes_on_screen(self) -> int:
        project, arrivals = self.projects.get(self.current), self.arrivals
        waiting = footprint([arrivals.wanted, arrivals.unsettled, arrivals.project_file])
        if project is None or project.sample:
            return waiting
        return waiting + bytes_needed(project.data, project.outcome, project.run)

    def forget_caches(self) -> None:
        self.arrivals.parsed = None
        for download in self.downloads:
            if download.offered and time.monotonic() - download.offered > _FETCH_SECONDS:
                self.drop_download(download)
        for project in list(self.projects.values()):
            for run in list(project.runs.values()):
                run.forget_what_can_be_remade(partial(_is_heavy, run))

    def give_up(self, loss: Loss, cause: Cause) -> bool:
        for project in list(self.projects.values()):
            on_screen = project.key == self.current
            earlier = [name for name in project.runs if not (on_screen and name == project.selected)]
            if loss is Loss.EARLIER_RUNS and earlier:
                self.release_runs(project, earlier[:1])
                self.tell("Some of your work was freed", f"{cause.value} It freed earlier runs. {_REDO}")
                return True
            if loss is Loss.DATA_PUT_ASIDE and not on_screen and not project.sample:
                self.release_project(project)
                freed = f"{project.title}, to be uploaded again"
                self.tell("Some of your work was freed", f"{cause.value} It freed {freed}. {_REDO}")
                return True
        if loss is Loss.EVERYTHING and (self.has_uploads or any(map(_is_worked_on, list(self.projects.values())))):
            way_back = _UPLOAD_AGAIN if self.has_uploads else _REDO
            self._empty()
            message = f"{cause.value} Your uploads and runs left the server. {way_back}"
            self.tell("Your work was freed", message, topic=Topic.LOST_WORK)
            return True
        return False

    def forget_everything(self) -> None:
        with self.lock:
            self._empty()
            self.released, self.reading_choices, self.controls, self.notices = {}, {}, {}, []

    def _empty(self) -> None:
        if job := self.job:
            job.abandoned = True
            QUEUE.stop(job)
        for download in self.downloads:
            self.drop_download(download)
        self.arrivals = Arrivals()
        for project in list(self.projects.values()):
            self.release_project(project)


def _explained(error: Exception) -> str | None:
    if isinstance(error, (DataError, TrainingError)):
        return str(error)
    if isinstance(error, MemoryError):
        return "The server ran out of memory. Use smaller settings or less data."
    if isinstance(error, Stopped):
        return None
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return "Something went wrong inside Tastemap. Your earlier work is safe."


def _is_heavy(run: Run, derived: object) -> bool:
    data = run.trial.split.data
    return footprint(derived, (run, run.model, run.trial, run.trial.train, data, data.users, data.items)) > MEGABYTE


def _is_worked_on(project: Project) -> bool:
    return bool(project.draft) or len(project.runs) > 1


def _described_alike(one: Dataset, other: Dataset) -> bool:
    def description(data: Dataset) -> tuple[Any, ...]:
        texts = (data.users.names, data.items.names, data.items.categories)
        return data.scale, *(None if text is None else text.tolist() for text in texts)

    return description(one) == description(other)
