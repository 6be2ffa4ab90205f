from browsing import download, on_fit, soon
from playwright.sync_api import expect
from samples import rows

from benchmarks.driving import APP, serving, settle

# The slow file stands at 40% until it is stopped or let go on. Its log is written as it ends.
PAGE = """
import sys, time
from pathlib import Path
sys.path.insert(0, {root!r})
import streamlit as st
import regression_core as rc
from pages.parts import shell
from pages.parts.downloads import download
from regression_core import progress

def slow():
    with Path(__file__).with_name("log").open("a") as log:
        log.write("begun ")
        with progress.part(0.4):
            pass
        while not Path(__file__).with_name("go on").exists():
            time.sleep(0.05)
            progress.tick()
    return b"slow"

def refused():
    raise rc.RegressionError("Choose CSV.")

def page():
    download("Slow", "*a* b.csv", slow)
    download("Refused", "a.xlsx", refused)
    st.button("Other")
    with st.popover("Menu"):
        download("Quick", "größe.regression", lambda: b"quick")

shell.run(st.navigation([st.Page(page, title="Fit")]))
"""


def test_a_download_takes_one_click_shows_how_far_it_is_and_can_be_stopped(browser, tmp_path):
    (script := tmp_path / "page.py").write_text(PAGE.format(root=str(APP.parent)), "utf-8")
    with serving(script) as url, browser.new_context() as context:
        page, names = context.new_page(), []
        page.on("download", lambda file: names.append(file.suggested_filename))
        page.goto(url)

        def click(name):
            page.get_by_role("button", name=name).last.click()

        click("Refused")
        expect(page.get_by_text("Choose CSV.")).to_be_visible()
        click("Slow")
        expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "40")
        expect(page.get_by_text("Writing *a* b.csv…")).to_be_visible()
        click("Stop")
        expect(page.get_by_text("Stopped.")).to_be_visible()
        assert soon(lambda: (tmp_path / "log").read_text() == "begun ")

        # Another click neither loses the download nor begins it again.
        click("Slow")
        expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "40")
        click("Other")
        page.wait_for_timeout(500)
        with page.expect_download() as waiting:
            (tmp_path / "go on").touch()
        assert waiting.value.path().read_bytes() == b"slow"
        assert (tmp_path / "log").read_text() == "begun begun "

        click("Menu")
        for _ in range(2):
            assert download(page, "Quick", tmp_path / "got").read_bytes() == b"quick"
        settle(page)
        assert names[1:] == ["größe.regression"] * 2


def test_a_download_does_not_wait_to_be_compressed(visit):
    page = on_fit(visit(), rows())
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Save project").click()
    sent = page.request.get(waiting.value.url, headers={"Accept-Encoding": "gzip"})
    assert (sent.ok, sent.headers.get("content-encoding")) == (True, None)
