"""The choice of data and run, and messages for the visitor."""

import streamlit as st

from recsys_core.ui.widgets.mirror import mirror
from recsys_core.ui.widgets.text import problem
from recsys_core.workspace import Project, Workspace


def show_selectors(workspace: Workspace, project: Project) -> None:
    titles, key = workspace.titles, project.key

    def select_run(name: str | None) -> None:
        if name and workspace.current == key:
            workspace.project.select(name)

    with st.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center", wrap=False, key="selectors"
    ):
        st.selectbox(
            "Data",
            list(titles),
            format_func=titles.__getitem__,
            **mirror("chosen_data", key, workspace.switch_to),
            icon=":material/table:",
            label_visibility="collapsed",
        )
        st.selectbox(
            "Run",
            list(project.runs),
            **mirror("chosen_run", project.selected, select_run),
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
                problem(notice.title, notice.message, notice.is_error)
            st.button("Dismiss", on_click=workspace.notices.clear, size="small")
