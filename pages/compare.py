import streamlit as st

from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens import compare
from recsys_core.workspace import tasks

visit, run = enter_with_run("Compare")
workspace, everything = visit.workspace, visit.project.runs
runs = {name: other for name, other in everything.items() if other.trial.ground == run.trial.ground}

if visit.view.take("all") == "on":
    st.session_state.compare_next = True
if not visit.job and st.session_state.pop("compare_next", False):
    tasks.compare_all(workspace)
    st.rerun()
visit.view.carry("all", "on" if compare.has_every_algorithm(runs) else "")

with st.container(horizontal=True, vertical_alignment="center"):
    st.button(
        "Train every algorithm",
        type="primary",
        icon=":material/play_arrow:",
        disabled=bool(visit.job),
        on_click=tasks.compare_all,
        args=(workspace,),
    )
    tested = "" if run.trial.split.too_small else f" These runs were all tested on {run.trial.split.tested_on}."
    others = len(everything) - len(runs)
    left_out = (
        f" {others} with another split or goal {'is' if others == 1 else 'are'} left out: select one to see them."
    )
    st.caption(f"With default settings.{tested}{left_out if others else ''}")

sections = {
    "board": "Leaderboard",
    "curves": "Curves",
    "settings": "Settings that differ",
    "lists": "Lists side by side",
}
section = visit.view.choice("section_compared", "Section", sections, label_visibility="collapsed")
if section == "board":
    compare.show_leaderboard(runs, visit.view)
elif section == "curves":
    compare.show_curves(runs)
elif section == "settings":
    compare.show_settings(runs)
else:
    compare.show_lists(runs, visit.view)
