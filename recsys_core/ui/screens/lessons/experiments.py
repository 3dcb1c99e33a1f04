"""An experiment: its question, its prepared runs, and what they showed."""

import pandas as pd
import streamlit as st

from recsys_core.algorithms import ALGORITHMS, trained
from recsys_core.data import SAMPLES
from recsys_core.errors import TrainingError
from recsys_core.evaluation import MEASURES, Recipe, Run, declared_text, with_interval
from recsys_core.figures import DISTINCT, interval_bars, learning_curve, overlaid_curves
from recsys_core.lessons import EXPERIMENTS, SEEDS, Experiment, seeded
from recsys_core.server import sample_runs
from recsys_core.ui.frame.navigation import page
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.screens.compare.selection import Focus
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.job_button import job_button
from recsys_core.ui.widgets.text import lead
from recsys_core.workspace import Workspace, tasks

_CURVE_HEIGHT = 310
_RUN_COLOURS = DISTINCT[4], DISTINCT[6], DISTINCT[7]  # unlike those of the training and held-out curves beside them


def show_experiments(visit: Visit) -> None:
    workspace, view = visit.workspace, visit.view
    titles = {name: one.title for name, one in EXPERIMENTS.items()}
    experiment = EXPERIMENTS[view.choice("experiment", "Experiment", titles, st.pills, label_visibility="collapsed")]
    st.subheader(experiment.question, anchor=False)
    st.markdown(f"**Look for this.** {experiment.look_for}")

    with st.container(horizontal=True, vertical_alignment="center"):
        action = st.container(width="content")
        seeds = {seed: f"Seed {seed}" for seed in SEEDS}
        seed = view.choice("seed", "Seed", seeds, st.selectbox, label_visibility="collapsed", width=120)
        st.caption(
            f"On the sample “{SAMPLES[experiment.sample].title}”. Another seed hides other rows and starts elsewhere."
        )

    runs = finished_runs(workspace, experiment, seed)
    linked = view.take("run") == "on"
    view.carry("run", "on" if runs else "")
    if runs:
        if action.button("Explore these runs", icon=":material/leaderboard:"):
            explore(workspace, experiment, runs)
        show_results(workspace, experiment, seed, runs)
    else:
        with action:
            wanted = job_button("Run it", f"run/{experiment.title}", disabled=bool(visit.job))
        if wanted or linked:
            start(workspace, experiment, seed)
            st.rerun()
    show_prepared(experiment, runs)


def finished_runs(workspace: Workspace, experiment: Experiment, seed: int) -> dict[str, Run] | None:
    project = workspace.projects.get(experiment.sample)
    if project is None or (experiment.doomed and _failure_key(experiment, seed) not in project.refusals):
        return None
    return experiment.found_among(project.runs, seed)


def _failure_key(experiment: Experiment, seed: int) -> str:
    return f"{experiment.title}/{seed}"


def start(workspace: Workspace, experiment: Experiment, seed: int) -> None:
    """The runs join those of the sample. The data and the run that the visitor has selected stay selected."""
    selected, project = workspace.current, workspace.switch_to(experiment.sample)
    try:
        tasks.ensure_first_run(workspace)
        if experiment.doomed:
            project.refusals[_failure_key(experiment, seed)] = _attempt(
                experiment.sample, seeded(experiment.doomed, seed)
            )
        tasks.train_several(workspace, experiment.to_train(seed), experiment.title)
    finally:
        workspace.current = selected


def _attempt(sample: str, recipe: Recipe) -> str:
    """It takes its turn in the queue, but its failure is a result, and so raises no alarm on the page."""
    train = sample_runs.sample_trial(sample, recipe).train
    algorithm = recipe.goal.configure(recipe.algorithm, train, **recipe.settings)
    try:
        tasks.wait_for(lambda: trained(algorithm, train, recipe.seed), algorithm.cost(train))
    except TrainingError as error:
        return f"The largest left no model at all. {error}"
    return "The largest rate did not diverge this time."


def show_prepared(experiment: Experiment, runs: dict[str, Run] | None) -> None:
    """The plan, which gains the results once there are any."""
    recipes = {**experiment.prepared, **({"Far too large": experiment.doomed} if experiment.doomed else {})}
    table = pd.DataFrame(
        {"Run": name, "Algorithm": ALGORITHMS[one.algorithm].title, "Settings": _changes(one)}
        | {
            MEASURES[measure].label: with_interval(
                measure, runs[name].result.interval(measure) if name in runs else None
            )
            for measure in experiment.measures
            if runs
        }
        for name, one in recipes.items()
    )
    helps = {one.label: st.column_config.TextColumn(help=one.definition) for one in MEASURES.values()}
    st.dataframe(table, hide_index=True, column_config=helps, height="content", row_height=30, alt="The prepared runs")


def _changes(recipe: Recipe) -> str:
    declared = ALGORITHMS[recipe.algorithm].declared()
    changes = [f"{declared[name].label}: {declared_text(value)}" for name, value in recipe.settings.items()]
    return (
        ", ".join(changes + ([] if recipe.plan.method == "random" else [f"Split: {recipe.plan.declared.label}"]))
        or "Defaults"
    )


def show_results(workspace: Workspace, experiment: Experiment, seed: int, runs: dict[str, Run]) -> None:
    failure = workspace.projects[experiment.sample].refusals.get(_failure_key(experiment, seed), "")
    lead(f"{experiment.answer(*runs.values())} {failure}")
    if experiment.curves:
        _show_curves(runs)
        return
    panels = st.grid(len(experiment.measures), min_column_width=340)
    yardsticks = {name for name, run in runs.items() if run.algorithm.is_yardstick}
    for measure in experiment.measures:
        intervals = {name: one for name, run in runs.items() if (one := run.result.interval(measure))}
        with panels.container():
            figure = interval_bars(intervals, measure, yardsticks)
            figure.update_layout(
                height=230, yaxis_tickfont_size=14, xaxis_tickformat=".0%" if MEASURES[measure].is_share else ""
            )
            chart(figure, f"{MEASURES[measure].label} of each run, with its 95% interval")
    st.caption("On the test rows. The bars are 95% intervals from resampling people.")


def _show_curves(runs: dict[str, Run]) -> None:
    name, last = list(runs.items())[-1]
    yardsticks, panels = last.trial.watched_yardsticks, st.grid(2, min_column_width=340)
    with panels.container(gap="xsmall"):
        st.markdown("**Error on held-out ratings**")
        colours = dict(zip(runs, _RUN_COLOURS, strict=False))
        figure = overlaid_curves({name: run.curve for name, run in runs.items()}, "rmse", yardsticks, colours)
        chart(
            figure.update_layout(height=_CURVE_HEIGHT, xaxis_type="linear", xaxis_dtick=10),
            "Held-out RMSE of each run, by epoch",
        )
    with panels.container(gap="xsmall"):
        st.markdown(f"**{name}: training against held out**")
        figure = learning_curve(last.curve, "rmse", yardsticks, last.algorithm.epoch_count, _CURVE_HEIGHT)
        chart(figure, f"{name}: RMSE by epoch")


def explore(workspace: Workspace, experiment: Experiment, runs: dict[str, Run]) -> None:
    project = workspace.switch_to(experiment.sample)
    names = tuple(project.name_of(Recipe.of(run)) or "" for run in runs.values())
    project.select(names[0])
    st.session_state.compare_focus, st.session_state.compare_section = Focus(project.key, names), "board"
    st.switch_page(page("compare"))
