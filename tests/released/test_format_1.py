"""Links, settings files and scripts in `format_1/` were written by release 0.1.0, with the figures that it showed."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

from recsys_core.paths import APP_ROOT
from tests.exports.visitors import upload
from tests.pages.driving import go_to, open_page, page_text
from tests.released.observing import ROUNDING, assert_same, everything_shown, figures, selected_run

SAVED = Path(__file__).parent / "format_1"
LINKS, FILES = (json.loads((SAVED / name).read_text("utf-8")) for name in ("links.json", "files.json"))


def test_every_page_has_a_link():
    assert {link["page"] for link in LINKS} >= {path.stem for path in (APP_ROOT / "pages").glob("*.py")}


@pytest.mark.parametrize("link", LINKS, ids=lambda link: f"{link['page']}-{link['parameters'].get('algorithm', '')}")
def test_a_link_shows_what_it_showed(link):
    app = open_page(link["page"], **link["parameters"])
    assert "link" not in "".join(warning.value for warning in (*app.warning, *app.error))
    shown = everything_shown(app)
    assert [text for text in link["shows"] if text not in shown] == []
    if link["figures"]:
        assert_same(figures(selected_run(app)), link["figures"])


@pytest.mark.parametrize("stem", FILES)
def test_a_settings_file_finds_its_data_and_gets_its_figures(stem):
    content = (SAVED / f"{stem}.json").read_bytes()
    app = open_page("data")
    if file := json.loads(content)["data"]["file"]:
        upload(app, file, (SAVED / file).read_bytes())
    upload(go_to(app, "downloads"), "settings.json", content, "settings")
    assert "differs" not in page_text(app)
    assert_same(figures(selected_run(app)), FILES[stem])


@pytest.mark.parametrize("stem", FILES)
def test_a_script_runs_and_gets_its_figures(stem, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(SAVED, tmp_path / "saved"))
    script = Path(f"{stem}.py.txt")
    text = script.read_text("utf-8")
    # The changelog's upgrade step for scripts that should go on counting every rating.
    if "split, liked=" not in text:
        text = text.replace("split.test)", "split.test, liked=None)")
    if "algorithm = 'ials'" in text:
        text = text.replace("**settings", "liked=None, **settings")
    runpy.run_path(str(script))
    script.write_text(text, "utf-8")
    measured, then = runpy.run_path(str(script))["figures"], FILES[stem]["measures"]
    assert {name: measured[name] for name in then} == pytest.approx(then, abs=ROUNDING)
    assert "This is not the data" not in capsys.readouterr().out


def test_the_documented_names_can_be_imported():
    from recsys_core.data.health import check_health
    from recsys_core.data.reading import FILE_KEYWORDS, interpret, parse
    from recsys_core.launcher import main
    from recsys_core.limits import Limits

    limits = Limits(file_mb=1, rows=5000, job_mb=1, job_seconds=1, visitor_mb=1, total_mb=1, idle_seconds=1)
    reading = interpret(parse((SAVED / "ratings.csv").read_bytes(), {}, limits=limits), {})
    assert (reading.problem, reading.doubts, reading.receipt.kept) == (None, (), len(reading.dataset))
    assert reading.guesses and len(reading.preview) and check_health(reading.dataset)[0].text
    assert "encoding" in FILE_KEYWORDS and callable(main)
