import re

import pytest

import recsys_core as rc
from recsys_core.limits import app_limits, python_limits
from recsys_core.paths import APP_ROOT
from tests.pages.driving import go_to, labelled, open_page, page_text

DOCS = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").glob("*.md"))]


def run_example(name):
    variables = {"__name__": __name__}
    exec(re.findall(r"```python\n(.*?)```", (APP_ROOT / name).read_text("utf-8"), re.S)[0], variables)
    return variables


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_example_runs(name, capsys):
    run_example(name)
    assert "Its lists beat" in capsys.readouterr().out


def test_the_example_algorithm_reaches_every_page_with_no_other_change(monkeypatch):
    monkeypatch.setitem(rc.ALGORITHMS, "random_indexing", run_example("docs/architecture.md")["RandomIndexing"])
    app = open_page("train", data="shop", algorithm="random_indexing")
    assert "out of 100" in page_text(app)
    for stem in ("evaluation", "rankings", "matrix", "map", "similar", "try_it", "tune", "downloads"):
        assert labelled(go_to(app, stem).selectbox, "Run").value == "Random indexing"


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    for path, anchor in re.findall(r"(?<!!\[x)\]\((?!http)([^)#]*)#?([^)]*)\)", doc.read_text("utf-8")):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_documented_limits_are_the_real_ones():
    text = (APP_ROOT / "docs/deployment.md").read_text("utf-8")
    for name, hosted in vars(app_limits()).items():
        assert re.search(rf"`TASTEMAP_{name.upper()}` .* \| {hosted:,} \| {getattr(python_limits(), name):,} \|", text)
