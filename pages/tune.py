import streamlit as st

from recsys_core.ui.panels.progress import show_progress
from recsys_core.ui.panels.tuning import show_controls, show_outcome
from recsys_core.ui.visit import enter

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
