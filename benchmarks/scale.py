"""Time and memory from one to ten million rows, in Python and through the command."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

import regression_core as rc
from benchmarks.common import MILLION, header, numbers, row, seconds, shown
from benchmarks.features import COMMAND

# Run from a small process, as a child's peak memory starts at its parent's.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
unit = 1 if sys.platform == "darwin" else 1024
print(unit * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def run() -> None:
    header(
        "rows", "`fit`", "its peak, over its columns' size", "command `fit`", "command `predict`"
    )
    for rows in (MILLION, 10 * MILLION):
        row(f"{rows:,}", *_measure(rows))


def _measure(rows: int) -> list[str]:
    frame, x = numbers(rows)
    fit_time = seconds(lambda: rc.fit(frame, "y", x).metrics, runs=3)
    tracemalloc.start()
    _ = rc.fit(frame, "y", x).metrics
    peak = tracemalloc.get_traced_memory()[1] / frame.memory_usage().sum()
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as folder:
        csv.write_csv(pa.Table.from_pandas(frame), Path(folder, "a.csv"))
        fitting = _command(
            folder, "fit", "a.csv", "--y=y", *(f"--x={c}" for c in x), "--save=m.json"
        )
        return [
            shown(fit_time),
            f"{peak:.2f}",
            fitting,
            _command(folder, "predict", "m.json", "a.csv"),
        ]


def _command(folder: str, *words: str) -> str:
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", PEAK, COMMAND, *words], cwd=folder)
    taken, multiple = time.perf_counter() - start, int(peak) / Path(folder, "a.csv").stat().st_size
    return f"{shown(taken)}, {int(peak) / 1e9:.1f} GB ({multiple:.1f} × the file)"
