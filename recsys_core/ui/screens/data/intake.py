"""Takes a visitor's requests, and makes each that reads cleanly their current data.

A file is kept with the project that came of it, or in `Workspace.held` until one does, so it counts against the
memory budgets and goes when they do. Only the choices are kept here, which is why they outlast an eviction.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from recsys_core.algorithms import configure
from recsys_core.data import Dataset
from recsys_core.evaluation import Recipe
from recsys_core.server import sample_runs
from recsys_core.ui.screens.data.outcome import Outcome, lightened, read_in_turn
from recsys_core.ui.screens.data.request import NAME_KEYWORDS, File, Request
from recsys_core.workspace import STORE, Project, Workspace, tasks


def outcome_of(project: Project) -> Outcome | None:
    return project.notes.get("outcome")


class Intake:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._remembered: dict[tuple[str, str | None], dict[str, Any]] = {}  # by the digests of file and names
        # A click starts a second run of the page while the first still waits for its reading.
        self._turn = threading.RLock()

    @property
    def unsettled(self) -> Outcome | None:
        """A reading that a doubt or a problem keeps from becoming the current data."""
        return self.workspace.held.get("unsettled")

    @property
    def shown(self) -> Outcome | None:
        return self.unsettled or outcome_of(self.workspace.project)

    @property
    def has_work(self) -> bool:
        return "wanted" in self.workspace.held

    def open(self, file: File) -> None:
        """A file that has been here before is read as it was then."""
        for outcome in map(outcome_of, reversed(list(self.workspace.projects.values()))):
            if outcome and outcome.request.file.digest == file.digest:
                return self._want(replace(outcome.request, file=file))
        self._want(Request(file, None, self._remembered.get((file.digest, None), {})))

    def choose(self, changes: Mapping[str, Any]) -> None:
        if request := self._latest():
            self._want(request.choosing(changes))

    def name_items(self, names: File | None) -> None:
        if request := self._latest():
            request = request.with_names(names)
            earlier = self._remembered.get((request.file.digest, names.digest), {}) if names else {}
            about_names = {keyword: earlier[keyword] for keyword in NAME_KEYWORDS if keyword in earlier}
            self._want(replace(request, choices=request.choices | about_names))

    def start_over(self) -> None:
        if request := self._latest():
            self._want(replace(request, choices={}))

    def put_aside(self) -> None:
        for what in ("unsettled", "wanted", "table"):
            self.workspace.held.pop(what, None)

    def _latest(self) -> Request | None:
        return self.workspace.held.get("wanted") or (shown.request if (shown := self.shown) else None)

    def _want(self, request: Request) -> None:
        self.workspace.held["wanted"] = request

    def catch_up(self) -> None:
        """Reads what was last asked for, if that has not been done yet."""
        with self._turn:
            if (request := self.workspace.held.get("wanted")) is None:
                return

            def still_wanted(_: object = None) -> bool:
                return self.workspace.held.get("wanted") is request

            self.read(request, still_wanted)
            if still_wanted():
                self.workspace.held.pop("wanted", None)

    def read(self, request: Request, suits: Callable[[Outcome], bool]) -> None:
        """Nothing changes unless the outcome suits."""
        with self._turn:
            try:
                outcome = read_in_turn(self.workspace, request)
            except Exception as error:  # whatever a file sets off must not take the page with it
                self.workspace.report(error)
                return
            if suits(outcome):
                self._accept(outcome)
        STORE.enforce_budgets(self.workspace)

    def _accept(self, outcome: Outcome) -> None:
        request, reading, before = outcome.request, outcome.reading, self.shown
        if not reading.problem:
            self._remember(request)
        if reading.dataset is not None:
            self.workspace.held.pop("unsettled", None)
            self._adopt(outcome, reading.dataset)
            return
        if not reading.guesses and before and before.request.file.digest == request.file.digest:
            # The controls stay, so that the choice that spoilt the file can be taken back.
            guesses = {
                keyword: replace(guess, value=request.choices.get(keyword, guess.value))
                for keyword, guess in before.reading.guesses.items()
            }
            outcome = replace(outcome, reading=replace(reading, guesses=guesses))
        self.workspace.held["unsettled"] = outcome

    def _remember(self, request: Request) -> None:
        digest, names = request.file.digest, request.names
        self._remembered[digest, None] = request.with_names(None).choices
        self._remembered[digest, names.digest if names else None] = request.choices

    def _adopt(self, outcome: Outcome, data: Dataset) -> None:
        workspace, file = self.workspace, outcome.request.file
        with workspace.lock:
            for key, other in list(workspace.projects.items()):
                earlier = outcome_of(other)
                superseded = earlier and earlier.request.file.digest == file.digest and key != data.fingerprint
                if superseded and not _own_runs(other) and not workspace.job:
                    del workspace.projects[key]
            twin = workspace.projects.get(data.fingerprint)
            own_runs = _own_runs(twin) if twin else {}
            project = workspace.add_upload(file.name, data)
            if project.data is not data:
                project.data = replace(project.data, receipt=data.receipt)
            project.notes["outcome"] = lightened(outcome)
        if own_runs and project is not twin:
            # Models carry their items' names. One seed gives one result, so the runs come back as they were.
            tasks.train_several(workspace, own_runs, "Putting the new names into your runs")


def _own_runs(project: Project) -> dict[str, Recipe]:
    """All the runs, the selected one first, unless the only one is that which any page trains unasked."""
    runs = sorted(project.runs.items(), key=lambda named: named[0] != project.selected)
    recipes, first = {name: Recipe.of(run) for name, run in runs}, sample_runs.first_recipe(project.data)
    if len(recipes) == 1 and (run := project.run):
        defaults = configure(first.algorithm, run.trial.train)
        if recipes == {defaults.title: replace(first, settings=defaults.settings)}:
            return {}
    return recipes


def current_intake(workspace: Workspace) -> Intake:
    if "intake" not in st.session_state:
        st.session_state.intake = Intake(workspace)
    return st.session_state.intake
