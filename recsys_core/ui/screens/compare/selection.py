"""Which runs Compare shows, and the button that adds the rest."""

from typing import NamedTuple

import streamlit as st

from recsys_core.evaluation import Run
from recsys_core.ui.frame.visit import Visit
from recsys_core.workspace import Workspace, tasks


class Focus(NamedTuple):
    """The runs that an experiment sent the visitor to see."""

    project: str
    names: tuple[str, ...]


def _focus(visit: Visit) -> Focus | None:
    focus = st.session_state.get("compare_focus")
    return focus if focus and focus.project == visit.project.key and visit.project.selected in focus.names else None


def _wanted(visit: Visit) -> dict[str, Run]:
    focus = _focus(visit)
    return {name: run for name, run in visit.project.runs.items() if not focus or name in focus.names}


def compared_runs(visit: Visit, run: Run) -> dict[str, Run]:
    """Those with the selected run's split and goal."""
    return {name: other for name, other in _wanted(visit).items() if other.trial.ground == run.trial.ground}


def _train_all(workspace: Workspace) -> None:
    st.session_state.pop("compare_focus", None)
    tasks.compare_all(workspace)


def show_train_all(visit: Visit, run: Run, runs: dict[str, Run]) -> None:
    if visit.view.take("all") == "on":
        st.session_state.compare_next = True
    if not visit.job and st.session_state.pop("compare_next", False):
        _train_all(visit.workspace)
        st.rerun()
    is_complete = tasks.compared_algorithms(run.trial).keys() <= {one.algorithm.name for one in runs.values()}
    visit.view.carry("all", "on" if is_complete else "")
    notes = [] if run.trial.split.too_small else [f"These runs were tested on {run.trial.split.tested_on}."]
    if others := len(_wanted(visit)) - len(runs):
        notes.append(
            f"{others} with another split or goal {'is' if others == 1 else 'are'} left out: select one to see them."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Train every algorithm",
            type="secondary" if is_complete else "primary",
            icon=":material/play_arrow:",
            disabled=bool(visit.job),
            on_click=_train_all,
            args=(visit.workspace,),
        )
        if _focus(visit):
            st.button("Show all runs", on_click=lambda: st.session_state.pop("compare_focus", None))
            notes.insert(0, "Only the experiment's runs are shown.")
        st.caption(" ".join(notes))
