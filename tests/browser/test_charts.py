"""Taps on charts, their toolbars, and the images that they save."""

import re
from urllib.parse import quote_plus

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import recsys_core as rc
from tests.browser.driving import PHONE, choose, click_point, go_to, lone_points, point_on_screen, settle, touch, visit
from tests.exports.files import from_csv
from tests.exports.visitors import upload_in_browser

pytestmark = pytest.mark.browser


@pytest.fixture(params=["page", "phone"])
def device(request):
    return request.getfixturevalue(request.param)


def expect_in_address(page, name, value):
    expect(page).to_have_url(re.compile(rf"[?&]{name}={re.escape(quote_plus(value))}(&|$)"))


def test_every_tap_explains_the_cell_under_it(device):
    visit(device, "/matrix?data=tutorial&algorithm=biased_mf")
    users, items = (device.locator(".js-plotly-plot").first.locator(f".{axis}tick text") for axis in "yx")
    users, items = users.all_text_contents(), items.all_text_contents()
    # The last tap repeats the first on a chart that has not changed since.
    for chart, row, column in [(0, 1, 1), (1, 0, 4), (1, 3, 2), (0, 1, 1)]:
        middle, beside = (point_on_screen(device, chart, -1, row * len(items) + n) for n in (column, column - 1))
        x, y = point_on_screen(device, chart, -1, row * len(items) + column)
        touch(device, x - 0.42 * (middle[0] - beside[0]), y + 12)
        expect_in_address(device, "cell", f"{users[row]}|{items[column]}")


def test_every_tap_on_the_map_chooses_the_point_under_it(phone):
    data = rc.load_sample("films")
    visit(phone, "/map?data=films")
    for place in (0, -1, 7):
        point = lone_points(phone)[place]
        click_point(phone, 0, point["t"], point["n"])
        side, position = map(int, point["data"].split(":"))
        expect_in_address(phone, ("item", "person")[side], (data.items, data.users)[side].ids[position])


def test_finding_a_user_frees_the_box_of_the_item(page):
    visit(page, "/map?data=tutorial&algorithm=biased_mf")
    item, user = (page.get_by_role("combobox", name="Find a").nth(n) for n in (0, 1))
    for box, name, other in [(item, "Titanic", user), (user, "Ann", item), (item, "Titanic", user)]:
        choose(page, box.get_attribute("aria-label"), name)
        expect(other).to_have_value("")
    expect_in_address(page, "item", "Titanic")


@pytest.mark.parametrize(("visitor", "scheme"), [("page", "light"), ("phone", "dark")])
def test_a_chart_saves_as_a_slide_from_a_toolbar_beside_it(request, visitor, scheme):
    page = request.getfixturevalue(visitor)
    page.emulate_media(color_scheme=scheme)
    visit(page, "/lessons?lesson=auc")
    figure = page.get_by_role("figure", name="The ROC staircase")
    drawing, toolbar = (figure.locator(part).first.bounding_box() for part in (".main-svg", ".modebar"))
    assert drawing["x"] + drawing["width"] <= toolbar["x"] + 1 <= page.viewport_size["width"] - toolbar["width"]
    button = figure.get_by_role("button", name="Save as image")
    with page.expect_download() as saved:
        button.tap() if visitor == "phone" else button.click()
    assert saved.value.suggested_filename == "tastemap-the-roc-staircase.png"
    pixels = np.array(Image.open(saved.value.path()).convert("RGBA"))
    assert pixels.shape == (1080, 1920, 4) and (pixels[..., 3] == 255).all()
    paper = pixels[0, 0, 0]
    assert paper == pixels[-60, 60, 0] and (paper == 255 if scheme == "light" else paper < 40)
    assert (pixels[200:, :, 0] != paper).mean() > 0.2  # the area under the staircase


def test_a_matrix_has_room_for_names_in_wide_letters(page):
    names = [
        f"{letters}{n}"
        for n, letters in enumerate(["WAREHOUSE WORKSHOP WOMEN", "東京都渋谷区の常連客", "anna@example.com"] * 2)
    ]
    rows = "".join(f"{user},{item},{1 + (n + m) % 5}\n" for n, user in enumerate(names) for m, item in enumerate(names))
    visit(page, "/data?data=tutorial")
    upload_in_browser(page, "mine.csv", f"user,item,rating\n{rows}".encode())
    go_to(page, "Predicted matrix")
    plot = page.locator(".js-plotly-plot").first
    for size in (page.viewport_size, PHONE["viewport"]):
        page.set_viewport_size(size)
        settle(page)
        frame, labels = plot.locator(".main-svg").first.bounding_box(), plot.locator(".ytick text, .xtick text")
        expect(labels).to_have_count(12)
        for box in (label.bounding_box() for label in labels.all()):
            assert box["x"] >= frame["x"] and box["y"] >= frame["y"] - 1
            assert box["x"] + box["width"] <= frame["x"] + frame["width"] + 1


def test_a_cell_says_what_it_holds_and_the_file_holds_the_window(page):
    visit(page, "/matrix?data=films&size=4")
    plot = page.locator(".js-plotly-plot").nth(1)
    page.mouse.move(*point_on_screen(page, 1, -1, 0))
    expect(plot.locator(".hovertext")).to_contain_text(plot.locator(".ytick text").first.text_content())
    with page.expect_download() as saved:
        page.get_by_role("button", name="CSV").click()
    table = from_csv(saved.value.path().read_bytes())
    assert saved.value.suggested_filename == "predicted_matrix.csv" and table.shape == (4, 5)
    assert table.iloc[:, 0].astype(str).tolist() == plot.locator(".ytick text").all_text_contents()
