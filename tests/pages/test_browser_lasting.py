import time

import numpy as np
import pytest
import statsmodels.formula.api as smf
from browsing import go, metric, upload
from playwright.sync_api import expect
from samples import as_file, rows
from sklearn.model_selection import train_test_split

from benchmarks.driving import settle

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

PLACES = """points => points.map(point => {
    const {xaxis} = point.closest(".js-plotly-plot")._fullLayout;
    return xaxis.p2d(point.transform.baseVal[0].matrix.e);
})"""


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


def test_a_reload_and_a_new_tab_find_the_work_and_a_stranger_does_not(visit):
    first = at_work(visit())
    first.get_by_role("tab", name="Checks").click()
    settle(first)
    first.reload()
    has_test_rows(first, 60)
    expect(first.get_by_role("tab", name="Checks", selected=True)).to_be_visible()
    has_no_data(visit("/validate"))

    second = visit(beside=first)
    has_test_rows(second, 60)
    go(second, "Upload")
    at_work(second, 40)
    first.reload()
    has_test_rows(first, 60)
    second.reload()
    has_test_rows(second, 20)


def test_the_first_click_after_a_lost_connection_works(visit):
    page = at_work(visit())
    page.evaluate("window.old = socket; socket.close()")
    page.wait_for_function("socket !== old && socket.readyState === 1")
    page.wait_for_timeout(1000)
    settle(page)
    page.get_by_role("button", name="Make a prediction").click()
    expect(metric(page, "Predicted y")).to_be_visible()


def test_forgetting_empties_every_tab_and_work_that_is_gone_is_said_to_be(visit):
    first = at_work(visit())
    second = visit("/validate", beside=first)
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


def test_the_page_follows_a_drag_in_place_and_ends_on_its_value(visit):
    frame, page = rows(1_000)[["x", "y"]], at_work(visit(), 1_000)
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


def test_the_points_move_while_the_thumb_is_held_and_the_tabs_once_it_is_let_go(visit):
    frame, page = rows(200)[["x", "y"]], at_work(visit(), 200)
    page.get_by_role("tab", name="Test errors").click()
    errors = page.get_by_role("tabpanel").locator(".js-plotly-plot .trace").first.locator(".point")
    expect(errors).to_have_count(100)
    slider = page.get_by_role("slider", name="Test share")
    tested = page.locator(".st-key-following .scatterlayer .trace").nth(1).locator(".point")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    for part in (0.7, 0.5, 0.2):
        page.mouse.move(box["x"] + part * box["width"], box["y"] + box["height"] / 2)
        _, test = train_test_split(frame, test_size=int(slider.input_value()) / 100, random_state=0)
        expect(tested).to_have_count(len(test))
    assert sorted(tested.evaluate_all(PLACES)) == pytest.approx(sorted(test["x"]), abs=0.01)
    expect(page.get_by_role("tabpanel")).to_have_css("opacity", "0.33")
    page.mouse.up()
    expect(page.get_by_role("tabpanel")).to_have_css("opacity", "1")
    expect(errors).to_have_count(len(test))


def test_a_remedy_after_a_drag_shows_its_own_line(visit):
    page, frame = visit(), rows(120).assign(y=lambda r: r["y"] + r["x"] ** 2)[["x", "y"]]
    upload(page, as_file(frame))
    go(page, "Validate")
    page.get_by_role("slider", name="Test share").press("End")
    has_test_rows(page, 60)
    settle(page)
    page.get_by_role("button", name="Add a curve in x").click()
    expect(page.get_by_text("Done: Add a curve in x")).to_be_visible()
    settle(page)
    page.wait_for_timeout(1000)  # in which an older figure would be drawn over it
    x, y = page.locator(".st-key-following .js-plotly-plot").evaluate(
        "({_fullData: [, , {x, y}]}) => [[...x], [...y]]"
    )
    train, _ = train_test_split(frame, test_size=0.5, random_state=0)
    assert y == pytest.approx(np.polyval(np.polyfit(train["x"], train["y"], 2), x))


def test_a_host_that_is_not_allowed_is_told_why(browser, url):
    with browser.new_context() as context:
        answer = context.request.get(url, headers={"host": "stats.example", "accept": "text/html"})
        assert (answer.status, "ALLOWED_HOSTS" in answer.text()) == (421, True)
