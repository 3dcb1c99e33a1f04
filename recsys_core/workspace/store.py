"""Keeps all workspaces within the memory budgets, and frees those that nobody is using."""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from weakref import WeakSet

from recsys_core.limits import MEGABYTE, app_limits
from recsys_core.server import QUEUE, footprint, keep_heap_small, return_memory
from recsys_core.workspace.workspace import Workspace

_SWEEP_SECONDS = 20
# A reload or a dropped connection may come back to the same workspace.
_DISCONNECTED_SECONDS = 120
_REDO = "The settings of your runs are kept: redo them from the Train page."


class Store:
    def __init__(self) -> None:
        self._workspaces: WeakSet[Workspace] = WeakSet()
        self._lock = threading.RLock()
        self._sweeper: threading.Thread | None = None

    def add(self, workspace: Workspace) -> None:
        with self._lock:
            self._workspaces.add(workspace)
            if self._sweeper is None:
                keep_heap_small()
                self._sweeper = threading.Thread(target=self._sweep_for_ever, name="tastemap-sweeper", daemon=True)
                self._sweeper.start()

    def enforce_budgets(self, grown: Workspace | None = None) -> None:
        """Call when a workspace has taken on something heavy."""
        limits = app_limits()
        with self._lock:
            if grown:
                self._shrink([grown], limits.visitor_mb, grown, "You reached the memory set aside for one visitor.")
            by_absence = sorted(self._workspaces, key=lambda workspace: workspace.last_seen)
            self._shrink(by_absence, limits.total_mb, grown, "The server was short of memory.")

    def _shrink(self, workspaces: list[Workspace], megabytes: int, spared: Workspace | None, reason: str) -> None:
        releases = _releases(workspaces, spared)
        # Measuring everybody is slow, so it is done again only when enough seems freed: a shared run frees nothing.
        while (excess := _size(workspaces) - megabytes * MEGABYTE) > 0:
            for workspace, what, free in releases:
                before = _size([workspace])
                free()
                if what:
                    workspace.tell("Some of your work was freed", f"{reason} It freed {what}. {_REDO}")
                if (excess := excess - before + _size([workspace])) <= 0:
                    break
            else:
                return

    def evict_idle(self, now: float) -> None:
        idle_seconds = app_limits().idle_seconds
        with self._lock:
            for workspace in list(self._workspaces):
                absent = now - workspace.last_seen
                if absent > idle_seconds or (absent > _DISCONNECTED_SECONDS and not workspace.is_connected()):
                    _evict(workspace)

    def _sweep_for_ever(self) -> None:
        while True:
            time.sleep(min(_SWEEP_SECONDS, app_limits().idle_seconds))
            self.evict_idle(time.monotonic())
            self.enforce_budgets()  # runs grow as their maps and lists are made
            gc.collect()
            return_memory()


def _size(workspaces: list[Workspace]) -> int:
    projects = [project for workspace in workspaces for project in list(workspace.projects.values())]
    samples = [part for one in projects if one.sample for part in (one.data, one.data.users, one.data.items)]
    return footprint([projects, [workspace.held for workspace in workspaces]], samples)


def _releases(
    workspaces: list[Workspace], spared: Workspace | None
) -> Iterator[tuple[Workspace, str, Callable[[], None]]]:
    """What can be freed, least missed first: caches, earlier runs, data put aside, and last what is on screen."""
    for workspace in workspaces:
        yield workspace, "", partial(_forget_caches, workspace)
    for workspace in workspaces:
        for project in list(workspace.projects.values()):
            for name in project.runs:
                if (project.key, name) != (workspace.current, project.selected):
                    yield workspace, "earlier runs", partial(workspace.release_runs, project, [name])
    for workspace in workspaces:
        for project in list(workspace.projects.values()):
            if project.key != workspace.current and not project.sample:
                yield workspace, f"{project.title}, to be uploaded again", partial(workspace.release_project, project)
    for workspace in workspaces:
        if workspace is not spared and _has_own_work(workspace):
            yield workspace, "your uploads and runs", partial(_empty, workspace)


def _forget_caches(workspace: Workspace) -> None:
    workspace.held.pop("table", None)
    for project in list(workspace.projects.values()):
        for run in project.runs.values():
            run.forget_what_can_be_remade()


def _has_own_work(workspace: Workspace) -> bool:
    projects = list(workspace.projects.values())
    return bool(workspace.held) or any(not one.sample or one.draft or len(one.runs) > 1 for one in projects)


def _empty(workspace: Workspace) -> None:
    if job := workspace.job:
        job.abandoned = True
        QUEUE.stop(job)
    workspace.held = {}
    for project in list(workspace.projects.values()):
        workspace.release_project(project)


def _evict(workspace: Workspace) -> None:
    if _has_own_work(workspace):
        _empty(workspace)
        workspace.tell("Your work was freed", f"You were away, so your uploads and runs left the server. {_REDO}")


STORE = Store()
