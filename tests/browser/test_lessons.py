"""What only a browser can do: type into a table, and let the clock play."""

import re

import pytest
from playwright.sync_api import expect

from recsys_core.ui.screens.lessons.editor import ROW_HEIGHT
from tests.browser.driving import choose, go_to, press, settle, visit

pytestmark = pytest.mark.browser
_HEADER_HEIGHT = 35


def cell_at(page, row, across):
    """The table is a canvas, so a cell is found by its row and by a share of the width."""
    box = page.get_by_test_id("stDataFrame").bounding_box()
    return box["x"] + across * box["width"], box["y"] + _HEADER_HEIGHT + (row + 0.5) * ROW_HEIGHT


def delete(page, row, start, end):
    """Drags over some cells of a row, which ticks none of them, and presses Delete."""
    page.get_by_test_id("stDataFrame").hover()  # waits until the table stands still
    page.mouse.move(*cell_at(page, row, start))
    page.mouse.down()
    page.mouse.move(*cell_at(page, row, end), steps=4)
    page.mouse.up()
    page.keyboard.press("Delete", delay=200)
    page.wait_for_timeout(300)  # the table gathers edits before it sends them
    settle(page)


def type_into(page, row, across, text):
    page.get_by_test_id("stDataFrame").hover()
    page.mouse.click(*cell_at(page, row, across))
    expect(page.locator(f"[id^=glide-cell-][id$='-{row}'][aria-selected=true]")).to_be_attached()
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
    go_to(page, "Data")
    go_to(page, "Lessons")
    expect(page.get_by_text("“great” is not a number from 0 to 5")).to_be_visible()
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


def test_deleted_ticks_no_longer_count_and_can_be_ticked_again(page):
    main = page.get_by_test_id("stMain")
    visit(page, "/lessons?lesson=pairs")
    delete(page, 0, 0.2, 0.95)
    expect(main).to_contain_text("Alex clicked no album")
    page.mouse.click(*cell_at(page, 0, 0.21), delay=100)
    expect(main).to_contain_text("(+ and −). Pairs: 4")
    delete(page, 1, 0.05, 0.95)
    expect(main).to_contain_text("Row 2 is empty")
    press(page, "AUC", "radio")
    delete(page, 3, 0.1, 0.9)
    expect(main).to_contain_text("Row 4 is empty")


def test_the_pickers_keep_their_person_through_a_cleared_row_and_a_new_name(page):
    main, person = page.get_by_test_id("stMain"), page.get_by_role("combobox", name="Person")
    visit(page, "/lessons")
    choose(page, "Person", "Ann")
    delete(page, 0, 0.05, 0.95)
    expect(main).to_contain_text("Row 1 is empty")
    expect(person).to_have_value("Ann")
    expect(main).to_contain_text("Ann's average")
    type_into(page, 1, 0.05, "Anna")
    expect(person).to_have_value("Anna")
    choose(page, "Film", "Iron Man")
    expect(main).to_contain_text("Anna's average")
    delete(page, 1, 0.05, 0.95)
    expect(person).to_have_value("Steve")
    expect(main).to_contain_text("Steve's average")


def test_pause_over_a_slow_connection_leaves_the_slider_at_the_picture(slow_page):
    page = slow_page

    def shown():
        steps = int(
            re.findall(r"After ([\d,]+) updates", page.get_by_test_id("stMain").inner_text())[0].replace(",", "")
        )
        expect(page.get_by_test_id("stSliderThumbValue")).to_have_text(str(steps))
        return steps

    visit(page, "/lessons?lesson=tastes")
    for wait in (500, 750):  # at different moments of a frame
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        page.wait_for_timeout(wait)
        page.get_by_role("button", name="Pause").click()
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        settle(page)
        paused = shown()
        page.get_by_role("button", name="One update").click()
        expect(page.get_by_text(f"After {paused + 1:,} updates")).to_be_visible()
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_text(f"After {paused:,} updates")).to_be_visible()
