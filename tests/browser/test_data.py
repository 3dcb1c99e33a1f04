import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, go_to, press, settle, visit
from tests.exports.files import as_csv, doubtful_file, from_csv, ratings_frame
from tests.exports.visitors import upload_in_browser

pytestmark = pytest.mark.browser


def test_an_upload_loads_and_its_text_stays_text(page):
    column, file = "*stars* <b>", "M*A*S*H ![x](y) <b>.csv"
    frame = ratings_frame().rename(columns={"title": column})
    visit(page, "/data?data=tutorial")
    upload_in_browser(page, file, as_csv(frame) + b",007,4,=1+1,Drama\n")
    expect(page.get_by_text(f"{file} is loaded")).to_be_visible()
    page.get_by_role("combobox", name="Item name column").scroll_into_view_if_needed()  # scrolling closes its list
    settle(page)
    choose(page, "Item name column", column)
    expect(page.locator("td", has_text="<b>bold</b>").or_(page.locator("td", has_text="=1+1")).first).to_be_attached()
    assert not page.get_by_test_id("stMain").locator("b, em, img").count()
    assert "?" not in page.url

    with page.expect_download() as download:
        page.get_by_role("button", name="The rows left out").click()
    assert from_csv(download.value.path().read_bytes())[["reason", "item"]].to_numpy().tolist() == [
        ["with no user", "007"]
    ]


def test_a_doubt_is_settled_and_the_answer_outlasts_a_page_switch(page):
    visit(page, "/data?data=tutorial")
    upload_in_browser(page, "books.csv", doubtful_file())
    expect(page.get_by_text("One question before you can train")).to_be_visible()
    page.get_by_test_id("stRadio").get_by_text("0 is a real rating").click()
    settle(page)
    press(page, "Confirm")
    press(page, "Next: train a model")
    expect(page.get_by_role("heading", level=1)).to_have_text("Train")
    go_to(page, "Data")
    expect(page.get_by_text(f"All {len(ratings_frame()):,} rows were kept.")).to_be_visible()


def test_a_swap_by_touch_on_a_slow_line_happens_once_and_outlasts_a_reload(phone):
    visit(phone, "/data?data=tutorial")
    upload_in_browser(phone, "sales.csv", b"customer,product,qty\nAnn,Mug,2\nAnn,Jam,1\nBob,Mug,1\n")
    expect(phone.get_by_text("Ann bought Mug × 2.")).to_be_visible()
    phone.get_by_role("button", name="Swap").tap()
    expect(phone.get_by_text("Mug bought Ann × 2.")).to_be_visible()
    phone.reload()
    settle(phone)
    expect(phone.get_by_text("Mug bought Ann × 2.")).to_be_visible()
