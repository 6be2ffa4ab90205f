"""In Chromium: from upload to the chart, from the slider to new charts, and during a drag."""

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
# Streamlit's input is its thumb, and ours is the whole track.
THUMB = """input => {
    const {x, y, width, height} = input.getBoundingClientRect();
    const share = width < 100 ? 0.5 : (input.value - input.min) / (input.max - input.min);
    return [x + 8 + share * (width - 16), y + height / 2];
}"""
COUNT = """() => {
    let last;
    const look = () => {
        const now = document.querySelector('.js-plotly-plot')._fullData[0]._length;
        window.drawings = (window.drawings ?? -1) + (now != last);
        last = now;
        requestAnimationFrame(look);
    };
    look();
}"""
DRAG_SECONDS = 4
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def run() -> None:
    ratio_header()
    rates = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        serving(APP) as ours,
        serving(Path(__file__).with_name("plain_app.py"), "--server.maxMessageSize=1000") as plain,
    ):
        for rows, runs, goals in ((1_000, 5, (2, 2)), (MILLION, 2, (2, 2))):
            file = Path(folder, f"{rows}.csv")
            numbers(rows)[0].to_csv(file, index=False)
            times = [
                [_journey(browser, url, file, url == ours) for _ in range(runs)]
                for url in (ours, plain)
            ]
            for step, job in enumerate(["upload to chart", "slider to charts"]):
                own, theirs = (median(journey[step] for journey in app) for app in times)
                ratio(f"{job}, {rows:,} rows", "the plain app", own, theirs, goals[step])
            rates[rows] = median(journey[2] for journey in times[0])
    for rows, rate in rates.items():
        print(f"A drag at {rows:,} rows redraws {rate:.1f} times a second.")


def _journey(browser: Browser, url: str, file: Path, is_ours: bool) -> tuple[float, float, float]:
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
    rate = _drawings_a_second(page) if is_ours else 0
    page.close()
    return upload, slider, rate


def _grip(page: Page, charts: int) -> tuple[float, float, list[str]]:
    """Press the slider's thumb. Gives its place, and what the charts hold."""
    slider = page.get_by_role("slider", name="Test share")
    slider.wait_for(state="attached")
    settle(page)
    drawn = page.wait_for_function(DRAWN, arg=charts).json_value()
    x, y = slider.evaluate(THUMB)
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y, drawn


def _slide(page: Page, charts: int) -> float:
    x, y, old = _grip(page, charts)
    start = time.perf_counter()
    page.mouse.move(x + 60, y)
    page.mouse.up()
    page.wait_for_function(REDRAWN, arg=old)
    page.evaluate(PAINTED)
    return time.perf_counter() - start


def _drawings_a_second(page: Page) -> float:
    """While the thumb is dragged to and fro."""
    x, y, _ = _grip(page, 1)
    page.evaluate(COUNT)
    start = time.perf_counter()
    while (seconds := time.perf_counter() - start) < DRAG_SECONDS:
        page.mouse.move(x + 200 * (abs(2 - seconds % 4) - 1.5), y)
        time.sleep(0.02)
    return float(page.evaluate("drawings")) / seconds
