"""A diagnosis with the button that acts on it."""

import streamlit as st

from recsys_core.algorithms import ALGORITHMS
from recsys_core.evaluation import Diagnosis, Fault, Recipe, Run, declared_text, diagnose
from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.widgets.text import problem
from recsys_core.workspace import Project, Workspace, mended, tasks


def show_failure(workspace: Workspace, project: Project) -> None:
    if failure := project.failure:
        _show(workspace, *failure, is_error=True)


def show_diagnosis(workspace: Workspace, run: Run) -> None:
    if diagnosis := run.derived(diagnose):
        _show(workspace, Recipe.of(run), diagnosis, is_error=False)


def _show(workspace: Workspace, recipe: Recipe, diagnosis: Diagnosis, is_error: bool) -> None:
    with st.container(border=True):
        problem(diagnosis.title, diagnosis.message, is_error)
        with st.container(horizontal=True, vertical_alignment="center"):
            if diagnosis.remedy:
                st.button(
                    _remedy_label(recipe, diagnosis),
                    key=f"remedy/{is_error}",
                    icon=":material/build:",
                    disabled=bool(workspace.job),
                    on_click=tasks.train,
                    args=(workspace, mended(recipe, diagnosis.remedy)),
                )
            if diagnosis.fault is Fault.TOO_LARGE and not workspace.project.sample:
                link_to("data", "Use a sample of the users")
            if is_error:
                st.button(
                    "Dismiss", key="dismiss_failure", on_click=lambda: setattr(workspace.project, "failure", None)
                )


def _remedy_label(recipe: Recipe, diagnosis: Diagnosis) -> str:
    if "algorithm" in diagnosis.remedy:
        return f"Train {ALGORITHMS[diagnosis.remedy['algorithm']].title} instead"
    if len(diagnosis.remedy) > 2:
        return "Train again with the defaults"
    declared = ALGORITHMS[recipe.algorithm].declared()
    changes = (
        f"{declared[name].label.lower()} {declared_text(value, declared[name].choices)}"
        for name, value in diagnosis.remedy.items()
    )
    return f"Train again with {' and '.join(changes)}"
