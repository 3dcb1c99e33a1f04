"""Rankings, the map and Try it, as a visitor moves among them."""

import pytest

import recsys_core as rc
from tests.pages.driving import go_to, labelled, open_page, page_text, settle, workspace
from tests.pages.lists import ranked, ranked_names


def address(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


def test_the_explained_row_stays_with_its_user_and_the_last_row_has_a_rival():
    app = open_page("rankings", data="films", user="378")
    app.button(key="place/9").click()
    assert f"“{ranked_names(settle(app))[9]}” outranks" in page_text(app)
    assert address(app)["place"] == "10"
    # Their neighbours in taste are offered some of the same films.
    for user in ("230", "133", "378"):
        labelled(app.selectbox, "Viewer").set_value(user)
        assert f"“{ranked_names(settle(app))[0]}” outranks" in page_text(app)


def test_a_filter_is_named_beside_every_list_that_it_narrows():
    app = open_page("similar", data="films", categories="Horror")
    items = rc.load_sample("films").items
    horror = set(items.labels[items.members["Horror"]])
    for stem in ("map", "rankings", "try_it"):
        assert "Only Horror" in page_text(go_to(app, stem)) and set(ranked_names(app)[:8]) <= horror
    labelled(app.button, "Clear filter").click()
    assert "Only Horror" not in page_text(settle(app)) and not set(ranked_names(app)) <= horror


def test_a_control_that_two_pages_share_keeps_its_value():
    app = open_page("map", data="shop", format="csv")
    for stem in ("downloads", "map"):
        assert [one.value for one in go_to(app, stem).segmented_control if one.key.endswith("/format")] == ["csv"]


def test_a_long_borrowed_history_travels_in_a_link_with_its_changes():
    app = open_page("try_it", data="films", **{"as": "213"})
    labelled(app.button, "Use their history").click()
    picks = next(one for one in settle(app).multiselect if "picks" in one.label)
    assert len(picks.value) > 500
    picks.set_value(picks.value[3:])
    next(one for one in settle(app).feedback if one.key.startswith("list/")).set_value(0)
    again = open_page("try_it", **address(settle(app)))
    assert ranked(again) == ranked(app) and not app.warning
    assert sorted(again.multiselect[-1].value) == sorted(app.multiselect[-1].value)

    picks = next(one for one in app.multiselect if "picks" in one.label)
    picks.set_value(picks.value[::2])
    assert "too many for a link" in page_text(settle(app))


def test_a_link_to_similar_items_opens_the_maps_panel_with_its_prospect():
    app = open_page("similar", data="shop", subject="P169", prospect="3")
    model = workspace(app).project.run.model
    alike = model.items.labels[model.items.positions(model.similar_items("P169")["item"])]
    assert ranked_names(app)[:10] == list(alike)
    assert page_text(app).count(ranked_names(app)[12]) == 2 and page_text(app).count(ranked_names(app)[10]) == 1


@pytest.mark.parametrize("stem", ["start", "rankings", "map", "try_it"])
def test_no_list_holds_what_a_rule_forbids(stem):
    app = open_page(stem, v="2", data="shop", algorithm="ials", exclude_words="Classic|Everyday")
    assert ranked_names(app) and not [name for name in ranked_names(app) if name.startswith(("Classic", "Everyday"))]


@pytest.mark.parametrize("axes", ["places", "pca", "factors", "groups"])
def test_each_view_of_the_map_draws(axes):
    app = open_page("map", data="shop", axes=axes)
    assert labelled(app.segmented_control, "View").value == axes and app.get("plotly_chart")
