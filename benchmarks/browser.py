"""In Chromium: from upload to the chart, and from the slider to new figures and charts."""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.common import MILLION, numbers, ratio, ratio_header
from benchmarks.driving import APP, chromium, serving, settle

# What the first `count` charts hold, once Plotly has drawn them all.
DRAWN = """count => {
    const charts = [...document.querySelectorAll('.js-plotly-plot')].slice(0, count);
    const drawn = charts.map(c => c._fullData?.map(t => t.name + t._length).join());
    return charts.length == count && drawn.every(Boolean) ? drawn : null;
}"""
REDRAWN = f"old => ({DRAWN})(old.length)?.every((now, i) => now != old[i])"
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def run() -> None:
    ratio_header()
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        serving(APP) as ours,
        serving(Path(__file__).with_name("plain_app.py"), "--server.maxMessageSize=1000") as plain,
    ):
        for rows, runs, goals in ((1_000, 5, (1 / 2, 1 / 1.5)), (MILLION, 2, (8, 15))):
            file = Path(folder, f"{rows}.csv")
            numbers(rows)[0].to_csv(file, index=False)
            times = [
                [_journey(browser, url, file, url == ours) for _ in range(runs)]
                for url in (ours, plain)
            ]
            for step, job in enumerate(["upload to chart", "slider to charts"]):
                own, theirs = (median(journey[step] for journey in app) for app in times)
                ratio(f"{job}, {rows:,} rows", "the plain app", own, theirs, goals[step])


def _journey(browser: Browser, url: str, file: Path, is_ours: bool) -> tuple[float, float]:
    page, charts = browser.new_page(viewport={"width": 1366, "height": 768}), 1 if is_ours else 2
    page.set_default_timeout(300_000)
    page.goto(url)
    page.wait_for_selector("input[type=file]", state="attached")
    settle(page)
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(file)
    page.wait_for_function(DRAWN, arg=charts)
    page.evaluate(PAINTED)
    upload = time.perf_counter() - start
    settle(page)
    if is_ours:
        page.get_by_role("link", name="Validate").click()
    slider = median(_slide(page, charts) for _ in range(2))
    page.close()
    return upload, slider


def _slide(page: Page, charts: int) -> float:
    slider = page.get_by_role("slider", name="Test share")
    slider.wait_for(state="attached")
    settle(page)
    old = page.wait_for_function(DRAWN, arg=charts).json_value()
    box = slider.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=2)
    start = time.perf_counter()
    page.mouse.up()
    page.wait_for_function(REDRAWN, arg=old)
    page.evaluate(PAINTED)
    return time.perf_counter() - start
