from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.algorithms import configure
from recsys_core.data.split_methods import Part
from recsys_core.evaluation import Goal
from recsys_core.evaluation.comparison import by_activity, differing_settings, leaderboard
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.run import Training
from recsys_core.evaluation.search import Tuner
from recsys_core.evaluation.trial import Trial
from tests.evaluation.worlds import run_on, world


def with_other_test_rows(split):
    """The same rows, with other ratings in the test."""
    value = np.where(split.cut.events == Part.TEST, 6 - split.data.value, split.data.value)
    return replace(split, data=replace(split.data, value=value))


@pytest.mark.parametrize("method", ["random", "period"])
@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_changing_the_test_rows_changes_no_model_and_no_curve(name, method):
    split = rc.split(world(), method)
    one, other = (run_on(Trial(each, Goal.of(split.train)), name) for each in (split, with_other_test_rows(split)))
    everybody = np.arange(len(split.data.users))
    assert one.algorithm == other.algorithm
    np.testing.assert_array_equal(one.model.score_table(everybody), other.model.score_table(everybody))
    np.testing.assert_equal(one.curve, other.curve)
    assert one.result.summary != other.result.summary


@pytest.mark.parametrize("name", ["biased_mf", "ials"])
def test_changing_the_test_rows_changes_no_tuned_setting(name):
    split = rc.split(world())
    tuners = [
        Tuner(Trial(each).rehearsal.rounds, configure(name, each.train))
        for each in (split, with_other_test_rows(split))
    ]
    one, other = (list(islice(tuner.search(), 12)) for tuner in tuners)
    assert one == other
    assert len({candidate.algorithm for candidate in one}) == 12


@pytest.mark.parametrize("name", ["biased_mf", "bpr", "ials"])
def test_watching_a_run_does_not_change_it(name):
    run = run_on(world(), name)
    unwatched = rc.fit(name, run.trial.train)
    np.testing.assert_array_equal(run.model.h, unwatched.h)
    assert rc.evaluate(unwatched, run.trial.split.test)["ndcg"] == run.result.summary["ndcg"]


def test_the_curve_ends_on_the_validation_figures():
    run = run_on(Trial(rc.split(world(), "random"), Goal(3)), "biased_mf")
    expected = rc.evaluate(run.model, run.trial.split.validation)
    assert run.curve[-1].epoch == run.algorithm.epochs
    assert run.curve[-1].validation.rmse == pytest.approx(expected["rmse"])
    assert run.curve[-1].validation.auc == pytest.approx(expected["auc"])


def test_when_the_model_learns_from_the_validation_rows_the_curve_follows_a_twin_that_does_not():
    run = run_on(Trial(split := rc.split(world(), "period")), "biased_mf")
    twin = rc.fit("biased_mf", split.before_validation, **run.algorithm.settings)
    assert run.curve[-1].validation.rmse == pytest.approx(rc.evaluate(twin, split.validation)["rmse"])
    assert len(run.model.train) == len(split.before_validation) + len(split.validation)


def test_a_stopped_run_is_reproduced_by_its_settings():
    trial = Trial(rc.split(world()))
    training = Training(trial, configure("bpr", trial.train))
    assert list(islice(training, 7))[-1] == 7
    run = training.finish()
    np.testing.assert_array_equal(run.model.h, rc.fit("bpr", trial.train, **Recipe.of(run).settings).h)


def test_a_refit_offers_nothing_that_was_held_out():
    run = run_on(world(kind="clicks"), "ials")
    owned = run.trial.split.data.to_frame()
    assert len(run.model.recommend().merge(owned, on=["user", "item"]))
    assert run.refit().recommend().merge(owned, on=["user", "item"]).empty


def test_a_grid_tries_each_cell_and_finds_the_one_with_the_best_validation_result():
    split = rc.split(world(), "random")
    tuner = Tuner(Trial(split).rehearsal.rounds, configure("biased_mf", split.train, factors=2, learning_rate=0.01))
    list(tuner.grid({"factors": [2, 8], "learning_rate": [0.01, 0.03, 10]}))
    truth = {
        (factors, rate): rc.evaluate(
            rc.fit("biased_mf", split.before_validation, factors=factors, learning_rate=rate), split.validation
        )
        for factors in (2, 8)
        for rate in (0.01, 0.03)
    }
    best = tuner.best
    assert (best.algorithm.factors, best.algorithm.learning_rate) == min(truth, key=lambda cell: truth[cell]["rmse"])
    assert sum("diverged" in one.failure for one in tuner.tried.values()) == 2


def test_tuning_keeps_the_defaults_unless_they_are_beaten():
    split = rc.split(world())
    tuner = Tuner(Trial(split).rehearsal.rounds, configure("item_knn", split.train))
    list(tuner.grid({"neighbors": [1, 5000]}))  # one is worse, and the other ties: nobody has that many ratings
    assert tuner.best.algorithm == tuner.base
    assert rc.tune("item_knn", split, seconds=0) == tuner.base.settings


def test_tiny_data_cannot_be_tuned():
    with pytest.raises(rc.DataError, match="too small"):
        rc.tune("mf", rc.split(rc.load_sample("tutorial")))


def test_only_runs_on_one_split_are_compared():
    trial = Trial(rc.split(world(kind="clicks")))
    runs = {"plain": run_on(trial, "popularity"), "few": run_on(trial, "bpr", epochs=9), "many": run_on(trial, "bpr")}
    assert leaderboard(runs, "ndcg")["Run"][0] == "many"
    assert list(differing_settings(runs).index) == ["Algorithm", "Epochs"]
    with pytest.raises(ValueError, match="same split"):
        leaderboard(runs | {"other": run_on(Trial(rc.split(world(kind="clicks"), "last")), "bpr")}, "ndcg")


def test_light_and_heavy_users_match_a_plain_evaluation():
    run = run_on(world(), "biased_mf")
    table, test = by_activity(run, "rmse"), run.trial.split.test
    most = int(table.index[0].split("–")[1])
    light = test.subset(run.trial.train.user_counts[test.user] <= most)
    assert table.iloc[0, 0] == pytest.approx(rc.evaluate(run.model, light)["rmse"])


def test_the_training_curve_s_sample_of_choices_gives_the_auc_of_them_all():
    trial = Recipe("ials").new_trial(rc.load_sample("films"))
    run, watched = Training(trial, trial.settled("ials", {})).complete(), trial.rehearsal.watched[0].to_rank
    liked, scores, exact = trial.train.choices(trial.goal.liked), run.model.scores().to_numpy(), []
    for user in np.flatnonzero(watched.user_counts):
        rivals = np.setdiff1d(trial.train.catalogue.items, trial.train.item[trial.train.rows_of(user)])
        own = scores[user, liked.item[liked.rows_of(user)]]
        exact.append(np.searchsorted(np.sort(scores[user, rivals]), own).mean() / len(rivals))
    assert watched.user_counts.max() == 30 < liked.user_counts.max()
    assert run.curve[-1].training.auc == pytest.approx(np.mean(exact), abs=0.002)
