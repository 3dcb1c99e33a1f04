"""Keeps all visitors within the memory budgets, and frees the work of those who have left."""

from __future__ import annotations

import gc
import logging
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, IntEnum, auto
from typing import Protocol
from weakref import WeakKeyDictionary

from recsys_core.data import loaded_samples
from recsys_core.limits import MEGABYTE, app_limits
from recsys_core.server.allocator import collect_and_return_memory, keep_heap_small
from recsys_core.server.sample_runs import first_runs
from recsys_core.server.weighing import footprint

_SWEEP_SECONDS = 20
_LARGE_SHARE = 0.1  # of the total budget
_PROMISED_SHARE = 0.9  # the rest is for files that wait to be read, and for runs that turn out larger than usual
_SLACK_SHARE = 0.08  # freed beyond what must be, or a full server would weigh everybody again after each job
_UNBORROWED_SHARE = 0.5  # of the memory for jobs: what a job needs beyond it comes out of the total budget
_AT_WORK_SECONDS, _BETWEEN_CLICKS_SECONDS = 300, 2
_RELOAD_SECONDS = 30  # a tab that is loading again has no connection, and has not left


class Loss(IntEnum):
    """What a visitor can be asked to give up, least missed first."""

    EARLIER_RUNS = auto()
    DATA_PUT_ASIDE = auto()
    EVERYTHING = auto()


class Cause(Enum):
    OWN_BUDGET = "You reached the memory set aside for one visitor."
    TOTAL_BUDGET = "The server was short of memory."
    IDLE = "You were away for longer than this server keeps work."


class Tenant(Protocol):
    """A visitor, as far as memory goes."""

    key: str  # a secret of the visitor's browser
    last_seen: float

    def is_connected(self) -> bool: ...

    def belongings(self) -> object:
        """All that it holds."""

    def bytes_on_screen(self) -> int:
        """What it needs of its own to carry on: the upload in use, with one run."""

    def forget_caches(self) -> None: ...

    def give_up(self, loss: Loss, cause: Cause) -> bool:
        """Frees one thing of that kind and tells the visitor. False if there is none."""


class Store:
    def __init__(self) -> None:
        self._tenants: dict[str, Tenant] = {}
        self._lock = threading.RLock()
        self._sweeper: threading.Thread | None = None
        # Weighing everybody is slow. Between weighings, what each has gained is added, which errs on the high side.
        self._total = 0
        self._sizes: WeakKeyDictionary[Tenant, int] = WeakKeyDictionary()

    def add(self, tenant: Tenant) -> None:
        with self._lock:
            self._tenants[tenant.key] = tenant
            if self._sweeper is None:
                keep_heap_small()
                self._sweeper = threading.Thread(target=self._sweep_for_ever, name="tastemap-sweeper", daemon=True)
                self._sweeper.start()

    def find(self, key: str) -> Tenant | None:
        return self._tenants.get(key)

    def is_busy(self) -> bool:
        """Whether several visitors are clicking."""
        since = time.monotonic() - _BETWEEN_CLICKS_SECONDS
        return sum(one.last_seen > since for one in list(self._tenants.values())) > 1

    def has_room(self, newcomer: Tenant, size: int, may_displace: bool = True) -> bool:
        """Whether `size` fits without emptying the screen of anybody at work. Only the small displace the large."""
        budget = app_limits().total_mb * MEGABYTE
        needs = [
            one.bytes_on_screen() for one in list(self._tenants.values()) if one is not newcomer and _is_at_work(one)
        ]
        if may_displace and size < _LARGE_SHARE * budget:
            needs = [need for need in needs if need < _LARGE_SHARE * budget]
        return sum(needs) + size <= _PROMISED_SHARE * budget

    def enforce_budgets(self, grown: Tenant | None = None) -> None:
        """Call when a visitor has taken on something heavy. What they have on screen stays."""
        limits = app_limits()
        budget = limits.total_mb * MEGABYTE
        with self._lock:
            if grown:
                steps = [(grown, loss) for loss in Loss if loss < Loss.EVERYTHING]
                size = _shrink([grown], steps, limits.visitor_mb * MEGABYTE, Cause.OWN_BUDGET)
                self._total += max(0, size - self._sizes.get(grown, 0))
                self._sizes[grown] = size
                if self._total <= budget:
                    return
            tenants = list(self._tenants.values())
            in_order = (step for step in _in_fair_order(tenants) if step != (grown, Loss.EVERYTHING))
            self._total = _shrink(tenants, in_order, budget, Cause.TOTAL_BUDGET, int(_SLACK_SHARE * budget))
            self._sizes = WeakKeyDictionary({tenant: _size([tenant]) for tenant in tenants})

    def make_way_for(self, job_bytes: float) -> None:
        """A full store and the heaviest job do not fit in a host together. No screen is emptied for a job."""
        limits = app_limits()
        borrowed = job_bytes - _UNBORROWED_SHARE * limits.job_mb * MEGABYTE
        if borrowed <= 0:
            return
        with self._lock:
            tenants = list(self._tenants.values())
            steps = (
                (one, loss) for one, loss in _in_fair_order(tenants) if loss < Loss.EVERYTHING or not _is_there(one)
            )
            _shrink(tenants, steps, max(0, int(limits.total_mb * MEGABYTE - borrowed)), Cause.TOTAL_BUDGET)

    def evict_idle(self, now: float) -> None:
        with self._lock:
            for tenant in list(self._tenants.values()):
                if now - tenant.last_seen > app_limits().idle_seconds:
                    tenant.give_up(Loss.EVERYTHING, Cause.IDLE)
                    if not tenant.is_connected():
                        del self._tenants[tenant.key]
                        gc.unfreeze()  # their session may have been open at the last `spare_the_collector`

    def spare_the_collector(self) -> None:
        """While no visitor has any work here, what exists is left out of later collections, which hold pages up."""
        with self._lock:
            if not self._tenants:
                gc.freeze()

    def sweep(self) -> None:
        try:
            self.evict_idle(time.monotonic())
            self.enforce_budgets()  # runs grow as their maps and lists are made
        except Exception:  # the next sweep must still come
            logging.getLogger(__name__).exception("A sweep failed")
        collect_and_return_memory()
        self.spare_the_collector()

    def _sweep_for_ever(self) -> None:
        while True:
            time.sleep(min(_SWEEP_SECONDS, app_limits().idle_seconds))
            self.sweep()


