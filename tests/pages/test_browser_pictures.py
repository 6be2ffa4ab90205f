"""Charts as files, and the clipboard, in a real browser."""

from xml.etree import ElementTree

import statsmodels.formula.api as smf
from browsing import go, upload
from PIL import Image
from playwright.sync_api import expect
from samples import HOSTILE, as_file, rows


def test_charts_are_saved_for_print_and_tables_are_copied(visit):
    def saved(kind):
        with page.expect_download() as waiting:
            page.get_by_role("button", name=kind, exact=True).click()
        return waiting.value.path()

    def saved_svg():
        found = ElementTree.parse(saved("SVG"))
        assert not found.findall(".//{*}image") + found.findall(".//{*}script")
        return found, ["".join(text.itertext()) for text in found.iterfind(".//{*}text")]

    theirs = smf.ols("y ~ x", rows()).fit()
    page = visit(color_scheme="dark", permissions=["clipboard-read", "clipboard-write"])
    upload(page, as_file(rows()[["x", "y"]].rename(columns={"x": HOSTILE[3]})))
    page.get_by_text("Summary and correlations").click()
    page.get_by_role("tab", name="Correlations").click()
    heat_map = page.locator(".js-plotly-plot:has(.colorbar)")
    heat_map.hover()
    heat_map.get_by_label("Download as PNG or SVG").click()
    svg, texts = saved_svg()
    assert len(svg.findall(".//*[@class='point']/{*}path")) == 4
    assert f"{theirs.rsquared**0.5:.2f}" in texts
    page.keyboard.press("Escape")

    go(page, "Fit")
    page.locator(".legendtoggle").last.click()
    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Copy table").click()
    assert f"{theirs.params['x']:.3f}" in page.evaluate("navigator.clipboard.readText()")
    assert "text/html" in page.evaluate("navigator.clipboard.read().then(all => all[0].types)")
    page.get_by_role("button", name="Chart", exact=True).click()
    expect(page.get_by_label("Label across")).to_have_value(HOSTILE[3])
    page.get_by_label("Title", exact=True).fill(HOSTILE[6])
    page.get_by_label("Label up").fill("Yield (t/ha)")
    page.get_by_label("Equation and R²").check()
    svg, texts = saved_svg()
    assert [text for text in texts if "95%" in text] == ["95% for one new y"]
    assert {HOSTILE[3], HOSTILE[6], "Yield (t/ha)"} <= set(texts)
    assert f"R² = {theirs.rsquared:.3f}, n = 120" in " ".join(texts)
    assert len(svg.findall(".//*[@class='scatterlayer mlayer']//*[@class='points']/{*}path")) == 120
    with Image.open(saved("PNG")) as png:
        assert (png.size, round(png.info["dpi"][0])) == ((2000, 1375), 300)
        assert png.getpixel((2, 2)) == (255, 255, 255, 255)
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied", exact=True)).to_be_visible()
    assert page.evaluate("navigator.clipboard.read().then(all => all[0].types)") == ["image/png"]
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Export")).to_be_focused()
