from browsing import soon
from playwright.sync_api import expect

from benchmarks.driving import APP, serving

# A page whose work stands at 40% until it is stopped.
ENDLESS = """
import sys, time
from pathlib import Path
sys.path.insert(0, {root!r})
import streamlit as st
from pages.parts import following, shell, state
from regression_core import progress

def work():
    with progress.part(0.4):
        pass
    try:
        while not time.sleep(0.05):
            progress.tick()
    finally:
        Path(__file__).with_name("ended").touch()

def page():
    following.live(lambda: state.remember("endless", None, work, "Counting"))

shell.run(st.navigation([st.Page(page, title="Fit")]))
"""


def test_slow_work_shows_how_far_it_is_and_stops_until_it_is_asked_for_again(browser, tmp_path):
    (script := tmp_path / "endless.py").write_text(ENDLESS.format(root=str(APP.parent)))
    with serving(script) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        bar = page.get_by_test_id("stBottom")
        expect(bar.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "40")
        assert not (tmp_path / "ended").exists()
        bar.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("You stopped counting.")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        assert soon((tmp_path / "ended").exists)
        page.get_by_role("button", name="Start again").click()
        expect(bar.get_by_text("Counting…")).to_be_visible()
