"""Starting a sweep, a grid or a search, and showing what it found."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from recsys_core.algorithms import ALGORITHMS, Algorithm
from recsys_core.evaluation import DEFAULT_SECONDS, MEASURES, Tuning, search_space
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.curves import show_tuning
from recsys_core.ui.widgets.text import lead
from recsys_core.ui.widgets.verdict import show_verdict
from recsys_core.workspace import Project, tune

_MODES = {"search": "Find good settings", "sweep": "Sweep one setting", "grid": "Grid of two settings"}


def show_controls(visit: Visit) -> Algorithm:
    """Returns the algorithm with its defaults, which tuning has to beat."""
    project, view, recipe = visit.project, visit.view, visit.project.recipe
    trial = project.trial_for(recipe)
    titles = {
        name: one.title for name, one in ALGORITHMS.items() if one.suits(trial.train) and search_space(one, trial.train)
    }
    name = view.choice(
        "tuned", "Algorithm", titles, st.selectbox, recipe.algorithm if recipe.algorithm in titles else None
    )
    base = trial.goal.configure(name, trial.train)
    space = search_space(type(base), trial.train)
    mode = view.choice("mode", "How", dict(list(_MODES.items())[: len(space) + 1]), st.radio)
    labels, seconds = {key: base.declared()[key].label for key in space}, DEFAULT_SECONDS
    values: dict[str, Any] = {}
    if mode == "search":
        seconds = view.slider("seconds", "Seconds to spend", 5, 60, DEFAULT_SECONDS)
    for label in ["Setting", "Second setting"][: list(_MODES).index(mode)]:
        left = {key: text for key, text in labels.items() if key not in values}
        key = view.choice(f"vary{len(values) + 1}", label, left, st.selectbox)
        values[key] = space[key]
    st.button(
        _MODES[mode],
        key="tune",
        type="primary",
        icon=":material/play_arrow:",
        disabled=bool(visit.job) or trial.split.too_small,
        on_click=tune,
        args=(visit.workspace, replace(recipe, algorithm=name, settings={}), values, seconds),
    )
    if trial.split.too_small:
        st.caption("Tuning needs held-out rows, and this data is too small to split.")
    return base


def show_outcome(project: Project, base: Algorithm) -> None:
    tuning = project.tuning
    if tuning is None:
        lead("Tuning tries settings on the validation rows, and keeps the defaults unless others beat them there.")
        declared = base.declared()
        rows = [
            (declared[name].label, f"{getattr(base, name):g}", ", ".join(f"{value:g}" for value in values))
            for name, values in search_space(type(base), project.data).items()
        ]
        st.table(
            pd.DataFrame(rows, columns=["Setting", "Default", "Values to try"]), hide_index=True, border="horizontal"
        )
        st.caption("The winner becomes a normal run, judged on test rows that took no part in choosing it.")
        return
    lead(_finding(tuning))
    show_tuning(tuning)
    if run := project.runs.get(project.name_of(tuning.recipe) or ""):
        st.markdown("**On the test rows**")
        show_verdict(run)


def _finding(tuning: Tuning) -> str:
    defaults, best, measure = tuning.candidates[0], tuning.best, MEASURES[tuning.measure]
    title, others = best.algorithm.title, len(tuning.candidates) - 1
    if best is defaults:
        return f"{title} keeps its defaults: none of the {others} other settings beat them on the validation rows."
    changes = ", ".join(
        f"{best.algorithm.declared()[name].label.lower()} {value:g}"
        for name, value in best.algorithm.settings.items()
        if value != getattr(defaults.algorithm, name)
    )
    return (
        f"{title} does best with {changes}: a validation {measure.label} of {best.score:.4f}, "
        f"against {defaults.score:.4f} for the defaults."
    )
