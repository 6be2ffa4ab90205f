import os

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from browsing import download, go, metric, on_chart, on_fit, points, upload
from playwright.sync_api import expect
from samples import HOSTILE, as_file, hostile_rows, rows

from benchmarks.driving import running, settle


def test_from_a_file_to_a_prediction_a_saved_model_and_an_alarm(visit, tmp_path):
    frame, page = rows(), visit()
    theirs = smf.ols("y ~ x", frame).fit()
    upload(page, as_file(frame, sep=";", decimal=","))
    page.get_by_role("button", name="Fit a line").click()
    expect(metric(page, "R²")).to_have_text(f"{theirs.rsquared:.4g}")
    expect(points(page)).to_have_count(120)

    go(page, "Validate")
    expect(page.get_by_role("cell", name="24", exact=True).first).to_be_visible()
    page.get_by_role("slider", name="Test share").press("End")
    expect(page.get_by_role("cell", name="60", exact=True).first).to_be_visible()

    def predicts(page):
        page.get_by_label("x", exact=True).fill("7")
        page.keyboard.press("Enter")
        expect(metric(page, "Predicted y")).to_have_text(f"{theirs.params @ [1, 7]:.4g}")

    go(page, "Predict")
    predicts(page)
    page.get_by_role("button", name="Export").click()
    model = download(page, "Model file", tmp_path / "model.json")

    fresh = visit("/predict")
    expect(fresh.get_by_role("link", name="Go to Upload")).to_be_visible()
    upload(fresh, model.read_bytes())
    predicts(fresh)
    go(fresh, "Monitor")
    upload(fresh, as_file(frame.assign(y=frame["y"] + 4)))
    expect(fresh.get_by_text("Refit.")).to_be_visible()


def test_the_preview_shows_the_digits_that_the_file_has(visit):
    page = visit()
    upload(page, b"x,y\n54.5,1e-8\n20.1,123456.789\n-0.07,3\n")
    cells = page.get_by_test_id("stDataFrame").first.locator("td")
    expect(cells).to_have_text(["2", "54.5", "1e-8", "3", "20.1", "123456.789", "4", "-0.07", "3"])


def test_a_file_is_not_lost_by_moving_on_while_it_is_read(visit):
    page = visit()
    page.wait_for_selector("input[type=file]", state="attached")
    settle(page)
    content = as_file(rows(2_000)[["x", "y"]]).decode().replace(",", "   ")
    file = {
        "name": "a.txt",
        "mimeType": "text/plain",
        "buffer": (content + content.partition("\n")[2] * 499).encode(),
    }
    page.locator("input[type=file]").set_input_files(file)
    page.wait_for_function("document.querySelector('[data-test-script-state=running]')")
    page.get_by_role("link", name="Fit", exact=True).click()
    expect(metric(page, "Rows used")).to_have_text("1,000,000")


def test_a_point_picked_on_the_chart_leaves_the_fit_and_comes_back(visit):
    frame, page = rows(30)[["x", "y"]], visit()
    frame.loc[0, "y"] = 90.0
    on_fit(page, frame)
    box = points(page).first.bounding_box()
    page.mouse.move(box["x"], box["y"])
    page.locator("[data-title='Box Select']").click()
    settle(page)
    page.mouse.move(box["x"] - 20, box["y"] - 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 25, box["y"] + 25, steps=5)
    page.wait_for_timeout(200)  # Plotly looks at a selection only every so often
    page.mouse.up()
    page.get_by_role("button", name="Leave 1 row out").click()
    expect(page.get_by_text("left out of the fit by choice (line 2)")).to_be_visible()
    expect(metric(page, "R²")).to_have_text(f"{smf.ols('y ~ x', frame[1:]).fit().rsquared:.4g}")
    page.get_by_role("button", name="Bring the rows back").click()
    expect(metric(page, "Rows used")).to_have_text("30")


def test_a_point_on_the_line_can_be_clicked(visit):
    page = on_fit(visit(), pd.DataFrame({"x": [1, 1, 5, 9, 9], "y": [0, 2, 5, 8, 10]}))
    page.mouse.move(*on_chart(page, 5.02, 5.02), steps=5)
    expect(page.locator(".hovertext")).to_contain_text("Line 4")
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("button", name="Leave 1 row out")).to_be_visible()


def test_a_box_takes_the_rows_that_are_drawn_as_density_too(visit):
    frame = rows(6_000)[["day", "y"]].round({"y": 0}).query("day.dt.year != 2030")
    page = on_fit(visit(), frame)
    page.mouse.move(*on_chart(page, "2030-07-01", 42.5))
    page.locator("[data-title='Box Select']").click()
    settle(page)
    page.mouse.move(*on_chart(page, "2030-07-01", 42.5))
    page.mouse.down()
    page.mouse.move(*on_chart(page, "2040-10-01", 35.5), steps=5)
    page.wait_for_timeout(200)
    page.mouse.up()
    count = len(frame.query("day > '2030-07-01' and 35.5 < y < 42.5"))
    expect(page.get_by_role("button", name=f"Leave {count:,} rows out")).to_be_visible()


