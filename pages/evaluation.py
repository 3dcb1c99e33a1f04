import streamlit as st

from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.evaluation import show_periods, show_scores, show_sections
from recsys_core.ui.widgets.coach import show_diagnosis
from recsys_core.ui.widgets.goal import show_goal
from recsys_core.ui.widgets.verdict import show_verdict
from recsys_core.ui.widgets.worth import show_worth

visit, run = enter_with_run("Evaluation")
show_goal(visit, run)
show_verdict(run)
show_diagnosis(visit.workspace, run)
show_scores(run)
show_worth(run)
periods = st.container()
show_sections(visit.view, run)
with periods:  # last, since it trains twice more
    show_periods(visit, run)
