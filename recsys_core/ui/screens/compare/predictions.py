"""Predictions to hand in, and a visitor's own to score."""

from functools import partial

import streamlit as st

from recsys_core.evaluation import Recipe, Run, Submission, largest_differences
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.download import download_button
from recsys_core.ui.widgets.text import lead
from recsys_core.ui.widgets.uploader import take_upload
from recsys_core.workspace import predictions


def show_predictions(visit: Visit, run: Run, submissions: dict[str, Submission]) -> None:
    workspace, recipe, words = visit.workspace, Recipe.of(run), run.words
    cost, grid = run.algorithm.cost(run.trial.train), st.grid(3, min_column_width=250)
    what = "predicted rating" if run.model.predicts_ratings else "score"
    with grid.card("This run's rows and predictions"):
        st.caption(f"The test rows with the {what} of each, and the training rows to give your own code.")
        with st.container(horizontal=True):
            for label, name, make in (
                ("Test predictions", "test_predictions.csv", predictions.test_predictions),
                ("Training rows", "training_rows.csv", predictions.training_rows),
            ):
                download_button(workspace, visit.project, label, name, partial(make, recipe), cost)
    with grid.card("Predict your pairs"):
        st.caption(
            f"Upload {words.users} and {words.items}, a pair a row. The same rows come back with this run's {what}."
        )
        take_upload(
            "Pairs", "pairs", partial(predictions.predict_pairs, workspace, recipe, cost), label_visibility="collapsed"
        )
    with grid.card("Score your own predictions"):
        rated = "for every test row, or " if run.trial.train.kind == "ratings" else ""
        st.caption(
            f"Upload {words.user}, {words.item} and value: {rated}for each {words.user}'s top {words.items}. "
            "They join the leaderboard."
        )
        take_upload(
            "Predictions", "predictions", partial(predictions.submit, workspace, recipe), label_visibility="collapsed"
        )
    if submissions:
        _show_differences(visit, run, submissions)


def _show_differences(visit: Visit, run: Run, submissions: dict[str, Submission]) -> None:
    names = {name: name for name in reversed(submissions)}
    name = st.selectbox("Your predictions", list(names)) if len(names) > 1 else next(iter(names))
    own = submissions[name]
    finding = own.verdict.ratings or own.verdict.lists
    lead(f"{name}: {finding.sentence}")
    if (table := largest_differences(own, run)) is not None:
        st.text(f"Where it differs most from {visit.project.selected}")
        st.dataframe(table, hide_index=True, height="content")
    elif own.result.errors:
        st.caption("Select a run that predicts ratings, to see the cells in which yours differ most from it.")
