import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, click_point, go_to, press, running_server, settle, visit
from tests.evaluation.worlds import world

pytestmark = pytest.mark.browser

ODD_NAMES = ["M*A*S*H", "![x](http://127.0.0.1:9/y)", "<b>bold</b>", "www.example.org :red[$x$]", "007"]


def upload(page, name, frame):
    go_to(page, "Data")
    file = {"name": name, "mimeType": "text/csv", "buffer": frame.to_csv(index=False, sep="\t").encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_role("heading", name="Receipt")).to_be_visible()
    settle(page)


def main(page):
    return page.get_by_test_id("stMain")


def click_table_row(page, table, row):
    canvas = page.get_by_test_id("stDataFrame").nth(table)
    canvas.click(position={"x": 120, "y": 35 + 32 * row + 16})
    settle(page)


def table_column(page, table, column):
    """From the copy of a table that is kept for screen readers."""
    cells = page.get_by_test_id("stDataFrame").nth(table).locator(f"tbody td:nth-child({column + 1})")
    expect(cells.first).to_be_attached()
    return cells.all_text_contents()


def test_from_an_upload_to_each_view(page):
    frame = world().to_frame().rename(columns={"value": "rating"})
    visit(page, "/")
    upload(page, "ratings.tsv", frame.assign(item="Film " + frame["item"]))

    go_to(page, "Train")
    press(page, "Biased matrix factorisation")
    press(page, "Train", exact=True)
    expect(main(page)).to_contain_text("It predicts ratings better than the baseline")

    go_to(page, "Predicted matrix")
    click_point(page, chart=1, trace=-1, point=0)
    user, item = (page.locator(f".{axis}tick text").all_text_contents()[0] for axis in "yx")
    expect(main(page)).to_contain_text(f"expects user {user} to rate “{item}”")

    go_to(page, "Taste map")
    click_point(page, chart=0, trace=1, point=int(np.argmin(frame["item"].value_counts().sort_index().to_numpy())))
    clicked = page.get_by_role("combobox", name="Find an item").input_value()
    assert clicked or page.get_by_role("combobox", name="Find a user").input_value()
    expect(main(page)).to_contain_text(f"Nearest to “{clicked}”" if clicked else "Nearest in taste")

    go_to(page, "Rankings")
    choose(page, "User", "17")
    click_table_row(page, table=1, row=2)
    expect(main(page)).to_contain_text(f"expects user 17 to rate “{table_column(page, 1, 1)[2]}”")
    page.get_by_text("The formula, with every term").first.click()
    expect(page.locator(".katex").first).to_be_visible()
    assert not page.locator(".katex-error").count()

    go_to(page, "Evaluation")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    choose(page, "Run", "BPR")
    expect(main(page)).not_to_contain_text("It predicts ratings")
    assert "?" not in page.url


def test_odd_ids_show_literally_on_every_page_and_chart(page):
    rng = np.random.default_rng(0)
    frame = world(users=5, items=5, share=0.9).to_frame()[["user", "item"]]
    frame = frame.map(lambda number: ODD_NAMES[int(number)]).assign(rating=rng.integers(1, 6, len(frame)))
    visit(page, "/")
    upload(page, "*odd* <i>.tsv", frame)
    go_to(page, "Train")
    press(page, "Item neighbours")
    page.get_by_role("textbox", name="Name").fill(ODD_NAMES[2] + ODD_NAMES[0])
    press(page, "Train", exact=True)
    for title in [
        "Train",
        "Start",
        "Data",
        "Rankings",
        "Similar items",
        "Compare",
        "Taste map",
        "Try it",
        "Predicted matrix",
    ]:
        go_to(page, title)
        assert not main(page).locator("img, em, b, a[href*=example]").count(), title
        if title in ("Taste map", "Try it"):
            assert all(name in main(page).inner_text() for name in ODD_NAMES), title
    ticks = page.locator(".xtick text").all_text_contents()
    assert {name if len(name) <= 20 else name[:19] + "…" for name in ODD_NAMES} <= set(ticks)


def test_training_survives_a_page_switch_and_can_be_stopped(page):
    visit(page, "/train")
    for label, value in (("Epochs", "5000"), ("Factors", "256")):
        page.get_by_role("spinbutton", name=label).fill(value)
        page.keyboard.press("Enter")
        settle(page)
    page.get_by_role("button", name="Train", exact=True).click(click_count=3)
    expect(main(page)).to_contain_text("Epoch ")
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Rankings").click()
    expect(main(page)).to_contain_text("Their top 10")
    press(page, "Stop")
    expect(page.get_by_role("combobox", name="Run")).to_have_value("BPR 2")
    assert 0 < int(re.findall(r"&epochs=(\d+)", page.url)[0]) < 5000


def test_the_guided_path_and_a_link_to_its_middle(page, browser):
    visit(page, "/")
    for shown in ("Supporting evidence", "the rings are their list", "Like a few films"):
        press(page, "Next")
        expect(main(page)).to_contain_text(shown)
    your_list = page.locator(".st-key-your_list")
    before = your_list.inner_text()
    page.get_by_test_id("stFeedback").nth(1).get_by_role("radio").first.click()
    settle(page)
    assert your_list.inner_text() != before
    expect(page.locator(".annotation-text").first).to_have_text("You")

    student = browser.new_page()
    visit(student, page.url)
    assert student.locator(".st-key-your_list").inner_text() == your_list.inner_text()
    student.close()

    press(page, "Next")
    expect(main(page)).to_contain_text("Its lists beat bestsellers")
    press(page, "Next")
    press(page, "Upload a file", "link")
    expect(page.get_by_role("heading", level=1)).to_have_text("Data")


def test_a_deep_link_to_a_server_that_nobody_has_visited(browser):
    with running_server() as (address, _):
        page = browser.new_page()
        visit(page, f"{address}/map?data=shop&algorithm=ials")
        expect(main(page)).to_contain_text("Nearest to")
        expect(page.get_by_role("combobox", name="Run")).to_have_value("Implicit ALS")
        expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Predicted matrix")
        page.close()
