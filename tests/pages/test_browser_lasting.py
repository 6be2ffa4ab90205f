import time

import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect
from samples import as_file, rows
from sklearn.model_selection import train_test_split
from test_browser import browser, go, metric, pytestmark, upload, url  # noqa: F401

from benchmarks.driving import settle

# As after a long sleep, the server no longer knows the session that the page asks for.
SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(url, protocols) { super(url, protocols.slice(0, 2)); window.socket = this; }
}"""
FRAMES = """() => {
    const chart = document.querySelector(".js-plotly-plot");
    window.frames_seen = [];
    const look = () => {
        const {xaxis, yaxis} = chart._fullLayout, {y, height} = chart.getBoundingClientRect();
        const still = [...xaxis.range, ...yaxis.range, y, height, chart.isConnected].join();
        frames_seen.push([chart._fullData.map(trace => trace._length).join(), still]);
        requestAnimationFrame(look);
    };
    look();
}"""


@pytest.fixture
def tab(browser, url):  # noqa: F811
    """Opens tabs, in one browser unless another is named."""
    contexts = {}

    def new_tab(path="", whose="mine"):
        if whose not in contexts:
            contexts[whose] = browser.new_context(viewport={"width": 1366, "height": 768})
            contexts[whose].add_init_script(SOCKETS)
        page = contexts[whose].new_page()
        page.goto(url + path)
        return page

    yield new_tab
    for context in contexts.values():
        context.close()


def at_work(page, count=120):
    upload(page, as_file(rows(count)[["x", "y"]]), f"{count}.csv")
    go(page, "Validate")
    page.get_by_role("slider", name="Test share").press("End")
    has_test_rows(page, count // 2)
    return page


def has_test_rows(page, count):
    expect(page.get_by_role("row").filter(has_text="Rows").first).to_contain_text(f"{count}{count}")


def has_no_data(page):
    expect(page.get_by_text("There is no data yet")).to_be_visible()


def test_a_reload_and_a_new_tab_find_the_work_and_a_stranger_does_not(tab):
    first = at_work(tab())
    first.get_by_role("tab", name="Checks").click()
    settle(first)
    first.reload()
    has_test_rows(first, 60)
    expect(first.get_by_role("tab", name="Checks", selected=True)).to_be_visible()
    has_no_data(tab("/validate", "a stranger's"))

    second = tab()
    has_test_rows(second, 60)
    go(second, "Upload")
    at_work(second, 40)
    first.reload()
    has_test_rows(first, 60)
    second.reload()
    has_test_rows(second, 20)


def test_the_first_click_after_a_lost_connection_works(tab):
    page = at_work(tab())
    page.evaluate("window.old = socket; socket.close()")
    page.wait_for_function("socket !== old && socket.readyState === 1")
    page.wait_for_timeout(1000)
    settle(page)
    page.get_by_role("button", name="Make a prediction").click()
    expect(metric(page, "Predicted y")).to_be_visible()


def test_forgetting_empties_every_tab_and_work_that_is_gone_is_said_to_be(tab):
    first, second = at_work(tab()), tab("/validate")
    has_test_rows(second, 60)
    name = second.evaluate("sessionStorage['regression tab']")
    go(first, "Upload")
    first.get_by_role("button", name="Save or forget").click()
    first.get_by_role("button", name="Forget my data").click()
    expect(first.get_by_text("Your data is forgotten")).to_be_visible()
    has_no_data(second)
    second.evaluate("name => sessionStorage['regression tab'] = name", name)
    second.reload()
    expect(second.get_by_text("Your earlier work is no longer here")).to_be_visible()
    has_no_data(second)


def test_the_page_follows_a_drag_in_place_and_ends_on_its_value(tab):
    frame, page = rows(1_000)[["x", "y"]], at_work(tab(), 1_000)
    slider = page.get_by_role("slider", name="Test share")
    settle(page)
    page.evaluate(FRAMES)
    box = slider.bounding_box()
    right, middle = box["x"] + box["width"] - 8, box["y"] + box["height"] / 2
    page.mouse.move(right, middle)
    page.mouse.down()
    for step in range(1, 6):
        page.mouse.move(right - 60 * step, middle, steps=3)
        has_test_rows(page, 10 * int(slider.input_value()))
    for step in range(30):
        page.mouse.move(right - 300 - 3 * step, middle)
        time.sleep(0.01)
    page.mouse.up()

    share = int(slider.input_value())
    train, test = train_test_split(frame, test_size=10 * share, random_state=0)
    errors = test["y"] - smf.ols("y ~ x", train).fit().predict(test)
    expect(
        page.get_by_role("cell", name=f"{errors.pow(2).mean() ** 0.5:.4g}").first
    ).to_be_visible()
    settle(page)
    drawn, still = zip(*page.evaluate("frames_seen"), strict=True)
    assert drawn[-1].startswith(f"{len(train)},{len(test)},")
    assert (len(set(drawn)) > 4, len(set(still))) == (True, 1)
    assert slider.get_attribute("aria-valuetext") == f"{share}%"


def test_a_host_that_is_not_allowed_is_told_why(browser, url):  # noqa: F811
    with browser.new_context() as context:
        answer = context.request.get(url, headers={"host": "stats.example", "accept": "text/html"})
        assert (answer.status, "ALLOWED_HOSTS" in answer.text()) == (421, True)
