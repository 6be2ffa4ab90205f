from pathlib import Path

import pytest
from browsing import charted, go, on_fit, upload
from playwright.sync_api import expect
from samples import as_file, rows

from benchmarks.driving import settle

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text()
RINGED = """() => [0, 1, 2].some(up => {
    let element = document.activeElement;
    while (up--) element = element.parentElement;
    const {outlineStyle, outlineWidth} = getComputedStyle(element);
    return outlineStyle == "solid" && parseFloat(outlineWidth) >= 2;
})"""


def first_page(visit, **settings):
    page = visit(**settings)
    expect(page.get_by_role("img", name="The scatter of")).to_have_count(6)
    return page


def faults(page):
    page.mouse.move(0, 0)
    settle(page)
    found = page.evaluate(LEGIBILITY)
    assert found["measured"] > 15
    return found["faults"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_text_has_enough_contrast(visit, theme):
    page = first_page(visit, color_scheme=theme)
    assert faults(page) == []
    page.get_by_role("button", name="Income and food").click()
    expect(page.get_by_text("The checks find")).to_be_visible()
    assert faults(charted(page)) == []
    for link in ("Validate", "Predict", "Groups", "Learn", "Upload"):
        go(page, link)
        assert faults(charted(page)) == [], link
    upload(page, b"x,y\n", "empty.csv")
    expect(page.get_by_text("could not be used")).to_be_visible()
    assert faults(page) == []


def test_the_measure_finds_faint_text_and_a_broken_number(visit):
    page = first_page(visit)
    bad = "<p style='color: #888'>faint</p><p style='width: 2em; word-break: break-all'>1234.567"
    page.evaluate("html => document.querySelector('h1').insertAdjacentHTML('afterend', html)", bad)
    assert faults(page) == ["3.5: faint", "broken: 1234.567"]


def test_in_a_narrow_window_the_menu_closes_and_numbers_stay_whole(visit):
    page = first_page(visit, width=420)
    upload(page, as_file(rows().assign(y=lambda r: r["y"] / -7e6)[["x", "y"]]))
    for name in ("Fit", "Validate", "Predict", "Learn"):
        page.get_by_test_id("stExpandSidebarButton").click()
        link = page.get_by_test_id("stSidebarNavLink").filter(has_text=name)
        link.click()
        expect(link).not_to_be_in_viewport()
        settle(page)
        assert faults(charted(page)) == [], name
    page.get_by_role("tab", name="Gradient descent").click()
    expect(panels := page.locator(".js-plotly-plot")).to_have_count(3)
    assert len({panel.bounding_box()["x"] for panel in panels.all()}) == 1


def test_the_keyboards_place_has_a_ring(visit):
    page = first_page(visit)
    page.get_by_role("button", name="Income and food").press("Enter")
    expect(page.get_by_text("The checks find")).to_be_visible()
    page.get_by_role("combobox", name="Predict (y)").focus()
    for _ in range(8):
        page.keyboard.press("Tab")
        assert page.evaluate(RINGED), page.evaluate("document.activeElement.outerHTML")


def test_a_long_name_is_whole_and_the_tools_are_clear_of_the_legend(visit):
    name = "Price paid at the last recorded wholesale auction, in dollars of 2008 and before tax"
    frame = rows().assign(kind=[f"The kind {i % 8}" for i in range(120)])
    page = on_fit(visit(), frame[["x", "kind", "y"]].rename(columns={"y": name}))
    page.get_by_role("combobox", name="Colour by").click()
    page.get_by_role("option", name="kind").click()
    expect(page.locator(".legendtext")).to_have_count(9)
    expect(page.locator(".ytitle")).to_have_text(name)
    chart, title, legend, tools = (
        page.locator(part).first.bounding_box()
        for part in (".js-plotly-plot", ".ytitle", ".legend", ".modebar-btn")
    )
    assert chart["y"] < title["y"] < title["y"] + title["height"] < chart["y"] + chart["height"]
    assert legend["y"] + legend["height"] <= tools["y"]
