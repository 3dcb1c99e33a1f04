"""The taste map, against distances counted afresh."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import recsys_core as rc
from recsys_core.explain.embedding import _descend
from recsys_core.explain.people import example_user, list_of
from recsys_core.explain.places import lay_out, map_of
from recsys_core.figures.maps import Spotlight, taste_map
from tests.evaluation.worlds import run_on, world

SHOP = rc.load_sample("shop")


def nearest(vectors, metric):
    return NearestNeighbors(n_neighbors=10, metric=metric).fit(vectors).kneighbors()[1]


def test_the_film_map_keeps_neighbours_and_has_named_places():
    model = rc.fit("ials", rc.load_sample("films"))
    table = rc.taste_map(model)
    true, drawn = nearest(model.h[model.items.positions(table["item"])], "cosine"), nearest(table[["x", "y"]], "l2")
    assert np.mean([len(set(one) & set(other)) for one, other in zip(true, drawn, strict=True)]) >= 4.5
    assert list(table) == ["item", "x", "y", "region"] and len(table) == 600
    assert 6 <= table["region"].nunique() <= 15
    pd.testing.assert_frame_equal(table, rc.taste_map(model))


def test_a_step_goes_down_the_slope_of_the_divergence():
    rng, count = np.random.default_rng(0), 12
    points, wanted = rng.normal(0, 2, (2, count)), rng.random((count, count)) * (1 - np.eye(count))
    wanted = (wanted + wanted.T) / (2 * wanted.sum())

    def divergence(at):
        closeness = 1 / (1 + ((at[:, :, None] - at[:, None]) ** 2).sum(0))
        return -(wanted * np.log(closeness / (closeness.sum() - count))).sum()

    nudges = 1e-5 * np.eye(2 * count).reshape(-1, 2, count)
    slope = np.array([divergence(points + nudge) - divergence(points - nudge) for nudge in nudges]) / 2e-5
    moved = points.astype(np.float32)
    links = np.arange(count + 1) * count, np.tile(np.arange(count), count), wanted.ravel().astype(np.float32)
    _descend(moved, np.zeros_like(moved), np.ones_like(moved), np.empty_like(moved), *links, 1, 1.0, 0.5)
    np.testing.assert_allclose((points - moved).ravel() / 0.8, slope / 4, atol=1e-6)


@pytest.mark.parametrize("name", ["ials", "item_knn", "user_knn", "popularity"])
def test_the_shops_regions_are_named_after_their_categories(name):
    table = rc.taste_map(rc.fit(name, SHOP))
    categories = SHOP.items.categories[SHOP.items.positions(table["item"])]
    assert np.mean([category in region for category, region in zip(categories, table["region"], strict=True)]) > 0.85


def test_without_categories_a_region_is_named_by_title_words_or_its_best_known_item():
    rng, kinds = np.random.default_rng(0), ["Lunch Box", "Teapot", "Candle", "Doormat", "Kite", None]
    titles = [[f"{kind.upper()} {n}" if kind else f"{n}" for n in range(9)] for kind in kinds]
    rows = [(f"u{user}", title) for user in range(240) for title in rng.choice(titles[user % 6], 5, replace=False)]
    table = rc.taste_map(rc.fit("item_knn", rc.read(pd.DataFrame(rows, columns=["user", "item"]))))
    assert set(table["region"]) == {*kinds[:5], f"Around {table['item'][table['item'].str.isdigit()].iloc[0]}"}


def test_items_beyond_the_laid_out_ones_and_users_stand_among_their_kind():
    model = rc.fit("ials", SHOP)
    plane, categories = lay_out(model, 150), SHOP.items.categories
    drawn = plane.drawn(SHOP)
    rest = np.setdiff1d(np.arange(len(SHOP.items)), drawn)

    def category_at(points):
        return categories[drawn[np.linalg.norm(points[:, None] - plane.items[drawn], axis=2).argmin(1)]]

    assert (category_at(plane.items[rest]) == categories[rest]).mean() > 0.8
    shares = pd.crosstab(SHOP.user, categories[SHOP.item], normalize="index")
    devoted = shares[shares.max(axis=1) > 0.6]
    assert (category_at(plane.users[devoted.index]) == devoted.idxmax(axis=1)).mean() > 0.9
    you = model.for_newcomer(SHOP.items.ids[SHOP.item[SHOP.rows_of(7)]].tolist())
    np.testing.assert_allclose(plane.place(you), plane.users[7], atol=1e-4)


@pytest.mark.parametrize("items", [8, 40])
def test_the_page_draws_the_points_of_the_python_call_and_names_a_class(items):
    run = run_on(world(users=50, items=items, share=0.6), "ials")
    train, table = run.trial.train, rc.taste_map(run.model)
    figure = taste_map(map_of(run), train, run.words, show_users=True)
    drawn = {
        train.items.ids[int(tag[2:])]: (x, y)
        for trace in figure.data
        if trace.customdata is not None
        for tag, x, y in zip(trace.customdata, trace.x, trace.y, strict=True)
        if tag.startswith("0:")
    }
    assert drawn == {row.item: (row.x, row.y) for row in table.itertuples()}
    assert {note.text for note in figure.layout.annotations if note.font.style == "italic"} == set(
        train.users.labels[train.user_counts > 0]
    )


def test_start_shows_somebody_who_has_something_left_to_be_offered():
    rows = [(user, item, 1 + (user + item) % 5) for user in range(9) for item in range(5 if user != 6 else 3)]
    run = run_on(rc.read(pd.DataFrame(rows, columns=["user", "item", "rating"])), "biased_mf")
    assert len(list_of(run, example_user(run), 5)) == 2


def test_an_item_that_training_never_saw_gets_no_star():
    data = SHOP.subset(SHOP.item != 5)
    plane = lay_out(rc.fit("ials", data))
    for item, stars in ((5, 0), (6, 1)):
        figure = taste_map(plane, data, data.words, Spotlight("it", item=item))
        assert sum(trace.marker.symbol == "star" for trace in figure.data) == stars


@pytest.mark.parametrize("name", ["ials", "item_knn", "popularity"])
@pytest.mark.parametrize("users", [lambda item: [item], lambda item: [0, 1]], ids=["nothing shared", "all alike"])
def test_items_with_no_structure_still_get_finite_points(name, users):
    rows = pd.DataFrame(
        [(f"u{user}", f"i{item}") for item in range(40) for user in users(item)], columns=["user", "item"]
    )
    table = rc.taste_map(rc.fit(name, rc.read(rows, user="user", item="item")))
    assert len(table) == 40 and np.isfinite(table[["x", "y"]]).all(axis=None)


@pytest.mark.parametrize("items", [0, 2.5, 10**6, "many"])
def test_a_size_out_of_range_is_refused(items):
    with pytest.raises(rc.DataError, match="from 1 to 3,000"):
        rc.taste_map(rc.fit("popularity", SHOP), items)
