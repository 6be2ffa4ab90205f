"""The command on a terminal, with a file that takes a while."""

import os
import re
import signal
import subprocess
import sys

import pytest
from samples import as_file, rows

import regression_core as rc

pty = pytest.importorskip("pty", reason="These need a POSIX system.")
CODE = "from regression_core.cli import main; main()"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    header, body = as_file(rows(3000)).split(b"\n", 1)
    (folder / "a.csv").write_bytes(header + b"\n" + body * 100)
    rc.fit(rows(), "y", ["x"]).model.save(folder / "m.json")
    return folder


def on_a_terminal(folder, words, interrupt_at=None):
    """The exit code, and what standard error was sent."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", CODE, *words.split()],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"},
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        try:
            while piece := os.read(screen, 999):
                shown += piece
                if interrupt_at and re.search(interrupt_at, shown.decode(errors="ignore")):
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
        except OSError:  # Linux's way to say that the other end is closed
            pass
    os.close(screen)
    return process.returncode, shown.decode()


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("fit a.csv --y y --x x", ["Reading", "Fitting", "Testing", "Checking"]),
        ("predict m.json a.csv", ["Reading", "Predicting", "Writing"]),
    ],
)
def test_each_step_shows_a_share_that_rises(folder, words, steps):
    code, shown = on_a_terminal(folder, words)
    assert code == 0
    for step in steps:
        shares = list(map(int, re.findall(rf"\r{step}… (\d+)%", shown)))
        assert shares
        assert shares == sorted(shares)


def test_ctrl_c_leaves_one_line_and_no_file(folder):
    code, shown = on_a_terminal(folder, "predict m.json a.csv --output b.xlsx", r"Writing… \d+%")
    assert (code, shown.rpartition("\x1b[K")[2]) == (130, "Error: Interrupted.\r\n")
    assert {path.name for path in folder.iterdir()} == {"a.csv", "m.json"}
