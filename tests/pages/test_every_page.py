import pytest

from recsys_core import ALGORITHMS
from recsys_core.paths import APP_ROOT
from tests.pages.driving import go_to, labelled, open_page, page_text
from tests.pages.lists import ranked_names

PAGES = sorted(path.stem for path in (APP_ROOT / "pages").glob("*.py"))
VIEWS = ["evaluation", "rankings", "matrix", "map", "similar", "try_it", "compare", "tune", "train", "start"]


def has_content(app):
    return bool(
        app.get("plotly_chart")
        or app.dataframe
        or app.table
        or ranked_names(app)
        or any((button.key or "").startswith("download_") for button in app.button)
    )


@pytest.mark.parametrize("stem", PAGES)
def test_a_deep_link_to_a_fresh_server_shows_something_real(stem):
    app = open_page(stem)
    assert app.title
    assert has_content(app)


@pytest.mark.parametrize("sample", ["tutorial", "albums", "shop"])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_view_draws_every_algorithm(sample, name):
    app = open_page("train", data=sample, algorithm=name)
    if sample != "tutorial" and not ALGORITHMS[name].accepts("clicks"):
        assert "has only clicks" in page_text(app)
        return
    for stem in VIEWS:
        go_to(app, stem)
        assert labelled(app.selectbox, "Run").value == ALGORITHMS[name].title
        assert has_content(app) or stem == "train"
