import io
import runpy
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data import SplitPlan
from recsys_core.evaluation import Goal, Recipe
from recsys_core.exports import project_bytes, script_text
from recsys_core.server import QUEUE
from recsys_core.workspace import tasks
from recsys_core.workspace.saving import saved_project
from tests.evaluation.worlds import sales, world
from tests.exports.files import as_csv
from tests.exports.visitors import choose, press, upload
from tests.pages.driving import go_to, labelled, open_page, page_text, settle, workspace


def section(app, name):
    labelled(app.segmented_control, "Section").set_value(name)
    return settle(app)


def on_upload(data, *recipes):
    app = open_page("train", data="tutorial")
    workspace(app).add_upload("mine.csv", data)
    for recipe in recipes:
        tasks.train(workspace(app), recipe)
        settle(app)
    return go_to(app, "compare")


def test_runs_on_one_split_meet_again_after_another_split():
    first, second = SplitPlan(seed=1), SplitPlan(seed=2)
    app = on_upload(world(), Recipe("ials", plan=first), Recipe("ials", plan=second), Recipe("svd", plan=first))
    assert sorted(app.dataframe[0].value["Run"]) == ["Implicit ALS", "SVD"]
    assert "1 with another split or goal is left out" in page_text(app)


def test_on_a_second_split_the_names_say_so_and_no_yardstick_is_drawn_twice():
    app = press(open_page("compare", data="shop"), "Train every algorithm")
    tasks.train(workspace(app), Recipe("bpr"))
    board = press(settle(app), "Train every algorithm").dataframe[0].value
    assert all(name.endswith(" · random split") for name in board["Run"])
    assert app.get("plotly_chart")[0].proto.spec.count("Bestsellers") == 1
    assert "set aside at random" in page_text(app)


def test_cross_validation_on_the_page_is_the_python_calls():
    data = world()
    app = section(on_upload(data, Recipe("item_knn", goal=Goal(3))), "folds")
    shown = press(app, "Cross-validate this run").dataframe[0].value["Item neighbours"]
    expected = rc.cross_validate("item_knn", data, **workspace(app).project.run.algorithm.settings)
    assert shown["RMSE"] == f"{expected.rmse.mean():.3f} ± {expected.rmse.std():.3f}"
    assert len(shown) == expected.shape[1]


def test_a_sweep_over_typed_values_from_the_textbook_by_folds():
    data = world()
    app = section(on_upload(data, Recipe("user_knn")), "tune")
    labelled(app.segmented_control, "Start from").set_value("textbook")
    labelled(app.radio, "How").set_value("sweep").run()
    labelled(app.text_input, "Values of neighbours").set_value("10 to 30 by 10")
    choose(choose(app, "Measure", "mae"), "Scored on", "folds")
    table = press(app, "Sweep one setting").dataframe[0].value
    expected = rc.cross_validate("user_knn", data, preset="textbook", neighbors=20).mae
    assert table.neighbors.tolist() == [10, 20, 30]
    assert table.iloc[1, 1:3].tolist() == pytest.approx([expected.mean(), expected.std()], abs=1e-5)
    assert "standard deviation" in app.get("plotly_chart")[0].proto.spec and len(workspace(app).project.runs) == 1


def test_tuning_keeps_a_runs_name_and_its_result_stays_with_its_algorithm():
    app = on_upload(world())
    tasks.train(workspace(app), Recipe("item_knn", goal=Goal(3)), "Mine")
    section(settle(app), "tune")
    labelled(app.radio, "How").set_value("sweep").run()
    labelled(app.text_input, "Values of neighbours").set_value("1")
    assert "stays as it was" in page_text(press(app, "Sweep one setting"))
    assert workspace(app).project.selected == "Mine"
    assert "stays as it was" not in page_text(choose(app, "Algorithm", "svd"))


def test_a_stopped_sweep_says_what_was_never_tried():
    app = open_page("tune", data="films", tuned="bpr", mode="sweep", vary1="epochs", values1="1, 2, 4000")
    app.button(key="tune").click().run()
    job = workspace(app).job
    while len(getattr(job.live, "candidates", ())) < 2:
        assert not job.done.wait(0.01)
    QUEUE.stop(job)
    assert "Never tried: 4000." in page_text(settle(app))


