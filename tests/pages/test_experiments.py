import pytest

from recsys_core.lessons.experiments import EXPERIMENTS
from tests.pages.driving import labelled, open_page, page_text, settle, workspace


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_one_click_makes_normal_runs_and_an_answer_from_them(name):
    app, experiment = open_page("experiments", experiment=name), EXPERIMENTS[name]
    assert app.dataframe and not app.get("plotly_chart")
    labelled(app.button, "Run it").click()
    settle(app)
    runs = experiment.found_among(workspace(app).projects[experiment.sample].runs, 0)
    assert list(runs) == list(experiment.prepared)
    assert experiment.answer(*runs.values()) in page_text(app)
    assert ("Training diverged in epoch" in page_text(app)) == bool(experiment.doomed)
    assert app.get("plotly_chart") and not workspace(app).notices
    assert app.query_params == {"lesson": "experiments", "experiment": name, "seed": "0", "run": "on"}


def test_a_link_runs_its_seed_and_leaves_the_selection_until_asked():
    app = open_page("experiments", experiment="bestsellers", seed="3", run="on")
    shop = workspace(app).projects["shop"]
    many = shop.runs["SVD, many factors"]
    assert (many.seed, many.trial.split.plan.seed) == (3, 3)
    assert (workspace(app).current, shop.selected) == ("films", "Best for this data")
    labelled(app.button, "Explore these runs").click()
    assert settle(app).title[0].value == "Compare"
    assert sorted(app.dataframe[0].value["Run"].str[:3]) == ["Bes", "SVD", "SVD"]
    assert "Best for this data" not in set(app.dataframe[0].value["Run"])


def test_another_seed_or_a_freed_run_asks_for_a_new_click():
    app = open_page("experiments", experiment="bestsellers", run="on")
    assert labelled(settle(labelled(app.selectbox, "Seed").set_value(1).run()).button, "Run it")
    assert settle(labelled(app.selectbox, "Seed").set_value(0).run()).get("plotly_chart")
    workspace(app).release_runs(workspace(app).projects["shop"], ["SVD, many factors"])
    assert labelled(settle(app).button, "Run it") and "run" not in app.query_params
