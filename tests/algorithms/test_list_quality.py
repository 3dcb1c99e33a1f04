"""With default settings, lists are sensible on real data, for newcomers too."""

from functools import cache

import numpy as np
import pytest

import recsys_core as rc
from tests.algorithms.tables import from_table, planted_table

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning")
every_algorithm = pytest.mark.parametrize("name", rc.ALGORITHMS)


@every_algorithm
@pytest.mark.parametrize("shape", [(40, 30), (300, 90)])
@pytest.mark.parametrize(("contrast", "spread"), [(1, 0.4), (1, 0), (0.2, 0.4), (0, 0)])
def test_one_five_star_rating_does_not_make_an_item_everybodys_favourite(name, shape, contrast, spread):
    rng, tastes = np.random.default_rng(0), planted_table(*shape)
    stars = 3.2 + contrast * (tastes - 3.2) + rng.normal(0, spread, shape[1]) + rng.normal(0, 0.6, shape)
    table = np.clip(np.round(stars), 1, 5)
    table[:, 0] = np.nan
    table[0, 0] = 5
    firsts = rc.fit(name, from_table(table)).recommend(n=1)
    assert (firsts.item == "i0").mean() < 0.25


@every_algorithm
def test_film_lists_are_not_filled_with_rarities(name):
    films = rc.load_sample("films")
    lists = rc.fit(name, films).recommend()
    rare = lists[films.item_counts[films.items.positions(lists.item)] <= 2]
    assert len(rare) < 0.05 * len(lists)
    assert (rare["rank"] == 1).sum() < 0.02 * len(films.users)


@cache
def halves(sample):
    parts = rc.split(rc.load_sample(sample), test=0.3, validation=0.01)
    return parts.train, parts.test


def ndcg(items, hidden):
    gains = 1 / np.log2(np.arange(10) + 2)
    return gains[: len(items)] @ np.isin(items, hidden) / gains[: len(hidden)].sum()


@pytest.mark.parametrize(
    ("name", "sample"),
    [(name, "films") for name in rc.ALGORITHMS]
    + [(name, "shop") for name, one in rc.ALGORITHMS.items() if one.accepts("clicks")],
)
def test_a_newcomers_list_is_nearly_as_good_as_if_they_had_been_in_training(name, sample):
    train, test = halves(sample)
    users = np.flatnonzero((train.user_counts > 0) & (test.user_counts > 0))[:660]
    insiders = rc.fit(name, train).recommend(train.users.ids[users]).groupby("user").item.agg(list)
    inside = outside = 0
    for absent in users.reshape(-1, 5).T[:3]:
        model = rc.fit(name, train.subset(~np.isin(train.user, absent)))
        for user in absent:
            rows, hidden = train.rows_of(user), test.items.ids[test.item[test.rows_of(user)]]
            history = dict(zip(train.items.ids[train.item[rows]], train.value[rows], strict=True))
            outside += ndcg(model.recommend_for(history).item, hidden)
            inside += ndcg(insiders[train.users.ids[user]], hidden)
    assert outside >= 0.9 * inside
