"""The cold start and each page's drawing, in Chromium: `python -m benchmarks.browser [--launcher] [--start-only]`."""

import sys
import tempfile
import time

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import print_header, print_row
from tests.browser.driving import IDLE, launch_chromium, running_server

_CHARTS_DRAWN = "() => [...document.querySelectorAll('[data-testid=stPlotlyChart]')].every(c => c.querySelector('svg'))"


def drawn(page: Page, title: str) -> float:
    started = time.perf_counter()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    page.wait_for_function("title => document.querySelector('h1')?.innerText === title", arg=title)
    page.wait_for_function(f"() => ({IDLE})() && ({_CHARTS_DRAWN})()")
    return time.perf_counter() - started


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as empty_cache:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        command = [sys.executable, "-m", "recsys_core.launcher"] if "--launcher" in sys.argv else None
        started = time.perf_counter()
        with running_server(command, NUMBA_CACHE_DIR=empty_cache) as (address, _):
            page.goto(address)
            # A locator would look only every half second by then.
            page.wait_for_function("document.body.textContent.includes('What next for')", polling=20)
            listed = time.perf_counter() - started
            page.wait_for_function("document.querySelector('[class*=st-key-start_map] .trace')", polling=20)
            mapped = time.perf_counter() - started
            print(f"From starting the process, with an empty compile cache: list {listed:.1f} s, map {mapped:.1f} s")
            if "--start-only" in sys.argv:
                return
            time.sleep(12)  # until the other kernels are compiled
            links = page.get_by_test_id("stSidebarNav").get_by_role("link").all_inner_texts()
            titles = [text.splitlines()[-1] for text in links[1:]]
            first, again = ([drawn(page, title) for title in titles] for _ in range(2))
    print_header("Page", "Click to drawn, first time, s", "Again, s")
    for row in zip(titles, first, again, strict=True):
        print_row(row)


if __name__ == "__main__":
    main()
