"""A given test file, folds, sweeps and a student's own predictions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recsys_core as rc
from recsys_core.data import folds_of
from recsys_core.evaluation import (
    Goal,
    Recipe,
    Submission,
    Trial,
    Tuner,
    diagnose,
    largest_differences,
    predictions_for,
    read_pairs,
    typed_values,
)
from recsys_core.limits import python_limits
from recsys_core.workspace import mended
from tests.evaluation.worlds import run_on, world
from tests.exports.files import as_csv, run_of

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning")
DATA = world()
ROWS = DATA.to_frame().drop(columns="time").sample(frac=1, random_state=0)
STRANGER = pd.DataFrame({"user": ["new"], "item": ["unheard of"], "value": [3.0]})
TRAIN, TEST = rc.read(ROWS.iloc[1000:]), pd.concat([ROWS.iloc[:1000], STRANGER])


def test_with_a_test_file_the_model_learns_from_every_training_row():
    split = rc.split(TRAIN, test=rc.read(pd.concat([TEST, ROWS.tail(5)])))
    assert split.train.to_frame().equals(TRAIN.to_frame()) and len(split.test) == len(TEST)
    assert "5 more were left out" in split.data.receipt.notes[-1]
    run = run_on(Trial(split, Goal.of(TRAIN)), "item_knn")
    expected = rc.evaluate(rc.fit("item_knn", TRAIN), TEST)
    assert run.result.summary == pytest.approx({name: expected[name] for name in run.result.summary})
    assert Recipe.first(split.data).plan.method == "file"


@pytest.mark.parametrize(("rows", "cause"), [(ROWS.tail(5), "test nothing"), (STRANGER, "Check its columns")])
def test_a_test_file_that_tests_nothing_is_refused(rows, cause):
    with pytest.raises(rc.DataError, match=cause):
        rc.split(TRAIN, test=rc.read(rows, kind="ratings"))


def test_cross_validation_holds_every_pair_out_once():
    table, parts = rc.cross_validate("biased_mf", DATA, folds=4, factors=8), list(folds_of(DATA, 4))
    held = pd.concat([test.to_frame() for _, test in parts])
    assert len(held) == len(DATA) and not held.duplicated(["user", "item"]).any()
    for (train, test), (_, row) in zip(parts, table.iterrows(), strict=True):
        model, rows = rc.fit("biased_mf", train, factors=8), test.to_frame()
        assert row["rmse"] == pytest.approx(np.sqrt(np.mean((model.predict(rows.user, rows.item) - rows.value) ** 2)))
        assert row["ndcg"] == rc.evaluate(model, test)["ndcg"]


@pytest.mark.parametrize("folds", [1, 2.5, 1000, "5"])
def test_a_wrong_number_of_folds_is_refused(folds):
    with pytest.raises(rc.DataError, match="folds must be"):
        rc.cross_validate("baseline", DATA, folds=folds)


@pytest.mark.parametrize(
    ("text", "values"),
    [("40, 10;20 10", (10, 20, 40)), ("10 to 100 by 30", (10, 40, 70, 100)), (" 3 TO 5", (3, 4, 5))],
)
def test_typed_values(text, values):
    assert typed_values(text, "neighbors", rc.ALGORITHMS["user_knn"].declared()["neighbors"]) == values


@pytest.mark.parametrize(
    "text", ["", "ten", "0, 5", "1 to 5000", "5 to 1", "1 to 9 by 0", "nan", "2.5", "1 to 1e308 by 1e-9"]
)
def test_values_that_cannot_be_used_are_refused(text):
    with pytest.raises((rc.DataError, rc.TrainingError)):
        typed_values(text, "neighbors", rc.ALGORITHMS["user_knn"].declared()["neighbors"])


def test_pairs_come_back_in_their_own_order_with_their_repeats():
    model, asked = rc.fit("biased_mf", TRAIN), pd.concat([TEST, TEST.head(3)])
    content = as_csv(asked[["item", "user"]].rename(columns={"item": "movie"}).reset_index(drop=True).reset_index())
    table = predictions_for(model, read_pairs(content, TRAIN))
    assert table[["user", "item"]].to_numpy().tolist() == asked[["user", "item"]].to_numpy().tolist()
    np.testing.assert_allclose(table.predicted, model.predict(asked.user, asked.item), atol=1e-5)
    assert (table.fallback == "yes").tolist() == model.is_fallback(asked.user, asked.item).tolist()


def test_own_ratings_are_scored_as_the_model_that_made_them():
    run = run_on(DATA, "biased_mf")
    rows = run.trial.split.test.to_frame().sample(frac=1, random_state=0)
    own = rows[["user", "item"]].assign(value=run.model.predict(rows.user, rows.item, clip=False))
    assert rc.evaluate(own, run.trial.split.test) == pytest.approx(
        run.result.errors.summary() | {"users": rows.user.nunique()}
    )
    own.iloc[0, 2] = 6 - round(own.iloc[0, 2]) if abs(own.iloc[0, 2] - 3) > 1 else 5
    content = (
        own.assign(real=rows.value).rename(columns={"value": "est"}).to_csv(sep=";", decimal=",", index=False).encode()
    )
    differences = largest_differences(Submission.read("mine.csv", content, run.trial, python_limits()), run)
    assert differences.iloc[0, :2].tolist() == own.iloc[0, :2].tolist() and not differences["Difference"][1:].any()
    with pytest.raises(rc.DataError, match=r"2 of the .* have no prediction"):
        rc.evaluate(own.iloc[2:], run.trial.split.test)


def test_own_lists_are_scored_as_the_model_that_made_them():
    run = run_on(world(kind="clicks"), "ials")
    own, test = run.model.recommend(n=10)[["user", "item", "score"]], run.trial.split.test
    submission = Submission.read("mine.csv", as_csv(own.sample(frac=1, random_state=0)), run.trial, python_limits())
    for name in ("ndcg", "precision", "recall", "map", "hit_rate", "coverage"):
        assert submission.result.summary[name] == pytest.approx(run.result.summary[name])
    assert rc.evaluate(own, run.trial.test.to_rank)["ndcg"] == pytest.approx(run.result.summary["ndcg"])
    with pytest.raises(rc.DataError, match="held-out pairs themselves"):
        rc.evaluate(test.to_frame().drop(columns="time"), test)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(
    st.sampled_from(["biased_mf", "mf", "bpr"]),
    st.sampled_from([0.0, 0.005, 0.05, 2.0]),
    st.sampled_from([2, 10, 100, 400]),
    st.sampled_from([0.002, 0.03, 0.08]),
)
def test_following_the_coach_ends_and_no_worse_than_it_began(name, penalty, epochs, rate):
    recipe = Recipe(name, {"regularization": penalty, "epochs": epochs, "learning_rate": rate}, goal=Goal(3))
    runs = [run_of(recipe, DATA)]
    while diagnosis := diagnose(runs[-1]):
        runs.append(run_of(mended(Recipe.of(runs[-1]), diagnosis.remedy), DATA))
        assert len(runs) < 8
    tuner = Tuner(runs[0].trial.rehearsal.rounds, runs[0].algorithm)
    first, last = (tuner.attempt(run.algorithm).score for run in (runs[0], runs[-1]))
    assert last <= first if tuner.measure == "rmse" else last >= first
