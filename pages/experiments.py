import streamlit as st

from recsys_core.data import SAMPLES
from recsys_core.lessons import EXPERIMENTS, SEEDS
from recsys_core.ui.frame.visit import enter
from recsys_core.ui.screens.lessons import experiments
from recsys_core.ui.screens.lessons.projector import fit_projector

visit = enter("Experiments", selectors=False, first_run=False)
fit_projector()
workspace, view = visit.workspace, visit.view

titles = {name: one.title for name, one in EXPERIMENTS.items()}
experiment = EXPERIMENTS[view.choice("experiment", "Experiment", titles, label_visibility="collapsed")]
st.subheader(experiment.question, anchor=False)
st.markdown(f"**Look for this.** {experiment.look_for}")

with st.container(horizontal=True, vertical_alignment="center"):
    action = st.container(width="content")
    seeds = {seed: f"Seed {seed}" for seed in SEEDS}
    seed = view.choice("seed", "Seed", seeds, st.selectbox, label_visibility="collapsed", width=120)
    st.caption(
        f"On the sample “{SAMPLES[experiment.sample].title}”. Another seed hides other rows and starts elsewhere."
    )

runs = experiments.finished_runs(workspace, experiment, seed)
linked = view.take("run") == "on"
view.carry("run", "on" if runs else "")
if runs:
    if action.button("Explore these runs", icon=":material/leaderboard:"):
        experiments.explore(workspace, experiment, runs)
    experiments.show_results(workspace, experiment, seed, runs)
elif action.button("Run it", type="primary", icon=":material/play_arrow:", disabled=bool(visit.job)) or linked:
    experiments.start(workspace, experiment, seed)
    st.rerun()
experiments.show_prepared(experiment, runs)
