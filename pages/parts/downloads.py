"""Files that are made on a click, with progress and Stop, and then sent to the browser.

Streamlit's own deferred download shows no progress, cannot be stopped and gives up after 180 s.
"""

import mimetypes
import secrets
from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime

from pages.parts import state
from pages.parts.state.tab import Job
from pages.parts.state.waiting import wait_for
from pages.parts.text import plain
from regression_core.cache import Cache

SEND = """<style>[data-testid=stElementContainer]:has(#sending) {display: none}</style>
<span id="sending"></span><script>// %s
Object.assign(document.createElement("a"), {href: ".%s", download: ""}).click()</script>"""


def download(label: str, name: str, content: Callable[[], bytes], quiet: bool = False) -> None:
    """`content` runs on the click, and only then."""

    def clicked() -> None:
        # It may take the place of another download, but not of an upload that is being read.
        if getattr(pending := state.session().pending, "func", None) is _send or not pending:
            state.put_off(partial(_send, name, content, Cache(), secrets.token_hex()))

    look: Literal["tertiary", "secondary"] = "tertiary" if quiet else "secondary"
    st.button(label, f"download {name}", on_click=clicked, icon=":material/download:", type=look)


def _send(name: str, content: Callable[[], bytes], cache: Cache, click: str) -> None:
    """A run that another click cuts short leaves its work in the `cache` for the next."""
    get = partial(cache.get, "download", click, still_wanted=state.session)
    file = wait_for(state.session(), Job("download", click, f"Writing {plain(name)}"), content, get)
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    url = Runtime.instance().media_file_mgr.add(file, kind, click, name, True)
    # With the click in it, the script is a new one even for the same file, and so it runs.
    st.html(SEND % (click, url), unsafe_allow_javascript=True)


def uncompressed(app: ASGIApp) -> ASGIApp:
    """Streamlit would gzip a whole file before it sends any, which takes longer than making it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if "/media/" in scope.get("path", ""):
            del MutableHeaders(scope=scope)["accept-encoding"]
        await app(scope, receive, send)

    return serve
