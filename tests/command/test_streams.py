"""The command as a process of its own: its encodings, its writes that fail, and its exit codes."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import click
import pytest
from samples import as_file, rows

import regression_core as rc
from regression_core.cli import main
from regression_core.files import replacing

resource = pytest.importorskip("resource", reason="These need a POSIX system.")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_file(rows(2000).assign(Ω=lambda r: r["z"])))
    rc.fit(rows(2000), "y", ["x"]).model.save(tmp_path / "m.json")

    def run(words, env=(), **options):
        code = "from regression_core.cli import main; main()"
        path = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUNBUFFERED": ""}
        return subprocess.run(
            [sys.executable, "-c", code, *words.split()],
            cwd=tmp_path,
            env=os.environ | path | dict(env),
            check=False,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    return run


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_narrow_encoding_keeps_the_minus_sign(run):
    done = run("fit a.csv --y y --x Ω", {"PYTHONIOENCODING": "cp1252"})
    equation = next(line for line in done.stdout.decode("cp1252").splitlines() if "y = " in line)
    assert (done.returncode, " - " in equation, r"\u03a9" in equation) == (0, True, True)


@pytest.mark.parametrize("words", ["predict m.json a.csv", "monitor m.json a.csv --json", "--help"])
def test_a_closed_pipe_is_one_line_and_no_alarm(run, closed_pipe, words):
    done = run(words, stdout=closed_pipe)
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, "Broken pipe" in line) == (2, True)


def test_nor_is_it_an_alarm_when_the_error_cannot_be_told(run, closed_pipe):
    assert run("monitor m.json a.csv", stdout=closed_pipe, stderr=closed_pipe).returncode == 2


@pytest.mark.parametrize("output", ["", "--output b.csv", "--output b.xlsx"])
def test_a_write_that_is_cut_short_fails_and_spoils_nothing(run, tmp_path, output):
    for name in ("b.csv", "b.xlsx"):
        (tmp_path / name).write_text("earlier")
    with (tmp_path / "out").open("wb") as out:
        done = run(
            f"predict m.json a.csv {output}",
            {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            stdout=out,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        )
    assert (done.returncode, b"cannot be written" in done.stderr) == (2, True)
    assert b"Traceback" not in done.stderr
    assert [path.read_text() for path in tmp_path.glob("b.*")] == ["earlier"] * 2
    assert not list(tmp_path.glob(".*"))


def test_standard_output_by_its_name_is_added_to(run, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("ab") as log:
        run("predict m.json a.csv --output /dev/stdout", stdout=log)
    lines = (tmp_path / "log").read_text("utf-8").splitlines()
    assert (lines[0], len(lines)) == ("earlier", 2002)


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path, mode):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(mode)
    (tmp_path / "link").symlink_to("a")
    with replacing(tmp_path / "link") as file:
        assert not os.fstat(file.fileno()).st_mode & 0o077
        file.write(b"new")
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == mode
    assert (tmp_path / "a").read_text() == "new"


def test_a_named_pipe_is_written_to_and_stays_one(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        with replacing(pipe) as file:
            file.write(b"rows")
    assert (received.result(), pipe.is_fifo()) == (b"rows", True)


def test_a_star_is_not_expanded_on_windows(monkeypatch):
    monkeypatch.setattr(click.Group, "main", lambda _, **options: options)
    assert main() == {"windows_expand_args": False}
