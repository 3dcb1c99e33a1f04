import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import new_visitor
from tests.browser.driving import LAPTOP, go_to, press, running_server, settle, visit
from tests.browser.relay import delaying_relay
from tests.exports.files import as_csv, ratings_frame
from tests.exports.visitors import upload_in_browser

pytestmark = pytest.mark.browser


def with_upload(page, then="Train"):
    visit(page, "/data?data=tutorial")
    upload_in_browser(page, "mine.csv", as_csv(ratings_frame()))
    go_to(page, then)


def train_bpr(page, epochs):
    press(page, "BPR", exact=True)
    type_number(page, "Epochs", epochs)
    settle(page)
    page.locator(".st-key-train button").click()


def selector(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def type_number(page, label, number):
    page.get_by_role("spinbutton", name=label, exact=True).fill(str(number))
    page.keyboard.press("Enter")


def test_a_reload_keeps_the_work_and_the_address_gives_a_stranger_none_of_it(page, other_page):
    with_upload(page)
    train_bpr(page, 5000)
    page.wait_for_timeout(100)
    page.reload()
    expect(selector(page, "Data")).to_have_value("mine.csv")
    expect(selector(page, "Run")).to_have_value(re.compile("^BPR"), timeout=90_000)
    expect(page.get_by_role("spinbutton", name="Epochs", exact=True)).to_have_value("5000")

    assert "?" not in page.url
    visit(other_page, page.url)
    expect(selector(other_page, "Data")).to_have_value("Film ratings")

    visit(page, "/rankings?data=albums&algorithm=item_knn")
    expect(selector(page, "Run")).to_have_value("Item neighbours")
    go_to(page, "Data")
    press(page, "Remove my data now")
    press(page, "Remove everything")
    page.reload()
    settle(page)
    expect(page.get_by_text("Your data was removed")).to_be_visible()
    expect(page.get_by_role("button", name="Remove my data now")).to_have_count(0)


def test_work_outlasts_a_dropped_connection_and_its_loss_is_announced(slow_page, relay):
    with_upload(page := slow_page, then="Lessons")
    relay.cut()
    page.wait_for_timeout(2000)
    relay.mend()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    settle(page)
    go_to(page, "Data")
    expect(page.get_by_text("mine.csv is loaded")).to_be_visible()

    # To a server that has been restarted, the key is one that it never gave out.
    page.evaluate("""sessionStorage.tastemap = sessionStorage.tastemap.replace('"key":"', '$&old')""")
    page.reload()
    expect(page.get_by_text("Your earlier work is gone")).to_be_visible()


@pytest.mark.parametrize("command", [None, [sys.executable, "-m", "recsys_core.launcher"]], ids=["hosted", "local"])
def test_a_server_s_first_visitor_gets_the_narrow_sidebar_and_a_reload_leaves_no_file_behind(browser, command):
    with running_server(command) as (address, _), new_visitor(browser, address, **LAPTOP) as page:
        visit(page, "/downloads?data=tutorial&format=csv")
        assert page.get_by_test_id("stSidebar").bounding_box()["width"] == pytest.approx(210, abs=2)
        expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Predicted matrix")
        with page.expect_download() as download:
            page.get_by_role("button", name="measures.csv").click()
        page.reload()
        settle(page)
        assert page.request.get(download.value.url).ok
        press(page, "Close")
        for _ in range(2):  # Streamlit keeps a download for one more run of the page
            go_to(page, "Train")
            go_to(page, "Data")
        assert page.request.get(download.value.url).status == 404


def test_one_press_of_back_leaves_a_page(page):
    visit(page, "/evaluation?data=tutorial")
    go_to(page, "Downloads")
    press(page, "List options")
    for _ in range(3):
        page.get_by_role("slider", name="Length").press("ArrowRight")
        settle(page)
    assert "per_list=13" in page.url
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Evaluation")


def test_messages_that_cross_the_end_of_a_job_undo_nothing(browser, server):
    """The connection is slower than the progress display's ticks, so some are always on their way."""
    with delaying_relay(server, round_trip=0.4) as relay, new_visitor(browser, relay.address, **LAPTOP) as page:
        visit(page, "/train?data=shop&algorithm=popularity")
        train_bpr(page, 40)
        for factors in range(12, 22):  # edits before, across and after the end of the job
            type_number(page, "Factors", factors)
            page.wait_for_timeout(200)
        page.wait_for_timeout(1000)
        settle(page)
        expect(selector(page, "Run")).to_have_value(re.compile("^BPR"), timeout=2000)
        expect(page.get_by_role("spinbutton", name="Factors", exact=True)).to_have_value("21", timeout=2000)
