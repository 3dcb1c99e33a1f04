import gc
import time
import weakref

import numpy as np
import pandas as pd
import pytest
import streamlit as st

import recsys_core as rc
from recsys_core.paths import APP_ROOT
from recsys_core.server import STORE
from recsys_core.ui.screens.train.settings_form import SettingsForm
from recsys_core.ui.widgets import job_button
from tests.evaluation.worlds import world
from tests.pages.driving import go_to, labelled, open_page, page_text, settle, workspace
from tests.pages.lists import ranked_names


def with_upload(data, stem):
    app = open_page("train", data="tutorial")
    workspace(app).add_upload("secret sales.csv", data)
    return go_to(app, stem)


def test_training_from_the_form_gives_the_figures_of_the_python_calls():
    app = open_page("train", data="shop")
    app.button(key="choose/ials").click().run()
    labelled(app.radio, "Test on").set_value("date").run()
    labelled(app.number_input, "Factors").set_value(12)
    labelled(app.number_input, "Seed").set_value(5)
    labelled(app.text_input, "Name").set_value("*mine*")
    app.button(key="train").click()
    settle(app)
    split = rc.split(rc.load_sample("shop"), "date")
    expected = rc.evaluate(rc.fit("ials", split.train, seed=5, factors=12), split.test)
    assert labelled(app.selectbox, "Run").options == ["Best for this data", "*mine*"]
    assert labelled(go_to(app, "evaluation").metric, "AUC").value == f"{expected['auc']:.3f}"
    assert labelled(go_to(app, "train").number_input, "Factors").value == 12


def test_the_textbook_preset_gives_the_worked_value():
    app = open_page("train", data="tutorial")
    app.button(key="choose/user_knn").click().run()
    labelled(app.segmented_control, "Start from").set_value("textbook").run()
    labelled(app.number_input, "Neighbours").set_value(2)
    app.button(key="train").click()
    model = workspace(settle(app)).project.run.model
    assert model.predict("Steve", "Titanic", clip=False) == pytest.approx(5.0303, abs=1e-4)


def test_the_coach_mends_a_diverged_run_with_one_click():
    app = open_page("train", data="tutorial", algorithm="mf", learning_rate="10")
    assert "Diverged" in page_text(app)
    app.button(key="remedy/True").click()
    settle(app)
    assert "Diverged" not in page_text(app)
    assert labelled(app.number_input, "Learning rate").value == workspace(app).project.run.algorithm.learning_rate < 10


def test_the_address_reopens_exactly_what_is_on_screen():
    app = open_page("rankings", data="shop", algorithm="item_knn", neighbors="7", seed="3", split="last")
    labelled(app.selectbox, "Customer").select_index(5)
    labelled(app.slider, "Length").set_value(4)
    labelled(app.multiselect, "Only these categories").set_value(["Coffee", "Garden"])
    address = {name: value if isinstance(value, str) else value[0] for name, value in settle(app).query_params.items()}
    again = open_page("rankings", **address)
    assert address["neighbors"] == "7"
    items = rc.load_sample("shop").items
    assert set(ranked_names(app)) <= set(items.labels[items.in_categories(["Coffee", "Garden"])])
    assert len(ranked_names(app)) == 4
    assert page_text(again) == page_text(app)


@pytest.mark.parametrize(
    ("stem", "parameters", "told"),
    [
        ("start", {"data": "shop", "algorithm": "bpr", "factors": "100000"}, "factors must be a whole number"),
        ("start", {"v": "3"}, "newer version"),
        ("rankings", {"data": "shop", "user": "nobody"}, "“user” does not fit"),
        ("matrix", {"data": "shop", "size": "100000", "cell": "x"}, "“size” does not fit"),
        ("try_it", {"data": "tutorial", "picks": "Titanic:1e99"}, "picks do not fit"),
    ],
)
def test_a_bad_link_is_refused_clearly_and_the_page_still_works(stem, parameters, told):
    app = open_page(stem, **parameters)
    assert told in page_text(app)
    assert ranked_names(app) or app.get("plotly_chart")


@pytest.mark.parametrize("stem", ["start", "rankings", "matrix", "map", "similar", "try_it", "compare", "evaluation"])
def test_nothing_from_an_upload_enters_the_address(stem):
    app = with_upload(world(), stem)
    assert workspace(app).project.run
    assert not app.query_params
    assert "Uploads do not travel" in page_text(app)


AWKWARD = {
    "one user": pd.DataFrame({"user": "a", "item": list("xyz"), "value": [1, 2, 5]}),
    "one item": pd.DataFrame({"user": list("abc"), "item": "x", "value": [1, 2, 5]}),
    "one row": pd.DataFrame({"user": ["a"], "item": "x", "value": 3}),
    "all alike": pd.DataFrame({"user": np.repeat(range(30), 6), "item": np.tile(range(6), 30), "value": 4}),
    "once each": pd.DataFrame({"user": range(400), "item": np.arange(400) % 9, "value": np.arange(400) % 5}),
}


