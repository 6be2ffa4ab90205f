"""Every other feature, on small and large inputs of other shapes. There is no peer here."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import regression_core as rc
from benchmarks.common import MILLION, header, numbers, row, seconds, shown
from regression_core.columns.summary import correlations, summarise
from regression_core.export.report import report
from regression_core.export.scoring import score
from regression_core.export.xlsx import to_xlsx
from regression_core.reading.origin import Origin

Job = tuple[str, Callable[[], object]]
COMMAND = str(Path(sys.executable).with_name("regression-dashboard"))


def run() -> None:
    header("job", "1,000 rows", "1,000,000 rows")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for (name, few), (_, many) in zip(
            _jobs(1_000, Path(small)), _jobs(MILLION, Path(large)), strict=True
        ):
            row(name, shown(seconds(few, runs=3)), shown(seconds(many, runs=1)))


def _mixed(rows: int) -> pd.DataFrame:
    frame, random = numbers(rows, 4)[0], np.random.default_rng(2)
    site = random.integers(100, size=rows)
    return frame.assign(
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1500, size=rows), "D"),
        site=np.array([f"site {i}" for i in range(100)])[site],
        shift=np.array(["day", "evening", "night"])[site % 7 % 3],
        passed=np.where(frame["y"] + random.logistic(size=rows) > 0, "yes", "no"),
        grade=np.array(list("ABCD"))[
            np.digitize(frame["y"] + 3 * random.normal(size=rows), [-2, 0, 2])
        ],
    )


def _assay(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(3)
    dose = random.choice(np.geomspace(0.01, 100, 12), rows)
    return pd.DataFrame({"dose": dose, "response": random.normal(2 / (1 + 3 / dose), 0.1)})


def _jobs(rows: int, folder: Path) -> Iterator[Job]:
    frame, x = _mixed(rows), ["x0", "x1", "x2", "x3", "shift"]
    text, parquet = frame.to_csv(index=False).encode(), io.BytesIO()
    frame.to_parquet(parquet)
    utf16, workbook = text.decode().encode("utf-16"), to_xlsx(frame[: max(1_000, rows // 10)])
    yield "read numbers, dates and labels", lambda: rc.read_table(text)
    yield "read the same as UTF-16", lambda: rc.read_table(utf16)
    yield "read the same as Parquet", lambda: rc.read_table(parquet.getvalue())
    yield "read .xlsx (large: 100,000 rows)", lambda: rc.read_table(workbook)
    table = rc.read_table(text)
    yield "summarise the columns", lambda: summarise(table)
    yield "correlations", lambda: correlations(table)

    def fitting(y: str, x: list[str], data: Any = table, **options: Any) -> Callable[[], object]:
        return lambda: rc.fit(data, y, x, **options).metrics

    wide, wide_x = numbers(max(1_000, rows // 10), 200)
    yield "fit with 100 levels", fitting("y", ["x0", "site"])
    stores = frame.assign(store=np.random.default_rng(4).integers(499, size=rows))
    by_store = partial(rc.fit, stores, "y", ["x0", "store"], categories=["store"])
    yield "fit with 499 levels", lambda: by_store().metrics
    yield "fit with 499 levels, and check it", lambda: rc.diagnose(by_store())
    yield "fit 200 columns (large: 100,000 rows)", fitting("y", wide_x, wide)
    yield "fit with HC3 errors", fitting("y", x, errors="hc3")
    yield "fit with Newey-West errors", fitting("y", x, errors="hac")
    yield "Huber's line", fitting("y", x, method="huber")
    yield "the median-median line", fitting("y", ["x0"], method="median_median")
    yield "the flexible model", fitting("y", [*x, "site"], method="flexible")
    yield "a forecast", fitting("y", ["day"], method="forecast")
    yield (
        "a dose-response curve",
        fitting("response", ["dose"], _assay(rows), curve="dose_response"),
    )
    yield "logistic, 2 classes", fitting("passed", x)
    yield "logistic, 4 classes", fitting("grade", x)
    banded = frame[:20_000].assign(band=lambda own: pd.qcut(own["y"], 20, labels=False))
    yield (
        "logistic, 20 classes (large: 20,000 rows)",
        fitting("band", x, banded, family="logistic"),
    )
    fit, logistic = rc.fit(table, "y", x), rc.fit(table, "passed", x)
    shares = cycle([0.13, 0.31, 0.44])
    rc.validate(logistic)
    yield "logistic, a new test share", lambda: rc.validate(logistic, 0.31).test
    rc.verdict(rc.validate(fit))
    yield "the verdict at a new test share", lambda: rc.verdict(rc.validate(fit, next(shares)))
    yield "split by date", lambda: rc.validate(rc.fit(table, "y", ["x0", "day"])).test
    yield "find a better model", lambda: rc.suggest(fit)
    yield "t-test", lambda: rc.t_test(table, "y", group="passed")
    yield "two-way analysis of variance", lambda: rc.anova(table, "y", ["shift", "grade"]).table
    yield "score a file, to CSV", lambda: score(fit.model, table).csv()
    tenth = rc.read_table(frame[: max(1_000, rows // 10)].to_csv(index=False).encode())
    yield "score a file, to .xlsx (large: 100,000 rows)", lambda: score(fit.model, tenth).xlsx()
    yield "monitor", lambda: rc.monitor(fit.model, table)
    yield "report", lambda: report(Origin.of("a.csv", text), fit, rc.validate(fit))

    def command(*words: str) -> Callable[[], object]:
        return lambda: subprocess.run(
            [COMMAND, *words], cwd=folder, stdout=subprocess.DEVNULL, check=True
        )

    (folder / "a.csv").write_bytes(text)
    yield "command: `--help`", command("--help")
    yield (
        "command: `fit --save`",
        command("fit", "a.csv", "--y=y", *(f"--x={c}" for c in x), "--save=m.json"),
    )
    yield "command: `predict`", command("predict", "m.json", "a.csv")
    yield "command: `monitor`", command("monitor", "m.json", "a.csv")
