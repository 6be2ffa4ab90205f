"""A server and a browser on this machine, for the benchmarks and the browser tests alike."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

APP = Path(__file__).parents[1] / "app.py"
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def serving(script: Path, *flags: str) -> Iterator[str]:
    """The address of a Streamlit server for this script."""
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(script),
        "--server.headless=true",
        *flags,
    ]
    private = ["--server.address=localhost", "--browser.gatherUsageStats=false"]
    with running([*command, *private * (script != APP), "--server.port"]) as url:
        yield url


@contextmanager
def running(command: list[str], folder: Path | None = None) -> Iterator[str]:
    """Run a command that ends in its flag for a port, until it serves on a free one."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*command, str(port)], cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://localhost:{port}"
        finally:
            server.kill()


def settle(page: Page) -> None:
    """Wait for a run of the script to start, to end and to be drawn."""
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    page.wait_for_timeout(200)
