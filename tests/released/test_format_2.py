"""Links, settings files and projects in `format_2/` were written by release 0.2.0, with the figures that it showed."""

import json
from pathlib import Path

import pytest

from tests.exports.visitors import upload
from tests.pages.driving import go_to, open_page, page_text, workspace
from tests.released.observing import assert_same, figures, selected_run

SAVED = Path(__file__).parent / "format_2"
LINKS, FILES = (json.loads((SAVED / name).read_text("utf-8")) for name in ("links.json", "files.json"))


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link["page"])
def test_a_link_gets_its_figures(link):
    app = open_page(link["page"], **link["parameters"])
    assert "link" not in "".join(warning.value for warning in (*app.warning, *app.error))
    assert_same(figures(selected_run(app)), link["figures"])


@pytest.mark.parametrize("stem", FILES)
def test_a_settings_file_gets_its_figures(stem):
    app = upload(open_page("data"), f"{stem}.csv", (SAVED.with_name("format_1") / f"{stem}.csv").read_bytes())
    upload(go_to(app, "downloads"), "settings.json", (SAVED / f"{stem}.json").read_bytes(), "settings")
    assert "differs" not in page_text(app)
    assert_same(figures(selected_run(app)), FILES[stem]["Mine"])


@pytest.mark.parametrize("stem", FILES)
def test_a_project_brings_back_every_run(stem):
    project = workspace(upload(open_page("data"), "saved.tastemap", (SAVED / f"{stem}.tastemap").read_bytes())).project
    assert (project.selected, set(project.runs)) == ("Mine", set(FILES[stem]))
    for name, run in project.runs.items():
        assert_same(figures(run), FILES[stem][name])
