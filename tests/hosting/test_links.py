from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recsys_core as rc
from recsys_core.algorithms import configure
from recsys_core.data import Rules
from recsys_core.data.splits import SplitPlan
from recsys_core.evaluation import Goal
from recsys_core.evaluation.recipe import Recipe
from recsys_core.workspace.links import from_parameters, to_parameters

VERSION_1 = (
    "v=1&data=films&algorithm=bpr&factors=32&epochs=100&learning_rate=0.025&regularization=0.02&liked=4&item_bias=off"
    "&initial_spread=0.03&batch=32&seed=7&split=date&test=0.25&validation=0.1&split_seed=2&hit_from=3.5&user=142"
)


def test_a_link_of_format_1_opens_whole():
    link = from_parameters(dict(parse_qsl(VERSION_1)))
    bpr = {"factors": 32, "epochs": 100, "learning_rate": 0.025, "regularization": 0.02, "liked": 4}
    bpr |= {"item_bias": False, "initial_spread": 0.03, "batch": 32}
    assert link.recipe == Recipe("bpr", bpr, 7, SplitPlan("date", 0.25, 0.1, 2), Goal(3.5))
    assert (link.sample, link.view) == ("films", {"user": "142"})


@pytest.mark.parametrize("sample", ["shop", "films"])
def test_the_split_the_goal_and_the_rules_come_back_from_a_link(sample):
    goal = Goal(None, True, Rules(["a|b", 'c"d', "e\nf"], ["post"], 30))
    recipe = Recipe("recent", {"liked": None, "days": 3}, 1, SplitPlan("period", start="2015-03-01", days=14), goal)
    assert from_parameters(to_parameters(sample, recipe)).recipe == recipe


def test_what_a_link_leaves_out_follows_its_format():
    old, new = (from_parameters({"v": v, "data": "films", "algorithm": "ials"}).recipe for v in "12")
    assert (old.settings, old.goal, new.settings, new.goal) == ({"liked": None}, Goal(None), {}, Goal(3))
    old, new = (from_parameters({"v": v, "data": "shop", "algorithm": "ials"}).recipe.plan.method for v in "12")
    assert (old, new) == ("random", "period")


@pytest.mark.parametrize("preset", [None, "textbook"])
@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_every_algorithm_comes_back_from_its_link(name, preset):
    data = rc.load_sample("tutorial")
    algorithm = configure(name, data, preset)
    link = from_parameters(to_parameters("tutorial", Recipe(name, algorithm.settings, 2**32 - 1)))
    assert configure(name, data, **link.recipe.settings) == algorithm
    assert (link.recipe.seed, link.view) == (2**32 - 1, {})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("factors", bad) for bad in ("999999999", "-1", "2.5", "nan", "inf", "many", "")],
        ("seed", "1e99"),
        ("seed", "0.5"),
        ("item_bias", "maybe"),
        ("algorithm", "magic"),
        ("data", "../secrets"),
        ("split", "sideways"),
        ("test", "0.99"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises((rc.DataError, rc.TrainingError), match=name):
        from_parameters(dict(parse_qsl(VERSION_1)) | {name: value})


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(list(dict(parse_qsl(VERSION_1)))), st.text() | st.floats().map(str)))
def test_any_link_opens_or_is_refused(changes):
    try:
        link = from_parameters(dict(parse_qsl(VERSION_1)) | changes)
    except (rc.DataError, rc.TrainingError):
        return
    assert link.recipe.algorithm in rc.ALGORITHMS
