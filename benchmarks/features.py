"""Every other feature, on small and large inputs of other shapes. There is no peer here."""

import gzip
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
import pyreadstat

import regression_core as rc
from benchmarks.common import MILLION, header, numbers, row, seconds, shown
from regression_core.columns.summary import correlations, summarise
from regression_core.export import documents, latex, plain_script
from regression_core.export.report import report
from regression_core.export.scoring import score
from regression_core.export.script import script
from regression_core.export.workbook import workbook
from regression_core.export.xlsx import to_xlsx
from regression_core.presenting.paper import tables
from regression_core.presenting.paper.paragraph import paragraph
from regression_core.project import archive
from regression_core.project.value import Project
from regression_core.reading.origin import Origin

Job = tuple[str, Callable[[], object]]
X = ["x0", "x1", "x2", "x3", "shift"]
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
    frame = _mixed(rows)
    text = frame.to_csv(index=False).encode()
    table = rc.read_table(text)
    yield from _formats(frame, text, folder)
    yield from _columns(table)
    yield from _models(frame, table)
    yield from _exports(text, table)
    yield from _commands(text, folder)


def _formats(frame: pd.DataFrame, text: bytes, folder: Path) -> Iterator[Job]:
    def reading(content: bytes | str) -> Callable[[], object]:
        return partial(rc.read_table, content.encode() if isinstance(content, str) else content)

    def written(write: Callable[[Any, Path], object], rows: pd.DataFrame) -> bytes:
        write(rows, path := folder / "written")
        return path.read_bytes()

    yield "read numbers, dates and labels", reading(text)
    yield "read the same as UTF-16", reading(text.decode().encode("utf-16"))
    yield "read the same in gzip", reading(gzip.compress(text, 1))
    zipped = partial(pd.DataFrame.to_csv, index=False, compression="zip")
    yield "read the same in a zip", reading(written(zipped, frame))
    yield "read the same as Parquet", reading(frame.to_parquet())
    tenth = frame[: max(1_000, len(frame) // 10)]
    slower: dict[str, bytes | str] = {
        ".xlsx": to_xlsx(tenth),
        "columns aligned with spaces": tenth.to_string(index=False),
        "JSON records": tenth.to_json(orient="records", date_format="iso"),
        "JSON lines": tenth.to_json(orient="records", date_format="iso", lines=True),
        "SPSS": written(pyreadstat.write_sav, tenth),
        "Stata": written(pyreadstat.write_dta, tenth),
        "SAS transport": written(pyreadstat.write_xport, tenth),
    }
    for name, content in slower.items():
        yield f"read {name} (large: 100,000 rows)", reading(content)


def _columns(table: rc.Table) -> Iterator[Job]:
    yield "summarise the columns", lambda: summarise(table)
    yield "correlations", lambda: correlations(table)
    for kind, formula in {
        "numbers": "round(x0 * exp(x1) / (1 + abs(x2)), 2)",
        "dates": "date(year(day), month(day), 1) + weekday(day)",
        "labels": 'if(shift = "night" and x0 > 0, site, "other")',
    }.items():
        yield f"add a column of {kind}", partial(rc.add_column, table, "made", formula)
    yield "stack four columns", partial(rc.stack, table, X[:4])
    made = rc.fit(rc.add_column(table, "made", "x0 / (1 + abs(x1))"), "y", ["made"]).model
    yield "predict through a made column", lambda: made.predict(table)


def _models(frame: pd.DataFrame, table: rc.Table) -> Iterator[Job]:
    rows, x = len(frame), X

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
    yield "monitor", lambda: rc.monitor(fit.model, table)


def _exports(text: bytes, table: rc.Table) -> Iterator[Job]:
    fit, origin = rc.fit(table, "y", X), Origin.of("a.csv", text)
    yield "score a file, to CSV", lambda: score(fit.model, table).csv()
    tenth = rc.read_table(text, last_row=1 + max(1_000, len(table.frame) // 10))
    yield "score a file, to .xlsx (large: 100,000 rows)", lambda: score(fit.model, tenth).xlsx()
    tested = rc.validate(fit)
    yield "report", lambda: report(origin, fit, tested)
    yield "Word", lambda: documents.as_docx(tables.of_terms(fit), paragraph(fit, tested))
    yield "LaTeX", lambda: latex.as_document(tables.of_terms(fit), paragraph(fit, tested))
    yield "the model as a workbook", lambda: workbook(fit.model)
    yield "the script", lambda: script(origin, fit, tested)
    yield "the plain script, with its data", lambda: plain_script.with_data(fit)
    save = partial(archive.packed, Project(origin, fit.spec), {origin.sha256: text})
    yield "save a project", save
    yield "open a project, before it is read", partial(archive.unpacked, save())


def _commands(text: bytes, folder: Path) -> Iterator[Job]:
    def command(*words: str) -> Callable[[], object]:
        return lambda: subprocess.run(
            [COMMAND, *words], cwd=folder, stdout=subprocess.DEVNULL, check=True
        )

    (folder / "a.csv").write_bytes(text)
    yield "command: `--help`", command("--help")
    yield (
        "command: `fit --save`",
        command("fit", "a.csv", "--y=y", *(f"--x={c}" for c in X), "--save=m.json"),
    )
    yield "command: `predict`", command("predict", "m.json", "a.csv")
    yield "command: `monitor`", command("monitor", "m.json", "a.csv")
