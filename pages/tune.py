import streamlit as st

from recsys_core.ui.frame.visit import enter
from recsys_core.ui.screens.tune import show_controls, show_outcome
from recsys_core.ui.widgets.progress import show_progress

visit = enter("Tune", own_progress=True)
project = visit.project

controls, result = st.columns([1, 2], gap="large")
with controls:
    base = show_controls(visit)
with result:
    if visit.job:
        show_progress(visit.workspace, visit.job, with_chart=True)
    else:
        show_outcome(project, base)
