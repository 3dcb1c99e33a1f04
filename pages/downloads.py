import streamlit as st

from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.frame.visit import enter
from recsys_core.ui.screens.downloads.offers import (
    choose_format,
    show_lists,
    show_numbers,
    show_project,
    show_recipe,
    show_report,
)
from recsys_core.ui.screens.downloads.restore import continue_restoring, show_settings_uploader
from recsys_core.workspace import Intake

# A first run would only hold up the one that a settings file asks for.
visit = enter("Downloads", first_run="restoring" not in st.session_state)
intake, run = Intake(visit.workspace), visit.run
with st.container():
    continue_restoring(intake, link_to_data=True)

if run:
    show_report(visit, run)
    form = choose_format(visit)
    show_lists(visit, run, form)
    show_numbers(visit, run, form)
elif not visit.job:
    link_to("train", "Train a model on this data, to have something to download")

st.subheader("Do it again", anchor=False)
grid = st.grid(3, min_column_width=260)
with grid.card("Keep all your work"):
    show_project(visit)
if run:
    with grid.card("Keep this run"):
        show_recipe(visit, run)
with grid.card("Restore a run from its settings file"):
    show_settings_uploader(intake)
