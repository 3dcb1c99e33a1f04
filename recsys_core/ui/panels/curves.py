"""The learning curve of a run, finished or not."""

import streamlit as st

from recsys_core.evaluation.run import Run, Training
from recsys_core.evaluation.trial import WATCHED_RATINGS
from recsys_core.figures.curves import learning_curve
from recsys_core.ui.charts import chart


def main_measure(training: Run | Training) -> str:
    return "rmse" if training.algorithm.rates and training.trial.train.kind == "ratings" else "auc"


def show_curve(training: Run | Training, measure: str | None = None) -> None:
    trial, measure = training.trial, measure or main_measure(training)
    figure = learning_curve(list(training.curve), measure, trial.watched_yardsticks, training.algorithm.epoch_count)
    chart(figure, f"{measure.upper()} by epoch, on training and held-out rows")
    validation, notes = trial.watched[1], ["Lower is better." if measure == "rmse" else "Higher is better."]
    if not trial.split.too_small:
        notes.append("Held out means the validation rows here; the verdict uses the separate test rows.")
    if measure == "auc" and validation.sampled:
        users = len(set(validation.to_rank.user.tolist()))
        notes.append(f"Measured on a sample of {users:,} {training.words.users}; the band is its 95% interval.")
    elif measure == "rmse" and len(trial.watched[0].to_rate) < len(trial.train):
        notes.append(f"Each curve is measured on a random sample of up to {WATCHED_RATINGS:,} ratings.")
    st.caption(" ".join(notes))
