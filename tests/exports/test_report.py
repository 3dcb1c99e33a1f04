import html
import re

import pytest
from markupsafe import escape
from plotly.offline import get_plotlyjs

import recsys_core as rc
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.worth import worth_of
from recsys_core.exports.report import report_bytes
from recsys_core.exports.settings_file import Origin, SavedRun
from recsys_core.exports.tables import measure_table
from tests.exports.files import ODD_NAMES, ratings_data, run_of
from tests.shop.sales import orders, run_on


def report_of(run):
    data = run.trial.split.data
    saved = SavedRun("<b>mine</b>", Origin(data.fingerprint, file="</title><b>.csv"), Recipe.of(run))
    return report_bytes(run, saved, data.receipt).decode().replace(get_plotlyjs(), "")


@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_the_report_has_the_verdict_and_shows_names_as_text(name):
    run = run_of(Recipe(name), ratings_data())
    report = report_of(run)
    assert escape(run.verdict.headline) in report
    assert f"All {len(run.trial.split.data):,} rows were kept" in report
    assert any(escape(odd) in report for odd in ODD_NAMES[3:])
    assert not any(markup in report for markup in ("<b>", "<i>", "<r>", "<script>document"))


@pytest.mark.parametrize(("sample", "name"), [("tutorial", "mf"), ("albums", "item_knn"), ("albums", "bpr")])
def test_where_nothing_was_hidden_no_file_speaks_of_hidden_rows(sample, name):
    run = run_of(Recipe(name), rc.load_sample(sample))
    report = report_of(run)
    assert "Too little data to decide" in report and "too small to split" in report
    text = report + measure_table(run).to_csv()
    assert not re.findall(r"hidden(?! (?:taste|factor))|held.out|had not seen|unknown to the model|✓", text, re.I)


def first_screen(run):
    return html.unescape(re.search('<section class="summary">(.*?)</section>', report_of(run), re.S)[1])


def test_the_first_screen_decides_in_plain_words_and_in_money():
    run = run_on(orders())
    text, figures = first_screen(run), rc.evaluate(run.model, run.trial.split.test)
    assert "<strong>Personalise</strong>" in text
    assert f"For {figures['hit_rate']:.0%} of {figures['users']:.0f} customers" in text
    assert f"spent {worth_of(run).covered.estimate:,.0f} on" in text and "not extra sales" in text
    assert "not ruled out: “Postage”" in text
    assert not re.search("NDCG|AUC|RMSE|yardstick", text)


def test_a_simple_list_makes_no_case_for_personalising():
    assert "<strong>These are simple lists</strong>" in first_screen(run_on(orders(), "popularity"))


def test_the_report_offers_nothing_that_a_rule_forbids():
    def offered(run):
        return re.findall('<td class="offered">([^<]*)', report_of(run))

    ruled = run_on(orders(), "popularity", repeats=True, exclude=["POST"])
    assert "Postage" in offered(run_on(orders(), "popularity", repeats=True))
    assert "Postage" not in offered(ruled) and len(offered(ruled)) == 30
    assert "Never recommended (1 of 121 products): “Postage”." in first_screen(ruled)


def test_the_charts_do_not_take_streamlits_placeholder_colours():
    import streamlit.elements.plotly_chart  # noqa: F401 (it makes its template the default)

    assert "#000001" not in report_of(run_of(Recipe("bpr"), ratings_data()))
