"""One server and one browser for all the browser tests."""

import os

import pytest

from benchmarks.driving import APP, CHROMIUM, chromium, serving

# As after a long sleep, the server no longer knows the session that the page asks for.
SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(url, protocols) { super(url, protocols.slice(0, 2)); window.socket = this; }
}"""


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM and not os.getenv("CI"):
        pytest.skip("No chromium or google-chrome is on PATH.")
    with chromium() as found:
        yield found


@pytest.fixture(scope="session")
def url(browser):
    with serving(APP) as address:
        yield address


@pytest.fixture
def visit(browser, url):
    """Opens a page in a fresh browser, or as a new tab `beside` an earlier page.

    None may ask anything of another host, or end on an exception.
    """
    requests = []

    def new_page(path="", beside=None, width=1366, **settings):
        if not (context := beside and beside.context):
            context = browser.new_context(viewport={"width": width, "height": 768}, **settings)
            context.add_init_script(SOCKETS)
            context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        page.goto(url + path)
        return page

    yield new_page
    exceptions = 0
    for context in browser.contexts:
        exceptions += sum(page.get_by_test_id("stException").count() for page in context.pages)
        context.close()
    assert not exceptions
    assert not [r for r in requests if not r.startswith((f"{url}/", "data:", "blob:", "file:"))]
