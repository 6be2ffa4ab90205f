"""The app in a real browser, used as a person would."""

import time

from playwright.sync_api import expect
from samples import as_file

from benchmarks.driving import settle

expect.set_options(timeout=30_000)


def soon(is_so, seconds=10):
    """The page says that work has stopped at once, and its thread ends at its next report."""
    deadline = time.monotonic() + seconds
    while not is_so() and time.monotonic() < deadline:
        time.sleep(0.02)
    return is_so()


def upload(page, content, name="a.csv"):
    page.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )
    settle(page)


def go(page, link):
    page.get_by_role("link", name=link, exact=True).click()
    settle(page)


def metric(page, label):
    return (
        page.get_by_test_id("stMetric").filter(has_text=label).first.get_by_test_id("stMetricValue")
    )


def download(page, button, path):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button).click()
    waiting.value.save_as(path)
    return path


def on_chart(page, x, y):
    """Where these values are in the window."""
    return page.evaluate(
        """([x, y]) => {
            const chart = document.querySelector(".js-plotly-plot");
            const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect();
            return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
        }""",
        [x, y],
    )


def on_fit(page, frame):
    upload(page, as_file(frame))
    go(page, "Fit")
    expect(page.get_by_role("tab", name="Terms")).to_be_visible()
    settle(charted(page))
    return page


def points(page):
    return page.locator(".js-plotly-plot .scatterlayer .point")


def charted(page):
    expect(points(page).first).to_be_visible()
    return page