@pytest.mark.parametrize("kind", ["ratings", "clicks"])
@pytest.mark.parametrize("name", AWKWARD)
def test_data_that_supports_no_recommendation_still_draws_everywhere(name, kind):
    frame = AWKWARD[name] if kind == "ratings" else AWKWARD[name][["user", "item"]]
    app = with_upload(rc.read(frame, kind=kind), "compare")
    labelled(app.button, "Train every algorithm").click()
    project = workspace(settle(app)).project
    assert len(project.runs) == {"ratings": 10, "clicks": 7}[kind], workspace(app).notices
    for run in ("BPR", "User neighbours", "Item neighbours", "SVD"):
        project.select(run)
        for stem in ("start", "evaluation", "rankings", "matrix", "map", "similar", "try_it", "tune"):
            go_to(app, stem)


def test_compare_trains_every_suitable_algorithm_and_shows_each_section():
    app = open_page("compare", data="shop")
    labelled(app.button, "Train every algorithm").click()
    board = settle(app).dataframe[0].value
    assert len(board) == 9 and board["Run"].iloc[-1] == "Bestsellers"
    for section in ("curves", "settings", "lists"):
        labelled(app.segmented_control, "Section").set_value(section)
        assert settle(app).get("plotly_chart") or app.dataframe
    assert app.dataframe[0].value.shape == (10, 9)


@pytest.mark.parametrize("mode", ["sweep", "grid"])
def test_tuning_ends_in_a_chart_and_a_verdict(mode):
    app = open_page("tune", data="shop", tuned="item_knn", mode=mode)
    app.button(key="tune").click()
    assert settle(app).get("plotly_chart") and "out of 100" in page_text(app)
    assert workspace(app).project.run.algorithm.name == "item_knn"


@pytest.mark.parametrize("section", ["auc", "lists", "ratings", "all"])
def test_each_section_of_the_evaluation_draws(section):
    app = open_page("evaluation", data="films", algorithm="biased_mf", section=section)
    assert len(app.get("plotly_chart")) >= 3 or len(app.table[0].value) == 10


@pytest.mark.parametrize("step", ["person", "why", "map", "try", "verdict", "file"])
def test_each_step_of_the_tour_draws(step):
    app = open_page(data="shop", step=step)
    assert app.get("plotly_chart") and not app.warning
    assert labelled(app.segmented_control, "Show").value == ("person" if step in ("map", "file") else step)


def test_try_it_follows_likes_and_dismissals():
    app = open_page("try_it", data="shop")
    model, before = workspace(app).project.run.model, ranked_names(app)
    liked = app.feedback[1].key.split("/")[1]
    app.feedback[1].set_value(1)
    after = ranked_names(settle(app))
    expected = model.recommend_for([model.items.ids[int(liked)]], n=8)["item"]
    assert after == list(model.items.labels[model.items.positions(expected)]) != before
    next(one for one in app.feedback if one.key.startswith("list/")).set_value(0)
    assert after[0] not in ranked_names(settle(app))


def test_try_it_can_start_from_a_user_and_drop_one_of_their_items():
    app = open_page("try_it", data="shop", algorithm="item_knn")
    labelled(app.selectbox, "Start from a customer").select_index(400).run()
    model, user = workspace(app).project.run.model, labelled(app.selectbox, "Start from a customer").value
    labelled(app.button, "Use their history").click()
    theirs = model.items.labels[model.items.positions(model.recommend(user, 8)["item"])]
    assert ranked_names(settle(app)) == list(theirs)
    picks = next(one for one in app.multiselect if "picks" in one.label)
    picks.set_value(picks.value[:1])
    assert ranked_names(settle(app)) != list(theirs)


def test_an_evicted_visitor_is_told_and_can_redo_a_run():
    app = open_page("train", data="shop", algorithm="ials", factors="9")
    workspace(app).last_seen -= 10_000
    STORE.evict_idle(time.monotonic())
    assert "Your work was freed" in page_text(settle(app))
    labelled(app.button, "Redo").click()
    assert workspace(settle(app)).project.run.algorithm.factors == 9


@pytest.mark.parametrize("stem", [path.stem for path in (APP_ROOT / "pages").glob("*.py")])
def test_no_page_left_open_keeps_an_evicted_upload_alive(stem):
    app = go_to(with_upload(world(), "train"), stem)
    project = next(one for one in workspace(app).projects.values() if not one.sample)
    heavy = [weakref.ref(one) for one in (project.data, project.run.trial.train, project.run.model)]
    del project
    workspace(app).last_seen -= 10_000
    STORE.evict_idle(time.monotonic())
    open_page("evaluation", data="tutorial")  # Streamlit keeps the last script's variables until another runs
    gc.collect()
    assert [one() for one in heavy] == [None] * 3


@pytest.mark.parametrize(("patience", "runs"), [(60, 2), (0, 1)])
def test_a_click_on_train_outlasts_a_run_that_is_cut_short_but_not_for_long(monkeypatch, patience, runs):
    monkeypatch.setattr(job_button, "_WANTED_SECONDS", patience)
    app = open_page("train", data="tutorial")
    app.button(key="choose/bpr").click().run()
    with monkeypatch.context() as patch:
        patch.setattr(SettingsForm, "choose_algorithm", lambda form: st.stop())
        app.button(key="train").click().run()
    assert len(workspace(app).project.runs) == 1 and not workspace(app).job
    assert len(workspace(settle(app)).project.runs) == runs
