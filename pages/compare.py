import streamlit as st

from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.compare import runs as side_by_side
from recsys_core.ui.screens.compare.folds import show_folds
from recsys_core.ui.screens.compare.predictions import show_predictions
from recsys_core.ui.screens.compare.selection import compared_runs, show_train_all
from recsys_core.ui.screens.compare.tune import show_tune
from recsys_core.ui.widgets.coach import show_failure
from recsys_core.ui.widgets.progress import show_progress

SECTIONS = {
    "board": "Leaderboard",
    "tune": "Tune",
    "folds": "Cross-validation",
    "curves": "Curves",
    "settings": "Settings",
    "lists": "Lists",
    "predictions": "Predictions",
}

visit, run = enter_with_run("Compare", own_progress=True)
status = st.container()
opening = st.session_state.pop("compare_section", None)
if opening:
    visit.view.set("section_compared", opening)
section = visit.view.choice("section_compared", "Section", SECTIONS, label_visibility="collapsed")
with status:
    show_failure(visit.workspace, visit.project)
    if visit.job and section != "tune":
        show_progress(visit.workspace)

runs = compared_runs(visit, run)
own = {name: one for name, one in visit.project.submissions.items() if one.trial.ground == run.trial.ground}
if section == "tune":
    show_tune(visit, run)
elif section == "predictions":
    show_predictions(visit, run, own)
elif section == "folds":
    show_folds(visit, runs)
else:
    show_train_all(visit, run, runs)
    if section == "board":
        side_by_side.show_leaderboard(runs, own, visit.view)
    elif section == "curves":
        side_by_side.show_curves(runs)
    elif section == "settings":
        side_by_side.show_settings(runs)
    else:
        side_by_side.show_lists(runs, visit.view)
