import gc
import json
import time
import weakref
from unittest.mock import patch

import pytest

import recsys_core as rc
from recsys_core.data.splits import SplitPlan
from recsys_core.evaluation import Goal
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.run import Run
from recsys_core.server import STORE
from recsys_core.workspace import tasks
from tests.exports.files import as_csv, doubtful_file, from_csv, ratings_frame
from tests.exports.visitors import downloads, press, upload
from tests.pages.driving import go_to, labelled, open_page, page_text, settle, workspace

FRAME = ratings_frame()


def with_file(content):
    return upload(open_page("data", data="tutorial"), "mine.csv", content)


def as_format(app, form):
    labelled(app.segmented_control, "Format").set_value(form)
    return settle(app)


def with_settings(app, content):
    return upload(go_to(app, "downloads"), "settings.json", content, "settings")


@pytest.fixture(scope="module")
def saved():
    """The settings file and the figures of a run on a file that needed an answer."""
    app = press(with_file(doubtful_file()), "Confirm")
    tasks.train(workspace(app), Recipe("biased_mf", {"factors": 3}, 4, SplitPlan(test=0.3), Goal(9.0)), "M*A*S*H")
    content = downloads(go_to(app, "downloads"))["tastemap_settings.json"]()
    return content, workspace(app).project.run.result.summary


def test_lists_are_made_on_a_click_from_one_refit_on_all_rows():
    with patch.object(Run, "refit", autospec=True, side_effect=Run.refit) as refit:
        offered = downloads(as_format(go_to(with_file(as_csv(FRAME)), "downloads"), "csv"))
        assert not refit.called
        table = from_csv(offered["recommendations.csv"]())
        assert len(from_csv(offered["item_factors.csv"]())) == 40
    assert refit.call_count == 1
    assert len(table) == 80 * 10
    assert table.merge(FRAME, left_on=["user_id", "item_id"], right_on=["user", "item"]).empty


def test_the_list_options_reach_the_file():
    app = as_format(go_to(with_file(as_csv(FRAME)), "downloads"), "csv")
    labelled(app.slider, "Length").set_value(2)
    labelled(app.multiselect, "Only these categories").select("Drama")
    labelled(app.toggle, "Allow repeats").set_value(True)
    table = from_csv(downloads(app)["recommendations.csv"]())
    assert (len(table), set(table["item_category"])) == (160, {"Drama"})
    assert "yes" in set(table["had_before"])


@pytest.mark.parametrize("sample", ["tutorial", "albums"])
@pytest.mark.parametrize("name", ["user_knn", "bpr", "popularity"])
def test_every_download_works_on_the_smallest_data(sample, name):
    offered = downloads(open_page("downloads", data=sample, algorithm=name))
    assert ("user_factors.xlsx" in offered) == (name == "bpr")
    assert all(make() for make in offered.values())


def test_a_download_past_the_budget_is_refused_up_front(monkeypatch):
    app = open_page("downloads", data="shop")
    monkeypatch.setenv("TASTEMAP_JOB_MB", "100")
    labelled(app.slider, "Length").set_value(100)
    assert "recommendations.xlsx" not in downloads(app)
    assert "Take the CSV instead" in page_text(app)
    assert "recommendations.csv" in downloads(as_format(app, "csv"))


def test_a_failed_download_says_why_at_once():
    app = open_page("downloads", data="tutorial")
    with patch.object(Run, "refit", side_effect=rc.TrainingError("It diverged.")), pytest.raises(rc.DataError):
        downloads(app)["recommendations.xlsx"]()
    assert "This file could not be made" in page_text(app) and "It diverged." in page_text(app)


def test_the_buttons_hold_nothing_back_from_an_eviction():
    app = as_format(go_to(with_file(as_csv(FRAME)), "downloads"), "csv")
    offered, data = downloads(app), weakref.ref(workspace(app).project.data.items)
    offered["related_items.csv"]()
    STORE.evict_idle(time.monotonic() + 10**6)
    gc.collect()
    assert data() is None
    with pytest.raises(rc.DataError, match="left the server"):
        offered["report.html"]()


def test_settings_given_before_the_data_wait_for_it_and_answer_its_questions(saved):
    app = with_settings(open_page("data", data="tutorial"), saved[0])
    assert "waiting for their data" in page_text(app)
    upload(go_to(app, "data"), "renamed.csv", doubtful_file())
    assert workspace(app).project.runs["M*A*S*H"].result.summary == saved[1]


def test_settings_given_after_the_data_read_it_again_as_it_was_read(saved):
    app = with_file(doubtful_file())
    app.radio[0].set_value(app.radio[0].options[1])
    other = workspace(press(app, "Confirm")).project.key
    project = workspace(with_settings(app, saved[0])).project
    assert project.key != other
    assert project.run.result.summary == saved[1]


def test_settings_for_other_data_say_so_and_train_only_when_told_to(saved):
    app = with_settings(with_file(as_csv(FRAME)), json.dumps(json.loads(saved[0]) | {"liked": None}).encode())
    assert "The data differs" in page_text(app)
    assert "M*A*S*H" not in workspace(app).project.runs
    assert workspace(press(app, "Train on the current data anyway")).project.selected == "M*A*S*H"


def test_settings_of_a_sample_bring_the_sample():
    content = downloads(open_page("downloads", data="albums", algorithm="item_knn", seed="3"))["tastemap_settings.json"]
    project = workspace(with_settings(open_page("data", data="tutorial"), content())).project
    assert (project.sample, project.run.algorithm.name, project.run.seed) == ("albums", "item_knn", 3)


def test_a_bad_settings_file_is_explained_and_changes_nothing():
    app = with_settings(open_page("data", data="tutorial"), b"user,item\n1,2\n")
    assert "not valid JSON" in page_text(app)
    assert workspace(settle(app)).project.sample == "tutorial"