def test_own_predictions_join_the_leaderboard_and_pairs_come_back():
    app = section(on_upload(world(), Recipe("biased_mf")), "predictions")
    run = workspace(app).project.run
    rows = run.trial.split.test.to_frame()[["user", "item"]]
    upload(app, "mean.csv", as_csv(rows.assign(prediction=3.4)), "predictions")
    assert app.dataframe[0].value["Yours"].eq(3.4).all()
    labelled(app.file_uploader, "Pairs").upload("pairs.csv", as_csv(rows[::-1])).run()
    (download,) = workspace(app).downloads
    assert download.job.done.wait(60)
    back = pd.read_csv(io.BytesIO(download.content), encoding="utf-8-sig")
    assert back.predicted.tolist() == pytest.approx(run.model.predict(rows.user, rows.item)[::-1], abs=1e-4)
    labelled(section(app, "board").pills, "Order by").set_value("rmse")
    assert settle(app).dataframe[0].value["Run"].tolist() == ["Biased matrix factorisation", "mean.csv"]


def test_the_other_goal_is_one_click_away_and_the_verdict_and_lists_follow_it():
    app = go_to(on_upload(rc.read(sales(), kind="clicks")), "evaluation")
    assert "for the first time" in page_text(app) and page_text(app).count("were new") == 3
    labelled(app.segmented_control, "Lists of").set_value(True)
    assert "buy it again" in page_text(settle(app))
    project = workspace(app).project
    assert project.selected == "Best for this data · with repeats" and project.run.algorithm.settings["repeat_weight"]


def test_either_preset_gives_its_defaults_after_a_remedy():
    app = open_page("train", data="tutorial", algorithm="mf", factors="3")
    assert labelled(app.segmented_control, "Start from").value is None
    for preset, epochs in (("textbook", 150), ("default", 350)):
        labelled(app.segmented_control, "Start from").set_value(preset).run()
        assert [labelled(app.number_input, name).value for name in ("Factors", "Epochs")] == [2, epochs]


def test_a_number_out_of_range_trains_nothing_and_a_name_is_used_once():
    app = open_page("train", data="tutorial", algorithm="mf")
    labelled(app.number_input, "Factors").set_value(1000)
    runs = dict(workspace(app).project.runs)
    assert "factors must be a whole number from 1 to 512" in page_text(press(app, "Train"))
    assert workspace(app).project.runs == runs
    labelled(app.number_input, "Factors").set_value(3)
    labelled(app.text_input, "Name").set_value("Three")
    assert labelled(press(app, "Train").text_input, "Name").value == "" and workspace(app).project.selected == "Three"


def test_a_test_file_and_own_predictions_travel_in_the_script_and_the_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = world().to_frame().drop(columns="time").astype({"value": int}).sample(frac=1, random_state=0)
    parts = {"u1.base": rows.iloc[1000:], "u1.test": rows.iloc[:1000]}
    for name, part in parts.items():
        part.to_csv(name, sep="\t", header=False, index=False)
    app = upload(open_page("data"), "u1.base", Path("u1.base").read_bytes())
    upload(app, "u1.test", Path("u1.test").read_bytes(), "test")
    project = workspace(app).project
    tasks.train(workspace(app), replace(project.recipe, algorithm="item_knn"))
    expected = rc.evaluate(rc.fit("item_knn", rc.read("u1.base")), rc.read("u1.test"))["rmse"]
    assert "1,000 rows of the test file" in page_text(section(go_to(app, "compare"), "board"))
    assert project.run.result.summary["rmse"] == pytest.approx(expected)
    upload(section(app, "predictions"), "mine.csv", as_csv(parts["u1.test"].assign(value=3)), "predictions")

    saved = saved_project(workspace(app), project)
    Path("run.py").write_text(script_text(saved.runs[0]))
    assert runpy.run_path("run.py")["figures"]["rmse"] == pytest.approx(expected)
    again = workspace(upload(open_page("data"), "project.zip", project_bytes(saved))).project
    assert again.run.result.summary["rmse"] == pytest.approx(expected)
    assert again.submissions["mine.csv"].result.summary == project.submissions["mine.csv"].result.summary


def test_a_test_file_of_other_data_is_refused_and_can_be_removed():
    app = upload(open_page("data"), "mine.csv", as_csv(world().to_frame()))
    upload(app, "other.csv", b"user,item,value,time\nx,y,3,2024-01-01\nz,y,4,2024-01-02\n", "test")
    assert "The test file cannot be used. No row" in page_text(app)
    assert "cannot be used" not in page_text(press(app, "Remove")) and not workspace(app).project.sample