def _is_there(tenant: Tenant) -> bool:
    """The large get no time to reload, or closing a tab and uploading again would hold the room twice."""
    return tenant.is_connected() or (
        time.monotonic() - tenant.last_seen < _RELOAD_SECONDS
        and tenant.bytes_on_screen() < _LARGE_SHARE * app_limits().total_mb * MEGABYTE
    )


def _is_at_work(tenant: Tenant) -> bool:
    return _is_there(tenant) and time.monotonic() - tenant.last_seen < _AT_WORK_SECONDS


def _in_fair_order(tenants: Sequence[Tenant]) -> Iterator[tuple[Tenant, Loss]]:
    """The large, then the small; in each the disconnected first. What is on a screen goes last."""
    sizes = {tenant.key: _size([tenant]) for tenant in tenants}
    large = _LARGE_SHARE * app_limits().total_mb * MEGABYTE

    def place(step: tuple[Tenant, Loss]) -> tuple[int, ...]:
        tenant, loss = step
        size, connected = sizes[tenant.key], _is_there(tenant)
        empties_a_screen = connected and loss is Loss.EVERYTHING
        return empties_a_screen, empties_a_screen and _is_at_work(tenant), size < large, connected, loss, -size

    yield from sorted(((tenant, loss) for tenant in tenants for loss in Loss), key=place)


def _shrink(
    tenants: Sequence[Tenant], steps: Iterable[tuple[Tenant, Loss]], budget: int, cause: Cause, slack: int = 0
) -> int:
    """Returns the size that is left. Only earlier runs are given up for the slack."""
    if (size := _size(tenants)) <= budget:
        return size
    for tenant in tenants:
        tenant.forget_caches()
    excess = _size(tenants) - budget
    for tenant, loss in steps if excess > 0 else ():
        enough = -slack if loss is Loss.EARLIER_RUNS else 0
        while excess > enough:
            before = _size([tenant])
            if not tenant.give_up(loss, cause):
                break
            # Weighing everybody is slow, so it waits until enough seems freed. A shared run frees nothing.
            if (excess := excess - before + _size([tenant])) <= enough:
                excess = _size(tenants) - budget
    return budget + excess


def _size(tenants: Sequence[Tenant]) -> int:
    """Without the samples and their first runs, which stay whatever anybody gives up."""
    samples = [part for data in loaded_samples() for part in (data, data.users, data.items)]
    lasting = [part for run in first_runs() for part in (run, run.trial, run.trial.train)]
    return footprint([tenant.belongings() for tenant in tenants], [*samples, *lasting])


STORE = Store()
