"""Made-up data, timing and table rows."""

import gc
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

MILLION = 1_000_000


def numbers(rows: int, columns: int = 10) -> tuple[pd.DataFrame, list[str]]:
    """Normal x and a linear y, to four decimals: 1,000,000 rows of 10 make about 80 MB of CSV."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": random.normal(size=rows).round(4) for i in range(columns)})
    x = list(frame.columns)
    y = frame.to_numpy() @ np.linspace(2, 0.1, columns) + random.normal(size=rows)
    return frame.assign(y=y.round(4)), x


def census(rows: int) -> tuple[pd.DataFrame, list[str]]:
    """Six numbers and eight lopsided categories, with a yes/no y and levels that separate it."""
    frame, _ = numbers(rows, 6)
    random = np.random.default_rng(1)
    for i, levels in enumerate([9, 16, 7, 15, 6, 5, 2, 42]):
        shares = np.geomspace(1, 0.002 if levels > 2 else 0.5, levels)
        codes = random.choice(levels, rows, p=shares / shares.sum())
        frame[f"c{i}"] = np.array([f"level {code:02}" for code in range(levels)])[codes]
    y = frame.pop("y") + 2 * random.logistic(size=rows) > 3
    return frame.assign(y=(y & (frame["c7"] != "level 41")).astype(int)), list(frame.columns)


def seconds(
    work: Callable[..., object], fresh: Callable[[], Any] | None = None, runs: int = 5
) -> float:
    """The median time. `fresh` makes `work` a new argument for each run, off the clock."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 8:
        arguments = [fresh()] if fresh else []
        gc.collect()
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return median(times)


def shown(time_taken: float) -> str:
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{1000 * time_taken:.0f} ms"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def ratio_header() -> None:
    header("job", "beside", "ours", "theirs", "times as fast", "goal")


def ratio(job: str, peer: str, ours: float, theirs: float, goal: float) -> None:
    verdict = "" if theirs / ours >= goal else " (short)"
    row(job, peer, shown(ours), shown(theirs), f"{theirs / ours:.2f}", f"{goal:.2g}{verdict}")
