"""Looking forward: the split, the yardsticks and `auto`, against plain pandas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recsys_core as rc
from recsys_core.evaluation import Fault, Goal, Recipe, Trial, by_period, diagnose
from tests.evaluation.worlds import run_on, sales, world

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning")
LOG = sales()
DATA, START = rc.read(LOG, kind="clicks"), pd.Timestamp("2024-06-01")
SPLIT = rc.split(DATA, "date", start="2024-06-01", days=30)
BEFORE, AFTER = LOG[LOG.time < START], LOG[LOG.time.between(START, START + pd.Timedelta(days=30), "left")]
RANKERS = ["bpr", "ials", "item_knn", "user_knn", "svd", "ppmi"]


def merged(log):
    return log.groupby(["user", "item"]).time.agg(value="size", time="max")


def test_events_are_cut_first_and_merged_afterwards():
    validation = BEFORE[BEFORE.time >= START - pd.Timedelta(days=30)]
    for part, log in ((SPLIT.train, BEFORE), (SPLIT.test, AFTER), (SPLIT.validation, validation)):
        pd.testing.assert_frame_equal(
            part.to_frame().set_index(["user", "item"]).sort_index(),
            merged(log),
            check_dtype=False,
            check_index_type=False,
        )


@pytest.mark.parametrize("method", ["date", "last"])
def test_the_other_splits_by_time_lose_no_event(method):
    split = rc.split(DATA, method)
    assert sum(part.value.sum() for part in (split.train, split.validation, split.test)) == len(LOG)
    assert len(split.train.to_frame().merge(split.test.to_frame(), on=["user", "item"]))


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.integers(0, 2**16), st.sampled_from(["auto", "recent", "again", *RANKERS]), st.booleans())
def test_changing_anything_after_the_cut_changes_no_trained_model(seed, name, repeats):
    rng, later = np.random.default_rng(seed), LOG[LOG.time >= START].sample(frac=0.7, random_state=seed)
    later = later.assign(
        user=[f"u{n}" for n in rng.integers(-20, 450, len(later))],
        item=[f"i{n}" for n in rng.integers(-5, 120, len(later))],
        time=START + pd.to_timedelta(rng.integers(400, size=len(later)), "D"),
    )
    other = rc.split(rc.read(pd.concat([later, BEFORE]), kind="clicks"), start=START, days=30)
    trend = {"trend": 0.7} if name in RANKERS else {}
    models = [rc.fit(name, split.train, repeats=repeats, **trend) for split in (SPLIT, other)]
    assert models[0].algorithm == models[1].algorithm
    one, two = (model.scores(BEFORE.user.unique())[BEFORE.item.unique()] for model in models)
    np.testing.assert_allclose(one, two, rtol=2e-3, atol=2e-3)


def test_it_looks_forward_only_where_enough_known_users_return():
    plan = rc.split(DATA).plan
    assert (plan.days, pd.Timestamp(plan.start)) == (30, LOG.time.max().normalize() - pd.Timedelta(days=29))
    assert rc.split(rc.read(sales(users=90), kind="clicks")).plan.method == "random"
    assert rc.split(rc.read(sales(days=40), kind="clicks")).plan.days == 7
    assert rc.split(DATA, test=0.3).plan.method == "random"


def test_a_mistyped_year_does_not_move_the_last_period():
    typo = pd.concat([LOG, LOG.head(1).assign(time=pd.Timestamp("2204-01-01"))])
    assert rc.split(rc.read(typo, kind="clicks")).plan == rc.split(DATA).plan


@pytest.mark.parametrize(("start", "cause"), [("2030-01-01", "runs from 1 January 2024"), ("1 May", "such as")])
def test_a_period_that_cannot_be_tested_is_refused(start, cause):
    with pytest.raises(rc.DataError, match=cause):
        rc.split(DATA, "date", start=start)


def test_the_yardsticks_count_what_pandas_counts():
    lately = BEFORE[BEFORE.time >= START - pd.Timedelta(days=7)].groupby("item").user.nunique()
    scores = rc.fit("recent", SPLIT.train, days=7).scores("u0").iloc[0]
    assert np.floor(scores[lately.index]).tolist() == lately.tolist()
    days = BEFORE.drop_duplicates().groupby(["user", "item"]).size().reset_index()
    assert np.floor(rc.fit("again", SPLIT.train).predict(days.user, days.item)).tolist() == days[0].tolist()


@pytest.mark.parametrize("repeats", [False, True])
def test_a_repeat_is_a_find_only_under_the_goal_that_allows_it(repeats):
    model, had, gains = rc.fit("ials", SPLIT.train), BEFORE.groupby("user").item.agg(set), []
    lists = model.recommend(n=10, repeats=repeats).groupby("user").item.agg(list)
    for user, items in AFTER[AFTER.user.isin(had.index)].groupby("user").item:
        if wanted := set(items) & set(BEFORE.item) - (set() if repeats else had[user]):
            credit = 1 / np.log2(np.arange(2, 12))
            gains.append(credit @ np.isin(lists[user], list(wanted)) / credit[: len(wanted)].sum())
    for held_out in (SPLIT.test, AFTER):
        figures = rc.evaluate(model, held_out, repeats=repeats)
        assert (figures["ndcg"], figures["users"]) == pytest.approx((np.mean(gains), len(gains)))


def test_the_share_of_repeats_is_that_of_the_last_period():
    start = pd.Timestamp(rc.split(DATA).plan.start)
    earlier, last = merged(LOG[LOG.time < start]), merged(LOG[LOG.time >= start])
    last = last[last.index.isin(earlier.index.get_level_values("user"), "user")]
    assert DATA.repeat_share == pytest.approx(last.index.isin(earlier.index).mean())


@pytest.mark.parametrize("name", RANKERS)
def test_every_ranker_gains_from_the_trend_and_from_the_own_past(name):
    def ndcg(repeats, **settings):
        return rc.evaluate(rc.fit(name, SPLIT.train, **settings), SPLIT.test, repeats=repeats)["ndcg"]

    assert ndcg(False, trend=0.7) > 1.1 * ndcg(False)
    assert ndcg(True, repeat_weight=1) > ndcg(True)


@pytest.mark.parametrize("name", [*RANKERS, "again"])
def test_times_terms_add_up_for_users_and_newcomers(name):
    model = rc.fit(name, SPLIT.train, repeats=True, **({} if name == "again" else {"trend": 0.7}))
    own = BEFORE[BEFORE.user == "u3"].item.tolist()
    for view, user in ((model, "u3"), (model.for_newcomer(own), "you")):
        scores = view.scores(user).iloc[0]
        for item in (own[0], "i1", "i50"):
            assert view.explain(user, item).contribution.sum() == pytest.approx(scores[item], rel=1e-3, abs=1e-5)
            assert view.predict(user, item)[0] == pytest.approx(scores[item], rel=1e-3, abs=1e-5)
        assert {"own past", "own past" if name == "again" else "trend"} <= set(view.explain(user, own[0]).role)


def test_somebody_with_no_history_gets_recent_bestsellers():
    expected = rc.fit("recent", DATA, days=30).recommend("stranger").item.tolist()
    assert rc.fit("bpr", DATA).recommend_for({}).item.tolist() == expected
    assert expected != rc.fit("popularity", DATA).recommend("stranger").item.tolist()


@pytest.mark.parametrize(("repeats", "rival"), [(False, "days' bestsellers"), (True, "buy it again")])
def test_auto_is_repeatable_and_beats_the_strongest_yardstick(repeats, rival):
    model = rc.fit("auto", SPLIT.train, repeats=repeats)
    assert model.scores().equals(rc.fit(model.algorithm.name, SPLIT.train, **model.algorithm.settings).scores())
    verdict = rc.verdict(model, SPLIT, repeats=repeats)
    assert verdict.lists.outcome == "better" and rival in verdict.headline
    simple = (rc.fit(name, SPLIT.train) for name in ("popularity", "recent", "again")[: 2 + repeats])
    best = max(rc.evaluate(one, SPLIT.test, repeats=repeats)["ndcg"] for one in simple)
    assert f"against {100 * best:.1f} for" in str(verdict) and "30 days from 1 June 2024" in str(verdict)


def test_auto_follows_no_trend_where_there_is_none_to_follow():
    steady = rc.read(sales(users=1500, fashion=False), kind="clicks")
    assert rc.fit("auto", steady).algorithm.settings["trend"] < 0.7
    assert rc.fit("auto", rc.read(LOG[["user", "item"]], kind="clicks")).algorithm.settings["trend"] == 0


def test_a_dense_table_of_ratings_starts_on_a_rating_model():
    survey, sparse = world(users=30, items=15, share=2), world()
    assert rc.fit("auto", survey).predicts_ratings and not rc.fit("auto", sparse).predicts_ratings


def test_the_coach_offers_the_trend_when_recent_bestsellers_win():
    shop = rc.load_sample("shop")
    trial = Recipe.first(shop).new_trial(shop)
    run = run_on(trial, "item_knn")
    diagnosis = diagnose(run)
    assert (run.verdict.lists.outcome, diagnosis.fault) == ("worse", Fault.BEHIND_THE_TIMES)
    assert run_on(trial, "item_knn", **diagnosis.remedy).verdict.lists.outcome == "better"


def test_the_last_three_periods_are_each_trained_on_their_own_past():
    run = run_on(Trial(SPLIT, Goal()), "ials")
    periods = by_period(run)
    assert [period.start for period in periods] == ["2024-04-02", "2024-05-02", "2024-06-01"]
    first = rc.split(DATA, start="2024-04-02", days=30)
    assert periods[0].score == rc.evaluate(rc.fit("ials", first.train, **run.algorithm.settings), first.test)["ndcg"]
    assert periods[2][-2:] == (AFTER.user.nunique(), len(set(AFTER.user) - set(BEFORE.user)))
