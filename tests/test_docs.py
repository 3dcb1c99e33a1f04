import re

import pytest

import recsys_core as rc
from recsys_core.data import METHODS
from recsys_core.evaluation import MEASURES
from recsys_core.limits import app_limits, python_limits
from recsys_core.paths import APP_ROOT
from tests.pages.driving import go_to, labelled, open_page, page_text

DOCS = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").glob("*.md"))]


def run_example(name, number=0):
    variables = {"__name__": __name__}
    exec(re.findall(r"```python\n(.*?)```", (APP_ROOT / name).read_text("utf-8"), re.S)[number], variables)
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


def test_the_example_measure_reaches_the_call_and_the_pages(monkeypatch):
    monkeypatch.setitem(MEASURES, "mrr", run_example("docs/architecture.md", 1)["entry"])
    split = rc.split(rc.load_sample("shop"), "random", seed=41)
    model = rc.fit("svd", split.train)
    first = model.recommend().merge(split.test.to_frame(), on=["user", "item"]).groupby("user")["rank"].min()
    figures = rc.evaluate(model, split.test)
    assert figures["mrr"] == pytest.approx((1 / first).sum() / figures["users"])
    app = open_page("compare", data="shop", algorithm="svd", split_seed="41", by="mrr")
    assert app.dataframe[0].value["MRR"][0].startswith(f"{figures['mrr']:.3f}")


def test_the_example_split_reaches_the_call_and_the_pages(monkeypatch):
    monkeypatch.setitem(METHODS, "sundays", run_example("docs/architecture.md", 2)["entry"])
    assert set(rc.split(rc.load_sample("shop"), "sundays").test.to_frame().time.dt.day_name()) == {"Sunday"}
    app = open_page("train", data="shop", algorithm="svd", split="sundays")
    assert labelled(app.radio, "Test on").value == "sundays" and "tested on Sundays" in page_text(app)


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
