"""Ways back to work that the server could not hold."""

import streamlit as st

from recsys_core.workspace import Project, Workspace, tasks


def show_released(workspace: Workspace, project: Project) -> None:
    released = workspace.released.get(project.key, {})
    missing = {name: recipe for name, recipe in released.items() if not project.name_of(recipe)}
    if missing:
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            name = st.selectbox("Runs that were freed", list(missing))
            st.button("Redo", on_click=tasks.train, args=(workspace, missing[name], name))
