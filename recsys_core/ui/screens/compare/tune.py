"""Starting a sweep, a grid or a search, and showing what it found."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from recsys_core.algorithms import ALGORITHMS, Algorithm
from recsys_core.data import listed
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import (
    DEFAULT_SECONDS,
    MEASURES,
    USUAL_FOLDS,
    Judge,
    Recipe,
    Run,
    Subject,
    Tuning,
    TuningPlan,
    deciding_measure,
    declared_text,
    search_space,
    typed_values,
)
from recsys_core.exports import csv_bytes
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.curves import show_tuning
from recsys_core.ui.widgets.job_button import job_button
from recsys_core.ui.widgets.progress import show_progress
from recsys_core.ui.widgets.text import aside, lead, problem
from recsys_core.ui.widgets.verdict import show_verdict
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import tune

_MODES = {"search": "Find good settings", "sweep": "Sweep one setting", "grid": "Grid of two settings"}
MOST_FOLDS = 10


def show_tune(visit: Visit, run: Run) -> None:
    controls, result = st.columns([1, 2], gap="large")
    with controls:
        base = _show_controls(visit, run)
    tuning = visit.project.tuning
    with result:
        if visit.job:
            show_progress(visit.workspace, with_chart=True)
        elif tuning and (tuning.plan.recipe.algorithm, tuning.plan.recipe.ground) == (base.name, run.trial.ground):
            _show_outcome(visit, tuning)
        else:
            _show_space(base, run)


def _show_controls(visit: Visit, run: Run) -> Algorithm:
    """Returns the algorithm as tuning starts from it."""
    view, trial, train = visit.view, run.trial, run.trial.train
    titles = {name: one.title for name, one in ALGORITHMS.items() if one.suits(train) and search_space(one, train)}
    name = view.choice(
        "tuned", "Algorithm", titles, st.selectbox, run.algorithm.name if run.algorithm.name in titles else None
    )
    starts = {"default": "Accurate"} | ({"textbook": "Textbook"} if ALGORITHMS[name].textbook_for(train) else {})
    starts |= {"run": "This run"} if name == run.algorithm.name else {}
    start = view.choice("from", "Start from", starts) if len(starts) > 1 else "default"
    base = run.algorithm if start == "run" else trial.goal.configure(name, train, start)
    mode = view.choice("mode", "How", dict(list(_MODES.items())[: len(search_space(type(base), train)) + 1]), st.radio)
    plan = TuningPlan(replace(Recipe.of(run), algorithm=name, settings=base.settings))
    if mode == "search":
        plan = replace(plan, seconds=view.slider("seconds", "Seconds to spend", 5, 60, DEFAULT_SECONDS))
        is_ready = True
    else:
        values = _choose_values(view, base, run, list(_MODES).index(mode))
        plan, is_ready = _choose_scoring(view, replace(plan, values=values or {}), base, run), values is not None
    needs_split = plan.judge is not Judge.FOLDS and trial.split.too_small
    disabled = bool(visit.job) or needs_split or not is_ready
    if job_button(_MODES[mode], "tune", disabled):
        tune(visit.workspace, plan)
        st.rerun()
    if needs_split:
        st.caption("This data is too small to split. A sweep can still be scored by cross-validation.")
    return base


def _choose_values(view: View, base: Algorithm, run: Run, count: int) -> dict[str, tuple[Any, ...]] | None:
    """None while some typed values cannot be used, which is then said."""
    declared = {name: one for name, one in base.declared_for(run.trial.train).items() if one.form != "flag"}
    order = sorted(declared, key=lambda name: not declared[name].search)
    values: dict[str, tuple[Any, ...]] = {}
    is_usable = True
    for number, label in enumerate(["Setting", "Second setting"][:count], 1):
        left = {name: declared[name].label for name in order if name not in values}
        name = view.choice(f"vary{number}", label, left, st.selectbox)
        usual = declared[name].search or declared[name].choices or [base.settings[name] or 0]
        if (linked := view.take(f"values{number}")) is not None:
            view.set(f"values/{base.name}/{name}", linked)
        tie = view.tie(f"values/{base.name}/{name}", ", ".join(map(declared_text, usual)))
        text = (
            st.text_input(
                f"Values of {left[name].lower()}",
                max_chars=300,
                help="Such as “10, 20, 40”, or “10 to 100 by 10”.",
                **tie,
            )
            or ""
        )
        view.carry(f"values{number}", text)
        try:
            values[name] = typed_values(text, name, declared[name])
        except (DataError, TrainingError) as error:
            problem("These values cannot be used", str(error))
            values[name], is_usable = (), False
    return values if is_usable else None


def _choose_scoring(view: View, plan: TuningPlan, base: Algorithm, run: Run) -> TuningPlan:
    train = run.trial.train
    able = {
        name: one.label
        for name, one in MEASURES.items()
        if one.subject is Subject.LISTS or base.predicts_ratings(train.kind)
    }
    deciding = deciding_measure(base, train)
    measure = view.choice(f"measure_{deciding}", "Measure", able, st.selectbox, deciding)
    judge = Judge[
        view.choice("scored_on", "Scored on", {one.name.lower(): one.value for one in Judge}, st.selectbox).upper()
    ]
    folds = view.slider("folds", "Folds", 2, MOST_FOLDS, USUAL_FOLDS) if judge is Judge.FOLDS else USUAL_FOLDS
    return replace(plan, measure=measure, judge=judge, folds=folds)


def _show_space(base: Algorithm, run: Run) -> None:
    lead("Tuning tries settings on the validation rows, and keeps the first ones unless others beat them there.")
    rows = [
        (base.declared()[name].label, declared_text(base.settings[name]), ", ".join(map(declared_text, values)))
        for name, values in search_space(type(base), run.trial.train).items()
    ]
    st.table(
        pd.DataFrame(rows, columns=["Setting", "Starts at", "A search tries"]), hide_index=True, border="horizontal"
    )
    st.caption("The winner becomes a normal run, judged on test rows that took no part in choosing it.")


def _show_outcome(visit: Visit, tuning: Tuning) -> None:
    lead(_finding(tuning))
    if tuning.stopped:
        never = [", ".join(declared_text(one.settings[name]) for name in tuning.varied) for one in tuning.untried]
        problem(
            "It was stopped before the end",
            f"Never tried: {'; '.join(never)}." if never else "The search had time left.",
            False,
        )
    show_tuning(tuning)
    table = tuning.to_frame().round(6)
    with st.expander("As a table", type="compact"):
        st.dataframe(table, hide_index=True, height="content")
    st.download_button(
        "Table as CSV", csv_bytes(table), "sweep.csv", "text/csv", icon=":material/download:", on_click="ignore"
    )
    winner = replace(tuning.plan.recipe, settings=tuning.best.algorithm.settings)
    if tuning.start is None:
        aside("These scores rest on test rows too, so they are for a report. No run was made from the best.")
    elif run := visit.project.runs.get(visit.project.name_of(winner) or ""):
        st.markdown("**On the test rows**")
        show_verdict(run)


def _finding(tuning: Tuning) -> str:
    start, best, measure = tuning.start, tuning.best, MEASURES[tuning.measure]
    title, declared = best.algorithm.title, best.algorithm.declared()
    if best.failure:
        return f"None of these settings could be trained. {best.failure}"
    if best is start:
        others = sum(one is not start for one in tuning.candidates)
        return f"{title} stays as it was: none of the {others} other settings beat it on the validation rows."
    names = tuning.varied or [
        name for name, value in best.algorithm.settings.items() if start and value != start.algorithm.settings[name]
    ]
    changes = listed(
        [
            f"{declared[name].label.lower()} {declared_text(best.algorithm.settings[name], declared[name].choices)}"
            for name in names
        ]
    )
    before = f", against {start.score:.4f} at the start" if start and not start.failure else ""
    return f"{title} does best with {changes}: {measure.label} {best.score:.4f} on {tuning.rows}{before}."
