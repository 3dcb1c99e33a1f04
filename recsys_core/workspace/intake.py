"""Takes a visitor's requests, and makes each that reads cleanly their current data.

A file is kept with the project that came of it, or in `Workspace.arrivals` until one does, so it counts against the
memory budgets and goes when they do. The choices made about it outlast an eviction.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from recsys_core.data import Dataset
from recsys_core.evaluation import Recipe
from recsys_core.limits import MEGABYTE, app_limits
from recsys_core.server import STORE, sample_runs
from recsys_core.workspace import tasks
from recsys_core.workspace.arrivals import Arrivals, Outcome, lightened, read_request, request_cost
from recsys_core.workspace.project import Project, bytes_needed
from recsys_core.workspace.request import NAME_KEYWORDS, File, Request
from recsys_core.workspace.workspace import Topic, Workspace

_TRIFLING_BYTES = MEGABYTE
_SERVER_FULL = (
    "Other visitors are using the memory that it needs. Try again in a few minutes, use a part of the file, or run "
    "Tastemap on your own computer."
)


class Intake:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @property
    def unsettled(self) -> Outcome | None:
        return self.workspace.arrivals.unsettled

    @property
    def shown(self) -> Outcome | None:
        return self.unsettled or self.workspace.project.outcome

    @property
    def has_work(self) -> bool:
        return bool(self.workspace.arrivals.wanted or self.workspace.arrivals.project_file)

    def open(self, file: File) -> None:
        """A file that has been here before is read as it was then."""
        for outcome in [project.outcome for project in reversed(list(self.workspace.projects.values()))]:
            if outcome and outcome.request.file.digest == file.digest:
                return self._want(replace(outcome.request, file=file))
        self._want(Request(file, None, self.workspace.reading_choices.get((file.digest, None), {})))
        if names := self.workspace.arrivals.names:
            self.name_items(names)

    def choose(self, changes: Mapping[str, Any]) -> None:
        if request := self._latest():
            self._want(request.choosing(changes))

    def name_items(self, names: File | None) -> None:
        if request := self._latest():
            request = request.with_names(names)
            earlier = self.workspace.reading_choices.get((request.file.digest, names.digest), {}) if names else {}
            about_names = {keyword: earlier[keyword] for keyword in NAME_KEYWORDS if keyword in earlier}
            self._want(replace(request, choices=request.choices | about_names))

    def test_on(self, test: File | None) -> None:
        if request := self._latest():
            self._want(replace(request, test=test))

    def start_over(self) -> None:
        if request := self._latest():
            self._want(replace(request, choices={}))

    def put_aside(self) -> None:
        self.workspace.arrivals = Arrivals()

    def _latest(self) -> Request | None:
        return self.workspace.arrivals.wanted or (shown.request if (shown := self.shown) else None)

    def _want(self, request: Request) -> None:
        self.workspace.arrivals.wanted = request

    def catch_up(self) -> None:
        """Reads what was last asked for, if that has not been done yet."""
        with self.workspace.reading_turn:
            if (request := self.workspace.arrivals.wanted) is None:
                return

            def still_wanted(_: object = None) -> bool:
                return self.workspace.arrivals.wanted is request

            self.read(request, still_wanted)
            if still_wanted():
                self.workspace.arrivals.wanted = None

    def read(self, request: Request, suits: Callable[[Outcome], bool]) -> bool:
        """Nothing changes unless the outcome suits, which is returned."""
        with self.workspace.reading_turn:
            try:
                outcome = tasks.wait_for(lambda: read_request(self.workspace.arrivals, request), request_cost(request))
            except Exception as error:  # whatever a file sets off must not take the page with it
                self.workspace.report(error)
                return False
            if suited := suits(outcome):
                self._accept(self._within_budgets(outcome))
        STORE.enforce_budgets(self.workspace)
        return suited

    def has_room_for(self, file: File) -> bool:
        """If not, the visitor is told. Files wait for their reading in memory."""
        size = len(file.packed)
        if size > _TRIFLING_BYTES and not STORE.has_room(self.workspace, size, may_displace=False):
            self.workspace.tell("This file was not read", _SERVER_FULL, True, Topic.REFUSED_FILE)
            return False
        return True

    def _within_budgets(self, outcome: Outcome) -> Outcome:
        """Data that cannot be kept is refused. Its controls stay, so that the visitor can take a part of it."""
        if (data := outcome.reading.dataset) is None:
            return outcome
        size, most = bytes_needed(data, outcome), app_limits().visitor_mb
        if size > most * MEGABYTE:
            problem = (
                f"This data would take about {size / MEGABYTE:,.0f} MB of memory, and one visitor may keep {most:,}. "
                "Use a sample of its users, or run Tastemap on your own computer."
            )
        elif not STORE.has_room(self.workspace, size):
            problem = _SERVER_FULL
        else:
            return outcome
        return replace(outcome, reading=replace(lightened(outcome).reading, problem=problem))

    def _accept(self, outcome: Outcome) -> None:
        request, reading, before = outcome.request, outcome.reading, self.shown
        if reading.holds_titles and not request.choices:
            return self._take_as_names(request.file)
        if not reading.problem:
            self._remember(request)
        if reading.dataset is not None:
            self.workspace.arrivals.unsettled = None
            self._adopt(outcome, reading.dataset)
            return
        if not reading.guesses and before and before.request.file.digest == request.file.digest:
            # The controls stay, so that the choice that spoilt the file can be taken back.
            guesses = {
                keyword: replace(guess, value=request.choices.get(keyword, guess.value))
                for keyword, guess in before.reading.guesses.items()
            }
            outcome = replace(outcome, reading=replace(reading, guesses=guesses))
        self.workspace.arrivals.unsettled = outcome

    def _take_as_names(self, names: File) -> None:
        if shown := self.shown:
            self.workspace.arrivals.wanted = shown.request
            self.name_items(names)
        else:
            self.workspace.arrivals.names = names
            message = f"{names.name} names items and has no ratings or clicks. Upload those, and it is used for them."
            self.workspace.tell("These item names are waiting for their data", message, topic=Topic.ITEM_NAMES)

    def _remember(self, request: Request) -> None:
        digest, names = request.file.digest, request.names
        self.workspace.reading_choices[digest, None] = request.with_names(None).choices
        self.workspace.reading_choices[digest, names.digest if names else None] = request.choices

    def _adopt(self, outcome: Outcome, data: Dataset) -> None:
        workspace = self.workspace
        with workspace.lock:
            before, twin = workspace.projects.get(workspace.current), workspace.projects.get(data.fingerprint)
            own_runs = _own_runs(twin) if twin else {}
            self._drop_unused_readings(outcome.request.file, data)
            project = workspace.add_upload(outcome.request.file.name, data)
            if project.data is not data:
                project.data = replace(project.data, receipt=data.receipt)
            project.outcome = lightened(outcome)
            self._update_notices(before, project)
        if own_runs and project is not twin:
            # Models carry their items' names. One seed gives one result, so the runs come back as they were.
            tasks.train_several(workspace, own_runs, "Putting the new names into your runs")

    def _drop_unused_readings(self, file: File, data: Dataset) -> None:
        workspace = self.workspace
        for key, other in list(workspace.projects.items()):
            superseded = other.outcome and other.outcome.request.file.digest == file.digest and key != data.fingerprint
            if superseded and not (_own_runs(other) or workspace.released.get(key) or workspace.job):
                del workspace.projects[key]

    def _update_notices(self, before: Project | None, project: Project) -> None:
        workspace = self.workspace
        workspace.withdraw(Topic.EARLIER_RUNS, Topic.LOST_WORK, Topic.REFUSED_FILE)
        if project.data.items.names is not None or workspace.arrivals.names:
            workspace.arrivals.names = None
            workspace.withdraw(Topic.ITEM_NAMES)
        is_another_reading = before and before.key != project.key and before.shares_file_with(project)
        if before and is_another_reading and before.key in workspace.projects and before.runs:
            workspace.tell(
                "Your earlier runs are kept",
                f"They belong to the rows as they were before: choose “{before.title}” in the list of your uploads. "
                f"The rows as they are now are “{project.title}”.",
                topic=Topic.EARLIER_RUNS,
            )


def _own_runs(project: Project) -> dict[str, Recipe]:
    """All the runs, unless the only one is that which any page trains unasked."""
    runs = list(project.runs.values())
    return {} if len(runs) == 1 and sample_runs.is_first_run(runs[0]) else project.recipes
