"""A dislike is no choice, a training row is no test, and a wrong argument gets a message."""

import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from tests.algorithms.tables import noise
from tests.evaluation.worlds import world


def thumbs():
    """Everybody votes on half of the items: up for their own camp's, down for the other's."""
    user, item = np.nonzero(np.random.default_rng(0).random((200, 120)) < 0.2)
    return rc.read(pd.DataFrame({"user": user, "item": item, "rating": np.where(user % 2 == item % 2, 1, -1)}))


@pytest.mark.parametrize("name", ["auto", "bpr", "ials", "ppmi"])
def test_lists_hold_what_was_voted_up(name):
    lists = rc.fit(name, thumbs()).recommend(n=10)
    assert (lists.user.astype(int) % 2 == lists.item.astype(int) % 2).mean() > 0.97


@pytest.mark.parametrize(("scale", "line"), [((1, 5), 3), ((0.5, 5), 3), ((-1, 1), 0), ((0, 10), 5), ((0, 1), 0.5)])
def test_the_line_is_the_middle_of_the_scale(scale, line):
    frame = pd.DataFrame({"user": list("ab"), "item": "x", "rating": scale})
    assert rc.read(frame, kind="ratings", scale=scale).liked_from == line


def test_a_low_rating_is_no_find_unless_every_rating_is_asked_for():
    split = rc.split(world(), "random")
    model = rc.fit("ials", split.train)
    liked = split.test.subset(split.test.value >= 3)
    assert rc.evaluate(model, split.test)["ndcg"] == rc.evaluate(model, liked, liked=None)["ndcg"]
    assert rc.evaluate(model, split.test)["ndcg"] != rc.evaluate(model, split.test, liked=None)["ndcg"]
    assert "A like is a rating of 3 or more." in str(rc.verdict(model, split))


def test_rows_that_the_model_was_trained_on_are_left_out_and_counted():
    data = noise(100, 80, 0.2)
    split = rc.split(data)
    with pytest.raises(rc.DataError, match="trained on all"):
        rc.evaluate(rc.fit("ials", data), split.test)
    model, both = rc.fit("biased_mf", split.train), pd.concat([split.test.to_frame(), split.train.to_frame().head(50)])
    assert rc.evaluate(model, both) == pytest.approx(rc.evaluate(model, split.test) | {"trained_rows": 50})
    assert rc.evaluate(model, split.train.to_frame()) == pytest.approx(rc.evaluate(model, split.train))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model, split: rc.split(split.data.to_frame()), "through read"),
        (lambda model, split: rc.verdict(model, split.test), "whole split"),
        (lambda model, split: rc.tune("ials", split.data), "split"),
        (lambda model, split: rc.evaluate(model, split.test, liked="a"), "liked must be"),
        (lambda model, split: rc.verdict(model, split, liked="a"), "liked must be"),
        (lambda model, split: model.recommend(split.data.to_frame()), "one column"),
    ],
)
def test_a_wrong_argument_gets_a_message(call, cause):
    split = rc.split(world())
    with pytest.raises(rc.DataError, match=cause):
        call(rc.fit("popularity", split.train), split)


def test_users_may_come_as_a_table_of_one_column_and_categories_as_none():
    model = rc.fit("popularity", world())
    assert model.recommend(pd.DataFrame({"user": [1, 2]}), categories=None).equals(model.recommend([1, 2]))
