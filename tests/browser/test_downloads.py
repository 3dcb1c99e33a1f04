import runpy

import pytest
from playwright.sync_api import expect

from tests.browser.driving import go_to, press, settle, visit
from tests.exports.files import ODD_NAMES, as_csv, excel_cells, from_csv, ratings_frame
from tests.exports.visitors import upload_in_browser

pytestmark = pytest.mark.browser
TABLES = ["recommendations", "related_items", "measures", "user_factors", "item_factors"]


def download_all(page, folder):
    for form in ("Excel", "CSV"):
        press(page, form, role="radio")
        for button in page.locator("[class*=st-key-download_] button").all():
            if form == "Excel" or "csv" in button.inner_text():
                with page.expect_download() as download:
                    button.dispatch_event("click")  # the tray may lie over it
                download.value.save_as(folder / download.value.suggested_filename)


def test_a_download_arrives_over_a_slow_line_while_another_visitor_s_page_keeps_running(slow_page, other_page):
    visit(slow_page, "/downloads?data=tutorial&format=csv")
    other_page.goto("/train?data=shop&algorithm=bpr&epochs=5000&factors=256")
    expect(other_page.get_by_role("button", name="Stop")).to_be_visible()
    arrived = []
    slow_page.on("download", lambda download: arrived.append(download))
    with slow_page.expect_download():
        slow_page.get_by_role("button", name="measures.csv").click()
    assert "AUC" in arrived[0].path().read_text("utf-8")
    other_page.get_by_role("button", name="Stop").click()
    slow_page.reload()
    settle(slow_page)
    assert len(arrived) == 1


def test_every_download_and_the_way_back(page, browser, tmp_path, monkeypatch):
    content = as_csv(ratings_frame())
    visit(page, "/data?data=tutorial")
    upload_in_browser(page, "mine.csv", content)
    go_to(page, "Downloads")
    expect(page.get_by_role("button", name="Python script")).to_be_visible()
    download_all(page, tmp_path)

    tables = {stem: from_csv((tmp_path / f"{stem}.csv").read_bytes()) for stem in TABLES}
    sheets = {stem: excel_cells((tmp_path / f"{stem}.xlsx").read_bytes()) for stem in TABLES}
    assert all(len(sheets[stem]) == len(tables[stem]) + 1 > 1 for stem in TABLES)
    names = {row[0].value: row[1].value for row in sheets["item_factors"]}
    assert [names[f"{item:03}"] for item in range(len(ODD_NAMES))] == ODD_NAMES

    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_bytes(content)
    script = runpy.run_path("tastemap_run.py")
    auc = float(tables["measures"].set_index("Measure").loc["AUC", "This model"])
    assert script["figures"]["auc"] == pytest.approx(auc, abs=1e-6)
    assert script["lists"]["item"].tolist() == tables["recommendations"]["item_id"].tolist()

    with browser.new_context(offline=True) as offline:
        report, complaints = offline.new_page(), []
        report.on("console", lambda message: complaints.append(message.text))
        report.on("pageerror", complaints.append)
        report.goto((tmp_path / "report.html").as_uri())
        expect(report.locator("figure:has(.main-svg)")).to_have_count(6)
        expect(report.get_by_role("cell", name=ODD_NAMES[4]).first).to_be_visible()
        assert (report.title(), complaints) == ("Recommendations from mine.csv", [])

    page.evaluate("sessionStorage.clear()")
    visit(page, "/downloads?data=tutorial")
    upload_in_browser(page, "settings.json", (tmp_path / "tastemap_settings.json").read_bytes())
    expect(page.get_by_text("These settings are waiting for their data")).to_be_visible()
    go_to(page, "Data")
    upload_in_browser(page, "mine.csv", content)
    expect(page.get_by_text("mine.csv is loaded")).to_be_visible()
    expect(page.get_by_text("These settings are waiting for their data")).to_have_count(0)
