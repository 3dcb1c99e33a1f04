"""Keeps a part of the page up to date while a job runs."""

from collections.abc import Callable

import streamlit as st

from recsys_core.server import QUEUE, STORE, Job

_LOOK_SECONDS = 0.2
_LINGERING_SECONDS, _CROWDED_SECONDS = 0.15, 0.9
_QUICK_SECONDS = 0.3


def watch(draw: Callable[[], Job | None]) -> None:
    """Each look stays with the job that `draw` shows, so that the page is drawn again the moment that it ends."""
    is_first_look = True

    @st.fragment(run_every=_LOOK_SECONDS)
    def look() -> None:
        nonlocal is_first_look
        job = draw()
        if is_first_look:  # the rest of the page is waiting
            is_first_look = False
        # Every look costs the server a little, so a crowd looks less often.
        elif job and job.done.wait(_CROWDED_SECONDS if len(QUEUE) > 2 or job.is_long else _LINGERING_SECONDS):
            st.rerun()

    look()


def give_a_moment(job: Job | None) -> None:
    """On a quiet server a quick job is over sooner than a progress display could come and go."""
    if job and len(QUEUE) == 1 and not STORE.is_busy() and job.cost.seconds < _QUICK_SECONDS:
        job.done.wait(_QUICK_SECONDS)
