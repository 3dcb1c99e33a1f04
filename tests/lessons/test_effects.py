"""Each experiment shows what its page says to look for, whichever seed is chosen."""

from functools import cache

import pytest

from recsys_core.algorithms import configure, trained
from recsys_core.data.samples import load_sample
from recsys_core.errors import TrainingError
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.run import Training
from recsys_core.lessons.experiments import EXPERIMENTS, SEEDS, seeded

pytestmark = pytest.mark.parametrize("seed", SEEDS)


@cache
def trial_of(sample, plan, goal):
    return Recipe("", plan=plan, goal=goal).new_trial(load_sample(sample))


@cache
def run_of(trial, algorithm, seed):
    return Training(trial, algorithm, seed).complete()


def runs_of(name, seed):
    experiment, runs = EXPERIMENTS[name], []
    for recipe in experiment.recipes(seed).values():
        trial = trial_of(experiment.sample, recipe.plan, recipe.goal)
        runs.append(run_of(trial, trial.settled(recipe.algorithm, recipe.settings), seed))
    return runs


def results(name, seed, measure):
    return [run.result.summary.get(measure) for run in runs_of(name, seed)]


def test_without_regularization_the_held_out_curve_turns_and_climbs(seed):
    guarded, free = runs_of("overfit", seed)
    held_out = [point.validation.rmse for point in free.curve]
    assert held_out[0] > min(held_out) < held_out[-1] - 0.03
    assert free.curve[-1].training.rmse < guarded.curve[-1].training.rmse - 0.2
    assert free.result.summary["rmse"] > guarded.result.summary["rmse"] + 0.03


def test_the_middle_rate_is_best_and_the_largest_diverges(seed):
    tiny, default, large = results("diverge", seed, "rmse")
    assert default + 0.02 < min(tiny, large)
    recipe = seeded(EXPERIMENTS["diverge"].doomed, seed)
    train = trial_of("films", recipe.plan, recipe.goal).train
    with pytest.raises(TrainingError, match="diverged"):
        trained(configure(recipe.algorithm, train, **recipe.settings), train, seed)


def test_biases_alone_beat_factors_alone(seed):
    assert [run.verdict.ratings.outcome for run in runs_of("biases", seed)[:2]] == ["better", "worse"]
    both, factors, biases = results("biases", seed, "rmse")
    assert both < biases < factors


def test_too_many_factors_lose_to_bestsellers(seed):
    assert [run.verdict.lists.outcome for run in runs_of("bestsellers", seed)[:2]] == ["better", "worse"]


def test_the_best_rmse_makes_poor_lists(seed):
    neighbours, svd, *unrated = results("ranking", seed, "rmse")
    assert neighbours < svd and unrated == [None, None]
    neighbours, _, bestsellers, bpr = results("ranking", seed, "hit_rate")
    assert neighbours + 0.15 < bestsellers < bpr


def test_a_random_split_flatters(seed):
    random, last, date = results("split", seed, "rmse")
    assert random + 0.01 < last < date - 0.05