def test_model_options_come_next_for_the_keyboard_and_stay_open(visit):
    page = on_fit(visit(), rows()[["x", "y"]])
    page.get_by_role("button", name="Model options").press("Enter")
    curves = page.get_by_role("combobox", name="Curves")
    expect(curves).to_be_visible()
    for _ in ("its help", "itself"):
        page.keyboard.press("Tab")
    expect(curves).to_be_focused()
    curves.click()
    page.get_by_role("option", name="x", exact=True).click()
    expect(page.get_by_label("Degree of x")).to_be_in_viewport()


def test_upload_has_an_address_and_a_refusal_is_in_view_far_down_a_page(visit):
    page = visit("/upload")
    on_fit(page, rows()[["x", "y"]])
    expect(page.get_by_text("Page not found")).to_have_count(0)
    go(page, "Predict")
    page.get_by_test_id("stFileUploader").scroll_into_view_if_needed()
    upload(page, b"x,y\n", "empty.csv")
    expect(page.get_by_text("“empty.csv” could not be used")).to_be_in_viewport()


def test_visitors_at_once_each_get_their_own_answer(visit):
    frames = [rows(50, seed)[["x", "y"]] for seed in range(3)]
    pages = [visit() for _ in frames]
    for page, frame in zip(pages, frames, strict=True):
        upload(page, as_file(frame))
    for page in pages:
        page.get_by_role("button", name="Fit a line").click()
    for page, frame in zip(pages, frames, strict=True):
        expect(metric(page, "R²")).to_have_text(f"{frame.corr().iloc[0, 1] ** 2:.4g}")


def test_hostile_names_stay_text_on_every_page_and_in_the_report(visit, tmp_path):
    def shows(*texts):
        settle(page)
        seen = page.locator("body").inner_text().replace("\u2060", "")
        assert [text for text in texts if text not in seen] == []
        assert page.evaluate("window.hit") is None
        expect(
            page.locator("img[src*='localhost:9'], a[href*='localhost:9'], .katex")
        ).to_have_count(0)

    page, name = visit(), "![a](b) *c* www.d.org -> e@f.org.csv"
    upload(page, as_file(hostile_rows()), name)
    shows(name)
    go(page, "Fit")
    page.get_by_role("combobox", name="From (x)").click()
    page.get_by_role("option", name="Select all").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("Column as a whole")).to_be_visible()
    shows(*(f"{HOSTILE[0]}[{label}]" for label in sorted(HOSTILE)[1:]))
    expect(page.locator(".ytitle")).to_contain_text(HOSTILE[-1])
    for link in ("Validate", "Groups", "Learn"):
        go(page, link)
        shows(HOSTILE[-1])
    go(page, "Predict")
    shows(*HOSTILE)
    page.get_by_role("button", name="Export").click()
    page.goto(download(page, "Report", tmp_path / "report.html").as_uri())
    expect(page.locator(".xtitle").filter(has_text=HOSTILE[3]).first).to_have_text(HOSTILE[3])
    assert page.evaluate("window.hit") is None


@pytest.mark.skipif(
    not os.getenv("INSTALLED_COMMAND"), reason="Set INSTALLED_COMMAND to try an installed copy."
)
def test_an_installed_copy_starts_anywhere_with_our_config_and_opens_a_browser(
    browser, tmp_path, monkeypatch
):
    opener, opened = tmp_path / "opener", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    opener.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(opener))
    with running([os.environ["INSTALLED_COMMAND"], "--port"], tmp_path) as address:
        page = browser.new_page()
        page.goto(f"{address}/fit")
        page.get_by_role("link", name="Go to Upload").click()
        expect(page.get_by_text("1GB per file")).to_be_visible()
        page.get_by_role("button", name="Income and food").click()
        expect(metric(page, "Rows used")).to_have_text("235")
        go(page, "Predict")
        page.get_by_role("button", name="Export").click()
        assert "foodexp" in download(page, "Report", tmp_path / "report.html").read_text("utf-8")
        assert opened.read_text().strip() == address


def test_a_widget_that_a_stopped_page_dropped_comes_back_with_its_value(visit):
    page = on_fit(visit(), rows().assign(y=lambda r: 1 * r["won"].eq("yes"))[["x", "y"]])
    page.get_by_role("combobox", name="Predict (y)").click()
    page.get_by_role("option", name="y", exact=True).click()
    expect(page.get_by_role("combobox", name="Class predicted")).to_have_value("1")
    page.get_by_role("combobox", name="From (x)").press("Backspace")
    expect(page.get_by_text("Choose at least one x")).to_be_visible()
    page.get_by_role("combobox", name="From (x)").fill("x")
    page.get_by_role("option", name="x", exact=True).click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("combobox", name="Class predicted")).to_have_value("1")
