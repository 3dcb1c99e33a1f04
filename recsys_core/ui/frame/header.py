"""The choice of data and run, and messages for the visitor."""

import streamlit as st

from recsys_core.ui.widgets.text import problem
from recsys_core.workspace import Project, Workspace


def show_selectors(workspace: Workspace, project: Project) -> None:
    state, titles = st.session_state, workspace.titles

    def select_data() -> None:
        workspace.switch_to(state.chosen_data)

    def select_run() -> None:
        workspace.project.select(state.chosen_run)

    state.chosen_data, state.chosen_run = project.key, project.selected
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", wrap=False):
        st.selectbox(
            "Data",
            list(titles),
            format_func=titles.__getitem__,
            key="chosen_data",
            on_change=select_data,
            icon=":material/table:",
            label_visibility="collapsed",
        )
        st.selectbox(
            "Run",
            list(project.runs),
            key="chosen_run",
            on_change=select_run,
            placeholder="No run yet",
            icon=":material/model_training:",
            label_visibility="collapsed",
        )
        with st.popover("", icon=":material/link:", help="Share this view"):
            if project.sample:
                st.markdown(
                    "**The address in your browser is the link.** It carries the sample, the algorithm, its "
                    "settings, the seed and this view, so whoever opens it sees what you see."
                )
            else:
                st.markdown(
                    "**Uploads do not travel in links**, and nothing from yours enters the address. To share "
                    "this run, send the report or the settings file from Downloads."
                )


def show_notices(workspace: Workspace) -> None:
    if workspace.notices:
        with st.container(border=True):
            for notice in workspace.notices:
                problem(*notice)
            st.button("Dismiss", on_click=workspace.notices.clear, size="small")
