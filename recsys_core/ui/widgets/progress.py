"""A running job, watched by a fragment that exists only while the job does."""

import time

import streamlit as st

from recsys_core.evaluation import Training, Tuning
from recsys_core.explain import most_active
from recsys_core.server import QUEUE, Job
from recsys_core.ui.widgets.charts import preload_charts
from recsys_core.ui.widgets.curves import show_curve, show_tuning
from recsys_core.ui.widgets.text import aside
from recsys_core.ui.widgets.watching import watch
from recsys_core.workspace import Project, Workspace


def show_progress(workspace: Workspace, with_chart: bool = False) -> None:
    def stop() -> None:
        if current := workspace.job:
            QUEUE.stop(current)

    def draw() -> Job:
        workspace.last_seen = time.monotonic()
        if (current := workspace.job) is None:
            st.rerun()
        place = QUEUE.position(current)
        note = f"waiting, number {place} in the queue" if place else current.note or "starting"
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.progress(current.fraction, f"**{current.title}** · {note}")
            st.button("Stop", icon=":material/stop:", on_click=stop, disabled=current.stop_requested)
        is_on_screen = current.subject == workspace.current
        if not is_on_screen and (title := workspace.titles.get(current.subject)):
            aside(f"This job is on {title}, and its result will be there.")
        live = current.live if with_chart and is_on_screen else None
        if isinstance(live, Training):
            show_curve(live)
        elif isinstance(live, Tuning):
            show_tuning(live)
        return current

    watch(draw)


def show_wait(project: Project) -> None:
    """For a server that has just woken."""
    data, words = project.data, project.words
    st.markdown(f":material/hourglass_top: Training a first model. Meanwhile, the best-known {words.items}:")
    st.text("\n".join(data.items.labels[most_active(data.item_counts, 5)]))
    preload_charts()
