import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from recsys_core.evaluation import Recipe
from recsys_core.workspace import Intake, tasks
from tests.exports.files import as_csv, doubtful_file, ratings_frame
from tests.exports.visitors import downloads, press, upload
from tests.pages.driving import go_to, open_page, page_text, settle, workspace

PLAIN = as_csv(ratings_frame()[["user", "item", "rating"]])
TITLES = "\n".join(["item,title,genre", *(f"{item:03},The film of year {item},Drama" for item in range(40))]).encode()
INDEX = "tastemap-project.json"


def dropped(*files):
    app = open_page("data", data="tutorial")
    for name, content in files:
        upload(app, name, content)
    return app


def train(app, recipe, name):
    tasks.train(workspace(app), recipe, name)
    settle(app)


def figures(project):
    return {name: run.result.summary for name, run in project.runs.items()}


@pytest.fixture(scope="module")
def saved():
    app = dropped(("mine.csv", PLAIN), ("titles.csv", TITLES))
    train(app, Recipe("biased_mf", {"factors": 3}, 4), "M*A*S*H")
    train(app, Recipe("item_knn"), "Neighbours")
    workspace(app).project.select("M*A*S*H")
    settings = downloads(go_to(app, "downloads"))["tastemap_settings.json"]()
    return downloads(app)["mine.tastemap"](), settings, figures(workspace(app).project)


def rewritten(content, changes):
    with ZipFile(io.BytesIO(content)) as old, ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        for name, member in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if member is not None:
                new.writestr(name, member)
    return packed.getvalue()


def test_a_project_brings_back_the_file_its_names_and_every_run(saved):
    project = workspace(dropped(("renamed", saved[0]))).project
    assert (project.title, project.selected, figures(project)) == ("mine.csv", "M*A*S*H", saved[2])
    assert project.data.items.names[0] == "The film of year 0"


def test_a_project_keeps_the_answers_and_the_runs_on_earlier_readings():
    app = press(dropped(("mine.csv", doubtful_file())), "Confirm")
    train(app, Recipe("item_knn"), "Before")
    whole = workspace(app).project
    Intake(workspace(app)).choose({"sample_users": 20})
    assert "choose “mine.csv” in the list of your uploads" in page_text(settle(app))
    again = workspace(go_to(dropped(("p", downloads(app)["mine.tastemap"]())), "rankings"))
    assert again.project.key == workspace(app).project.key != whole.key and again.project.run
    assert whole.key in again.projects and again.released[whole.key] == whole.recipes


def test_a_project_on_a_sample_needs_no_file():
    content = downloads(open_page("downloads", data="albums", algorithm="item_knn", seed="3"))["albums.tastemap"]()
    project = workspace(dropped(("p", content))).project
    assert (project.sample, project.run.algorithm.name, project.run.seed) == ("albums", "item_knn", 3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({INDEX: json.dumps({"format": "tastemap-project", "version": 2})}, "newer version"),
        ({INDEX: "[]"}, "damaged"),
        ({"files/data": None}, "damaged"),
        ({"runs/2.json": "{"}, "not valid JSON"),
        ({"files/data": b"1,1,1\n" * 200_000}, "limit of 1 MB"),
    ],
)
def test_a_bad_project_is_explained_and_changes_nothing(saved, monkeypatch, changes, cause):
    monkeypatch.setenv("TASTEMAP_FILE_MB", "1")
    app = dropped(("p", rewritten(saved[0], changes)))
    assert cause in page_text(app)
    assert workspace(app).project.sample == "tutorial"


def test_titles_may_come_before_their_data():
    app = dropped(("titles.csv", TITLES))
    assert "waiting for their data" in page_text(app)
    assert "waiting for their data" not in page_text(upload(app, "mine.csv", PLAIN))
    assert workspace(app).project.data.items.names[1] == "The film of year 1"


def test_settings_in_the_main_uploader_restore_their_run_and_ask_for_names_until_they_come(saved):
    app = dropped(("settings.json", saved[1]), ("mine.csv", PLAIN))
    assert "The item names are missing" in page_text(app)
    assert "The item names are missing" not in page_text(upload(app, "titles.csv", TITLES))
    assert figures(workspace(app).project) == {"M*A*S*H": saved[2]["M*A*S*H"]}
