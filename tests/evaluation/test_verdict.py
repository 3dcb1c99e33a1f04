import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import recsys_core as rc
from recsys_core.evaluation import Goal, winner_sentence
from recsys_core.evaluation.bootstrap import mean_interval
from recsys_core.evaluation.trial import Trial
from tests.evaluation.worlds import run_on, world

SEEDS = 40


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("clicks", ["bpr", "item_knn", "user_knn", "ials", "svd", "ppmi"]),
        ("ratings", ["biased_mf", "mf", "item_knn", "user_knn", "svd"]),
    ],
)
def test_without_personal_signal_it_claims_a_win_in_at_most_one_seed_in_twenty(kind, names):
    wins = dict.fromkeys(names, 0)
    for seed in range(SEEDS):
        split = rc.split(world(seed, kind, taste=0), seed=seed)
        for name in names:
            verdict = rc.verdict(rc.fit(name, split.train, seed=seed), split)
            wins[name] += any(finding.outcome == "better" for finding in verdict.findings)
    assert max(wins.values()) <= 0.05 * SEEDS, wins


def test_real_taste_is_recognised_and_the_sentence_quotes_the_measure_that_decides():
    split = rc.split(world(kind="clicks"), "random")
    model, bestsellers = rc.fit("bpr", split.train), rc.fit("popularity", split.train)
    verdict = rc.verdict(model, split)
    ours, theirs = (100 * rc.evaluate(one, split.test)["ndcg"] for one in (model, bestsellers))
    assert verdict.lists.outcome == "better"
    assert f"score {ours:.1f} out of 100, against {theirs:.1f} for bestsellers" in str(verdict)
    assert "filling in blanks, not the future" in str(verdict)


def test_a_model_that_was_saved_and_loaded_gets_its_verdict():
    split = rc.split(world(kind="clicks"))
    model = rc.fit("ials", split.train)
    assert rc.verdict(pickle.loads(pickle.dumps(model)), split) == rc.verdict(model, split)


def test_compare_names_no_winner_that_loses_to_a_yardstick_or_has_too_little_data():
    films = rc.load_sample("films")
    runs = {"Mine": run_on(Trial(rc.split(films, seed=3), Goal.of(films)), "user_knn")}
    assert winner_sentence(runs, "ndcg").startswith("No run beats bestsellers. The nearest is “Mine”")
    assert winner_sentence(runs, "rmse").startswith("“Mine” has the best RMSE")
    assert "too little data" in winner_sentence({"Mine": run_on(world(users=20, share=0.3), "ials")}, "ndcg")


def test_a_good_rating_model_that_ranks_badly_is_told_so():
    verdict = run_on(rc.load_sample("films"), "biased_mf").verdict
    assert (verdict.ratings.outcome, verdict.lists.outcome) == ("better", "worse")
    assert verdict.headline.endswith("but its lists are worse than bestsellers")


def test_bestsellers_do_not_beat_themselves():
    assert run_on(world(kind="clicks"), "popularity").verdict.lists.outcome == "no clear difference"


@pytest.mark.parametrize("data", [rc.load_sample("tutorial"), world(users=20, share=0.3)])
def test_few_users_are_too_little_data(data):
    assert run_on(data, "biased_mf").verdict.headline == "Too little data to judge"


def test_data_in_which_nothing_hidden_can_be_ranked_gets_a_verdict_too():
    once_each = pd.DataFrame({"user": range(300), "item": np.arange(300) % 7})
    run = run_on(rc.read(once_each, kind="clicks"), "bpr")
    assert run.result.lists is None
    assert run.verdict.lists.outcome == "too little data"


def test_a_model_that_saw_the_test_rows_gets_no_verdict():
    data = world()
    with pytest.raises(rc.DataError, match="training rows"):
        rc.verdict(rc.fit("bpr", data), rc.split(data))


def test_a_threshold_that_no_hidden_rating_reaches_is_refused():
    with pytest.raises(rc.DataError, match="reaches 6"):
        run_on(Trial(rc.split(world()), Goal(6)), "bpr")


@pytest.mark.parametrize("users", [200, 20_000])
def test_the_interval_agrees_with_scipy(users):
    values = np.random.default_rng(0).exponential(size=users)
    theirs = stats.bootstrap([values], np.mean, n_resamples=1000, method="percentile", rng=1).confidence_interval
    ours = mean_interval(values)
    assert ours.estimate == pytest.approx(values.mean())
    assert (ours.low, ours.high) == pytest.approx(theirs, abs=0.1 * (theirs.high - theirs.low))
