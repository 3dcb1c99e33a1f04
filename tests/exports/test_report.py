import pytest
from markupsafe import escape
from plotly.offline import get_plotlyjs

import recsys_core as rc
from recsys_core.evaluation.recipe import Recipe
from recsys_core.exports.report import report_bytes
from recsys_core.exports.settings_file import Origin, SavedRun
from tests.exports.files import ODD_NAMES, ratings_data, run_of


def report_of(run):
    data = run.trial.split.data
    saved = SavedRun("<b>mine</b>", Origin(data.fingerprint, file="</title><b>.csv"), Recipe.of(run))
    return report_bytes(run, saved, data.receipt).decode().replace(get_plotlyjs(), "")


@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_the_report_has_the_verdict_and_shows_names_as_text(name):
    run = run_of(Recipe(name), ratings_data())
    report = report_of(run)
    assert run.verdict.headline in report
    assert f"All {len(run.trial.split.data):,} rows were kept" in report
    assert any(escape(odd) in report for odd in ODD_NAMES[3:])
    assert not any(markup in report for markup in ("<b>", "<i>", "<r>", "<script>document"))


@pytest.mark.parametrize(("sample", "name"), [("tutorial", "mf"), ("albums", "item_knn")])
def test_data_too_small_to_split_gets_a_report_that_says_so(sample, name):
    assert "too small to split" in report_of(run_of(Recipe(name), rc.load_sample(sample)))


def test_the_charts_do_not_take_streamlits_placeholder_colours():
    import streamlit.elements.plotly_chart  # noqa: F401 (it makes its template the default)

    assert "#000001" not in report_of(run_of(Recipe("bpr"), ratings_data()))
