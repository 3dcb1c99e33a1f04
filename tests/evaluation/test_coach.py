from dataclasses import replace

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.algorithms import check_affordable, configure
from recsys_core.evaluation.coach import Fault, diagnose, diagnose_failure
from recsys_core.evaluation.trial import Trial
from recsys_core.limits import python_limits
from tests.evaluation.worlds import run_on, world

TRIALS = {key: Trial(rc.split(rc.load_sample(key), "random")) for key in ("films", "shop", "tutorial", "albums")}


@pytest.mark.parametrize(
    ("sample", "name"),
    [
        (key, name)
        for key, trial in TRIALS.items()
        for name, one in rc.ALGORITHMS.items()
        if one.accepts(trial.train.kind)
    ],
)
def test_a_healthy_run_gets_no_diagnosis(sample, name):
    assert diagnose(run_on(TRIALS[sample], name)) is None


@pytest.mark.parametrize(
    ("sample", "name", "settings", "title"),
    [
        ("films", "biased_mf", {"regularization": 0, "epochs": 100}, "Overfitting since epoch"),
        ("shop", "bpr", {"regularization": 0, "epochs": 600}, "Overfitting since epoch"),
        ("films", "biased_mf", {"epochs": 15}, "Still improving"),
        ("shop", "bpr", {"epochs": 25}, "Still improving"),
        ("films", "biased_mf", {"regularization": 2}, "The factors shrank to nothing"),
        ("shop", "ials", {"regularization": 5000}, "The factors shrank to nothing"),
        ("shop", "ppmi", {"popularity_weight": 10}, "Everybody gets the same list"),
        ("shop", "bpr", {"initial_spread": 0}, "Everybody gets the same list"),
    ],
)
def test_each_fault_is_named_and_its_remedy_helps(sample, name, settings, title):
    run = run_on(TRIALS[sample], name, **settings)
    diagnosis = diagnose(run)
    assert diagnosis.title.startswith(title)
    before, after = run.result.summary, run_on(TRIALS[sample], name, **settings | diagnosis.remedy).result.summary
    assert after["rmse"] < before["rmse"] if "rmse" in before else after["auc"] > before["auc"]


@pytest.mark.parametrize("name", ["mf", "biased_mf", "bpr"])
def test_divergence_comes_with_a_rate_that_works(name):
    with pytest.raises(rc.TrainingError) as failure:
        run_on(world(), name, learning_rate=10)
    diagnosis = diagnose_failure(failure.value)
    assert diagnosis.title == "Diverged"
    assert np.isfinite(run_on(world(), name, **diagnosis.remedy).result.summary["auc"])


def test_a_rating_model_is_the_wrong_algorithm_for_clicks_and_for_ratings_that_are_all_alike():
    with pytest.raises(rc.TrainingError) as failure:
        run_on(TRIALS["shop"], "mf")
    data = world()
    alike = replace(data, value=np.where(np.arange(len(data)) % 50, 5.0, 4.0))
    for diagnosis in (diagnose_failure(failure.value), diagnose(run_on(alike, "biased_mf"))):
        assert (diagnosis.title, diagnosis.remedy) == ("The wrong algorithm for this data", {"algorithm": "bpr"})


def test_neighbours_are_the_wrong_algorithm_for_very_sparse_ratings():
    diagnosis = diagnose(run_on(world(users=2000, items=1500, share=0.002), "user_knn"))
    assert "no neighbour" in diagnosis.message


def test_a_job_past_the_budget_is_offered_smaller_settings_that_fit():
    train, limits = TRIALS["films"].train, replace(python_limits(), job_seconds=5)
    huge = configure("bpr", train, factors=512, epochs=5000)
    with pytest.raises(rc.TrainingError) as refusal:
        check_affordable(huge, train, limits)
    diagnosis = diagnose_failure(refusal.value)
    assert diagnosis.fault is Fault.TOO_LARGE and diagnosis.remedy
    check_affordable(replace(huge, **diagnosis.remedy), train, limits)
    check_affordable(configure("bpr", train), train, limits)
