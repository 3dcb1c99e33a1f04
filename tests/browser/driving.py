"""Driving the real server in a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from recsys_core.paths import APP_ROOT

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("TASTEMAP_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
_QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
LAPTOP = {"viewport": {"width": 1366, "height": 1100}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('h1')
    && !document.querySelector('[data-testid=stSkeleton], [data-testid=stProgress], [data-stale=true]')"""
_POINT_ON_SCREEN = """(plot, [trace, point]) => {
  plot.scrollIntoView({block: 'center'});
  const {xaxis, yaxis} = plot._fullLayout, {x, y} = plot._fullData.at(trace);
  const area = plot.querySelector('.nsewdrag').getBoundingClientRect();
  return [area.left + xaxis.d2p(x.at(point)), area.top + yaxis.d2p(y.at(point))];
}"""
# The points that can be chosen and have no other within a few pixels, as drawn on the screen.
_LONE_POINTS = """plot => {
    const points = [...plot.querySelectorAll('.scatterlayer .trace')].flatMap((trace, t) =>
        [...trace.querySelectorAll('.point')].map((point, n) => {
            const box = point.getBoundingClientRect(), owner = trace.__data__[0].trace;
            return {t, n, x: box.x + box.width / 2, y: box.y + box.height / 2, data: owner.customdata?.[n]};
        })).filter(point => point.data);
    return points.filter(a => points.every(b => a === b || Math.hypot(a.x - b.x, a.y - b.y) > 4));
}"""


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET.split())


@contextmanager
def running_server(command=None, cwd=APP_ROOT, **environment):
    """Yields the address and the process. By default it is started as Community Cloud starts it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = command or [sys.executable, "-m", "streamlit", "run", "app.py", "--server.address=127.0.0.1"]
    flags = [f"--server.port={port}", "--server.headless=true"]
    process = subprocess.Popen([*command, *flags], cwd=cwd, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 60
        while not _listening(port):
            assert process.poll() is None and time.monotonic() < deadline, "the server did not start"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settle(page):
    """Wait until the page has been idle on two looks running, and check that it raised nothing."""
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_function(IDLE, timeout=90_000)
    assert not page.get_by_test_id("stException").all_inner_texts()


def visit(page, path):
    page.goto(path)
    settle(page)


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Tastemap" if title == "Start" else title)
    settle(page)


def press(page, name, role="button", **more):
    page.get_by_role(role, name=name, **more).first.click()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    expect(page.get_by_role("listbox")).to_have_count(0)
    settle(page)


def point_on_screen(page, chart, trace, point):
    """Where a point of a trace lies, once scrolled to. All are indexes; the last two may count from the end."""
    return page.locator(".js-plotly-plot").nth(chart).evaluate(_POINT_ON_SCREEN, [trace, point])


def lone_points(page):
    return page.locator(".js-plotly-plot").first.evaluate(_LONE_POINTS)


def touch(page, x, y):
    """With a finger where the device has a touch screen, else with the mouse. Neither hovers first."""
    (page.touchscreen.tap if page.evaluate("navigator.maxTouchPoints") else page.mouse.click)(x, y)
    settle(page)


def click_point(page, chart, trace, point):
    touch(page, *point_on_screen(page, chart, trace, point))
