"""The curves of a training or a tuning, finished or not."""

import numpy as np
import streamlit as st

from recsys_core.evaluation import MEASURES, WATCHED_CHOICES, WATCHED_RATINGS, Run, Training, Tuning
from recsys_core.figures import grid_heatmap, learning_curve, search_progress, sweep_curve
from recsys_core.ui.widgets.charts import chart


def main_measure(training: Run | Training) -> str:
    return "rmse" if training.algorithm.predicts_ratings(training.trial.train.kind) else "auc"


def show_curve(training: Run | Training, measure: str | None = None) -> None:
    trial, measure = training.trial, measure or main_measure(training)
    figure = learning_curve(list(training.curve), measure, trial.watched_yardsticks, training.algorithm.epoch_count)
    chart(figure, f"{measure.upper()} by epoch")
    validation, notes = trial.rehearsal.watched[1], ["Lower is better." if measure == "rmse" else "Higher is better."]
    if trial.rehearsal.train is not trial.train:
        notes.append(
            "These curves follow a twin that is kept from the validation rows; the tested model learns from those too."
        )
    elif not trial.split.too_small:
        notes.append("Held out means the validation rows here; the verdict uses the separate test rows.")
    if measure == "auc" and validation.sampled:
        users = len(set(validation.to_rank.user.tolist()))
        notes.append(f"Measured on a sample of {users:,} {trial.train.words.users}; the band is its 95% interval.")
    elif measure == "rmse" and len(trial.rehearsal.watched[0].to_rate) < len(trial.rehearsal.train):
        notes.append(f"Each curve is measured on a random sample of up to {WATCHED_RATINGS:,} ratings.")
    if measure == "auc" and trial.rehearsal.watched[0].to_rank.user_counts.max() == WATCHED_CHOICES:
        notes.append(f"The training curve takes up to {WATCHED_CHOICES} choices of each {trial.train.words.user}.")
    st.caption(" ".join(notes))


def show_tuning(tuning: Tuning) -> None:
    measure, varied, candidates = tuning.measure, tuning.varied, tuning.candidates
    if not candidates:
        return
    if not varied:
        figure = search_progress(candidates, measure)
    else:
        figure = sweep_curve(tuning) if len(varied) == 1 else grid_heatmap(candidates, varied, measure)
    chart(figure, f"{tuning.best.algorithm.title}: {MEASURES[measure].label} on {tuning.rows}")
    notes = [f"{'Lower' if MEASURES[measure].lower_is_better else 'Higher'} is better."]
    if tuning.sampled:
        notes.append(f"Measured on a sample of users, to within ±{tuning.best.margin:.3f} (95%).")
    if failed := sum(np.isnan(one.score) for one in candidates):
        notes.append(f"{failed} diverged or were too costly, and are left blank.")
    st.caption(" ".join(notes))
