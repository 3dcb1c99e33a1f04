import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle, visit
from tests.exports.files import from_csv

pytestmark = pytest.mark.browser


def tap(page, name):
    page.get_by_role("button", name=name).first.tap()
    settle(page)


def test_a_rule_made_on_a_slow_phone_outlives_a_reload_and_is_nobody_else_s(phone, other_page):
    visit(phone, "/downloads?data=orders&format=csv")
    tap(phone, "Never recommend it")
    tap(phone, "Never recommend · on")
    phone.get_by_label("Names with any of these words").fill("dog")
    expect(phone.get_by_role("button", name="Apply")).to_be_in_viewport(ratio=1)
    tap(phone, "Apply")
    in_force = "“Postage”; names with “dog”"
    expect(phone.get_by_text(in_force).first).to_be_visible()
    expect(phone.get_by_role("dialog")).to_have_count(0)
    tap(phone, "Never recommend · on")
    expect(phone.get_by_role("button", name="Remove all")).to_be_visible()
    tap(phone, "Close")
    visit(other_page, "/downloads?data=orders")
    expect(other_page.get_by_text("“Postage” looks like a fee")).to_be_visible()
    phone.reload()
    settle(phone)
    expect(phone.get_by_text(in_force).first).to_be_visible()
    with phone.expect_download() as download:
        phone.get_by_role("button", name="recommendations.csv").tap()
    names = from_csv(download.value.path().read_bytes())["item_name"]
    assert len(names) == 900 * 10 and not names.str.contains("Postage|Dog ").any()


def test_rules_that_are_being_typed_outlast_the_end_of_a_job(slow_page):
    page = slow_page
    visit(page, "/rankings?data=shop")
    page.goto("/rankings?data=shop&algorithm=bpr&epochs=5000&factors=256&seed=1")
    stop = page.locator("[data-testid=stMain] button:visible", has_text="Stop")
    expect(stop).to_be_visible()
    page.get_by_role("button", name="Never recommend").click()
    words, apply = page.get_by_label("Names with any of these words"), page.get_by_role("button", name="Apply")
    words.fill("dog")
    expect(apply).to_be_disabled()
    stop.dispatch_event("click")  # the dialog lies over it
    expect(apply).to_be_enabled()
    expect(words).to_have_value("dog")
