import streamlit as st

from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.frame.visit import enter
from recsys_core.ui.screens.train.choice import show_choice
from recsys_core.ui.screens.train.released import show_released
from recsys_core.ui.screens.train.settings_form import SettingsForm
from recsys_core.ui.widgets.coach import show_diagnosis, show_failure
from recsys_core.ui.widgets.curves import show_curve
from recsys_core.ui.widgets.job_button import job_button
from recsys_core.ui.widgets.progress import show_progress
from recsys_core.ui.widgets.text import aside
from recsys_core.ui.widgets.verdict import show_verdict
from recsys_core.ui.widgets.watching import give_a_moment
from recsys_core.workspace import tasks

visit = enter("Train", own_progress=True)
workspace, project, run = visit.workspace, visit.project, visit.run
form = SettingsForm(project)
algorithm = form.choose_algorithm()

controls, result = st.columns([2, 3], gap="large")
with controls:
    top = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    recipe = form.fill_in(algorithm)
    trained = st.session_state.get("trainings", 0)  # in the key, so that a name is used once
    name = top.text_input(
        "Name",
        max_chars=60,
        key=f"name/{trained}",
        placeholder="Name this run (optional)",
        label_visibility="collapsed",
    )
    with top:
        wanted = job_button("Train", "train", disabled=bool(visit.job))
    if wanted and recipe:
        st.session_state.trainings = trained + 1
        tasks.train(workspace, recipe, name.strip(), fill_form=False)
        give_a_moment(workspace.job)
        st.rerun()
    show_released(workspace, project)

with result:
    if visit.job:
        show_progress(workspace, with_chart=True)
    elif project.failure:
        show_failure(workspace, project)
    elif run:
        aside(f"{project.selected}: trained and tested in {run.seconds:.2f} seconds.")
        show_verdict(run)
        if run.choice:
            show_choice(run.choice)
        show_diagnosis(workspace, run)
        if run.curve:
            show_curve(run)
        with st.container(horizontal=True):
            for view in ("rankings", "matrix", "map", "evaluation"):
                link_to(view)
