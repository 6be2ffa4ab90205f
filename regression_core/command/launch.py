"""Starting the dashboard, from a checkout or an installed package alike."""

import os
import socket
import sys
import time
import webbrowser
from pathlib import Path
from threading import Thread

from regression_core.errors import RegressionError

PORTS = range(8501, 8601)


def launch(port: int | None, open_browser: bool) -> None:
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parents[1]
    app = package / "_app" / "app.py" if (package / "_app").exists() else package.parent / "app.py"
    port = next((p for p in ([port] if port else PORTS) if not _is_serving(p)), None)
    if port is None:
        raise RegressionError("That port is in use. Choose another with --port.")
    if open_browser and _has_a_screen():
        Thread(target=_open_when_ready, args=[port], daemon=True).start()
    streamlit(["run", str(app), f"--server.port={port}", "--server.headless=true"])


def _is_serving(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _open_when_ready(port: int) -> None:
    while not _is_serving(port):
        time.sleep(0.1)
    webbrowser.open(f"http://localhost:{port}")
