import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, click_point, go_to, lone_points, press, running_server, settle, visit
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


def test_from_an_upload_to_each_view(page):
    frame = world().to_frame().rename(columns={"value": "rating"})
    visit(page, "/")
    upload(page, "ratings.tsv", frame.assign(item="Film " + frame["item"]))

    go_to(page, "Train")
    press(page, "Biased matrix factorisation")
    press(page, "Train", exact=True)
    expect(main(page)).to_contain_text("It predicts ratings better than simple averages")

    go_to(page, "Predicted matrix")
    click_point(page, chart=1, trace=-1, point=0)
    user, item = (page.locator(f".{axis}tick text").all_text_contents()[0] for axis in "yx")
    expect(main(page)).to_contain_text(f"expects user {user} to rate “{item}”")

    go_to(page, "Taste map")
    point = lone_points(page)[0]
    click_point(page, 0, point["t"], point["n"])
    clicked = page.get_by_role("combobox", name="Find an item").input_value()
    assert clicked or page.get_by_role("combobox", name="Find a user").input_value()
    expect(main(page)).to_contain_text(f"Nearest to “{clicked}”" if clicked else "Nearest in taste")

    go_to(page, "Rankings")
    choose(page, "User", "17")
    press(page, "Explain number 3")
    third = page.locator(".st-key-row-place-2 .tm-name span").first.inner_text()
    expect(main(page)).to_contain_text(f"expects user 17 to rate “{third}”")
    page.get_by_text("The arithmetic").first.click()
    expect(page.locator(".katex").first).to_be_visible()
    assert not page.locator(".katex-error").count()

    go_to(page, "Evaluation")
    expect(page.locator(".js-plotly-plot").nth(3)).to_be_attached()
    choose(page, "Run", "Best for this data")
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
    press(page, "BPR")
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
    expect(page.get_by_role("combobox", name="Run")).to_have_value("BPR")
    assert 0 < int(re.findall(r"&epochs=(\d+)", page.url)[0]) < 5000


def test_the_first_screen_has_the_map_the_verdict_and_the_way_in(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, "/")
    for part in ("its lists beat", "Use your own file", "They liked these", "Because they liked"):
        expect(page.get_by_text(part).first).to_be_in_viewport(ratio=1)
    expect(page.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    assert not re.search(r"\b(BPR|ALS|hits?|hidden|baseline|variance)\b", main(page).inner_text(), re.I)
    assert page.locator(".tm-body").evaluate_all("rows => rows.every(row => row.scrollWidth <= row.clientWidth)")
    press(page, "Use your own file")
    expect(page.get_by_role("heading", level=1)).to_have_text("Data")


def test_likes_move_your_star_and_travel_in_a_link(slow_page, other_page):
    page, spots = slow_page, []
    visit(page, "/?step=try")
    your_list = page.locator(".st-key-your_list")
    expect(your_list).to_contain_text("Not personal")
    for _ in range(2):
        page.get_by_test_id("stFeedback").first.get_by_role("radio").first.click()
        expect(main(page)).to_contain_text(f"Your picks ({len(spots) + 1})")
        settle(page)
        spots.append(page.locator(".annotation-text", has_text=re.compile("^You$")).bounding_box())
    assert spots[0] != spots[1]
    expect(your_list).to_contain_text("Because you liked")
    visit(other_page, "/?" + page.url.split("?")[1])
    assert other_page.locator(".st-key-your_list").inner_text() == your_list.inner_text()


def test_a_tap_on_a_row_explains_that_row(phone):
    visit(phone, "/rankings?data=films&user=378")
    for place in (3, 9, 0):
        row = phone.locator(f".st-key-row-place-{place}")
        row.tap(position={"x": 200, "y": 40})
        expect(phone.locator(".st-key-reason-why p").first).to_have_text(
            row.locator(".tm-name span").first.inner_text()
        )
        settle(phone)


def test_a_deep_link_to_a_server_that_nobody_has_visited(browser):
    with running_server() as (address, _):
        page = browser.new_page()
        visit(page, f"{address}/map?data=shop&algorithm=ials")
        expect(main(page)).to_contain_text("Nearest to")
        expect(page.get_by_role("combobox", name="Run")).to_have_value("Implicit ALS")
        expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Predicted matrix")
        page.close()
