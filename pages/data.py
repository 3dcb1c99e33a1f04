import streamlit as st

from recsys_core.evaluation import Fault
from recsys_core.ui.frame.visit import enter
from recsys_core.ui.screens.data.guesses import show_guesses
from recsys_core.ui.screens.data.preview import show_sample_rows
from recsys_core.ui.screens.data.questions import show_obstacle
from recsys_core.ui.screens.data.receipt import show_read_back, show_receipt
from recsys_core.ui.screens.data.source import read_arrivals, show_chooser, show_uploader
from recsys_core.ui.screens.data.summary import show_charts, show_filters, show_habits, show_headline, show_health
from recsys_core.ui.screens.downloads.restore import continue_restoring
from recsys_core.workspace import Intake

visit = enter("Data", selectors=False, first_run=False)
intake = Intake(visit.workspace)
upload, samples = st.columns([3, 2], gap="medium")
with upload:
    show_uploader(intake)
    read_arrivals(intake)
with samples:
    show_chooser(intake)

project, outcome = visit.project, intake.shown
visit.view.carry("data", project.sample or "")
with st.container():
    continue_restoring(intake)
    if intake.unsettled:
        show_obstacle(intake, intake.unsettled)
    else:
        show_headline(project)
        show_health(intake, project)
        show_habits(project)
    if outcome:
        show_filters(intake, outcome, wanted=bool(project.failure and project.failure[1].fault is Fault.TOO_LARGE))

if outcome and not intake.unsettled:
    st.subheader("Receipt", anchor=False)
    show_read_back(intake, outcome)
    show_receipt(visit.workspace, project)

if outcome and (outcome.reading.guesses or outcome.head is not None):
    st.subheader("How it was read", anchor=False)
    show_guesses(intake, outcome)

if not intake.unsettled:
    show_charts(project)
    if not outcome:
        st.subheader("Some of its rows", anchor=False)
        show_sample_rows(project.data, project.words)
