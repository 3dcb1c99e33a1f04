"""What only a browser can do: type into a table, and let the clock play."""

import re

import pytest
from playwright.sync_api import expect

from recsys_core.ui.screens.lessons.editor import ROW_HEIGHT
from tests.browser.driving import go_to, press, settle, visit

pytestmark = pytest.mark.browser
_HEADER_HEIGHT = 35


def type_into(page, row, across, text):
    """The table is a canvas, so a cell is found by its row and by a share of the width."""
    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + _HEADER_HEIGHT + (row + 0.5) * ROW_HEIGHT)
    page.keyboard.press("Enter", delay=200)
    page.locator(".gdg-input").fill(text)
    page.keyboard.press("Enter")
    settle(page)


def test_typed_text_stays_text_and_survives_until_reset(page):
    name = "<i>*S*</i>![](x)"
    visit(page, "/lessons")
    expect(page.get_by_text("From similar people: 5.03")).to_be_visible()
    type_into(page, 3, 0.05, name)
    type_into(page, 2, 0.22, "great")
    go_to(page, "Experiments")
    go_to(page, "Lessons")
    expect(page.get_by_text("count as blank: “great”")).to_be_visible()
    expect(page.get_by_text(f"{name}'s average")).to_be_visible()
    expect(page.locator(".ytick text").get_by_text(name)).to_be_visible()
    assert not page.locator(".katex-error").count()
    press(page, "Reset")
    expect(page.get_by_text("From similar people: 5.03")).to_be_visible()


def test_play_runs_to_the_end_and_stops(page):
    visit(page, "/lessons?lesson=bpr&steps=110")
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile("steps=150"))
    expect(page.get_by_role("button", name="Play")).to_be_visible()
