"""What the server does beside the pages: it frees what has lapsed, and explains a wrong host."""

import asyncio
import ctypes
import gc
import platform
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pyarrow as pa
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed
from threadpoolctl import OpenBLASController

from pages.parts.state.keeping import Keeper
from regression_core.reading.limits import MAX_BYTES

SWEEP_SECONDS = 1
M_ARENA_MAX = -8
WRONG_HOST = (
    "Regression Dashboard is running, but does not answer to this address.\n"
    "Whoever runs it must name the host in STREAMLIT_SERVER_ALLOWED_HOSTS, or in allowedHosts in "
    ".streamlit/config.toml. See docs/serving.md."
)

keeper = Keeper(lambda connection: Runtime.instance().is_active_session(connection))


def free_memory() -> None:
    """A page's earlier runs hold its data in reference cycles."""
    # It remembers the last thread that fitted, and a thread leads to its whole session.
    OpenBLASController.clear_controlling_thread(force=True)
    gc.collect()
    pa.default_memory_pool().release_unused()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Or an upload of over a megabyte would pass through a temporary file.
    MultiPartParser.spool_max_size = MAX_BYTES
    # NumPy's allocator too, so that one release hands the freed memory of both back.
    pa.set_memory_pool(pa.system_memory_pool())
    # glibc would give each thread a heap of its own, and never hand back the end of it.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


async def _sweep() -> None:
    had_freed = False
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        connections, has_freed = keeper.sweep(time.time())
        # Left to itself, Streamlit frees a session only when some later one closes.
        for connection in connections:
            Runtime.instance().close_session(connection)
        # Twice, as a run that is ended takes a moment to let go.
        if has_freed or had_freed:
            free_memory()
        had_freed = has_freed


def explaining_hosts(app: ASGIApp) -> ASGIApp:
    """Streamlit would serve the page and refuse its connection, which leaves it blank."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "http" else Headers()
        is_lost = "text/html" in headers.get("accept", "") and not is_host_allowed(
            headers.get("host")
        )
        await (PlainTextResponse(WRONG_HOST, 421) if is_lost else app)(scope, receive, send)

    return checked
