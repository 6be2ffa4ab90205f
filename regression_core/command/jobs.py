"""Fit, predict and monitor, from files to files."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

import regression_core as rc
from regression_core.columns.making.stacking import spanned
from regression_core.command.streams import write
from regression_core.command.terminal import show, show_json, step, tell
from regression_core.defaults import TEST_SHARE
from regression_core.export.scoring import score
from regression_core.files import is_stream, replacing
from regression_core.judging.splits import Order
from regression_core.judging.validation import Validation
from regression_core.presenting.judgement import judgement_of
from regression_core.presenting.summary import aligned, summary_of
from regression_core.reading.options import Options
from regression_core.reading.origin import Origin
from regression_core.reading.read import bytes_of, open_table, table_of
from regression_core.wording import monitoring as monitoring_words


def run_fit(
    file: Path, as_json: bool, save: Path | None, report: Path | None, **flags: Any
) -> None:
    _spare([file], [save, report])
    reading = _reader_options(flags)
    table = _read(file, reading)
    with step("Making columns"):
        table = _made(table, flags)
    names = signature(rc.fit).parameters
    options = {name: value for name, value in flags.items() if name in names and value is not None}
    degree = {name: int(n) if n.isdecimal() else n for name, n in _pairs(flags, "degree").items()}
    options |= {"degree": degree, "reference": _pairs(flags, "reference")}
    with step("Fitting"):
        fit = rc.fit(table, **options)
        model = fit.model if save else None
    validation, untested = _tested(fit, flags, is_shown=bool(report) or not as_json)
    if report:
        from regression_core.export.report import report as make_report

        with step("Writing the report"), replacing(report) as page:
            origin = replace(Origin.of(file.name, file.read_bytes(), reading), steps=table.steps)
            page.write(make_report(origin, fit, validation))
    if model and save:
        model.save(save)
    if as_json:
        terms = fit.terms.to_dict(orient="index")
        found = {"terms": terms, "metrics": dict(fit.metrics), "errors": fit.errors}
        show_json(found | {"notices": list(fit.notices)})
        return
    with step("Checking"):
        summary = summary_of(fit)
        verdict = (judgement_of(validation).in_full(), *validation.notices) if validation else ()
    show(table.receipt.summary, *table.receipt.left_out, "", summary, "", *verdict or [untested])


def _made(table: rc.Table, flags: dict[str, Any]) -> rc.Table:
    if flags["stack"]:
        columns = spanned(table, flags["stack"])
        table = rc.stack(table, columns, flags["of_names"], flags["of_values"])
    for name, sign, formula in (pair.partition("=") for pair in flags["add"]):
        if not sign:
            raise rc.RegressionError(f"Write “{name}” as NAME=FORMULA.")
        table = rc.add_column(table, name.strip(), formula)
    return table


def _tested(fit: rc.Fit, flags: dict[str, Any], is_shown: bool) -> tuple[Validation | None, str]:
    """Rows too few for the default split do not stop a fit; a split that was asked for does."""
    order: Order = False if flags["random_split"] else flags["order"]
    share, seed, group = flags["test_share"], flags["seed"], flags["group"]
    is_asked_for = order or group or (share, seed) != (TEST_SHARE, 0)
    if not (is_shown or is_asked_for):
        return None, ""
    try:
        with step("Testing"):
            return rc.validate(fit, share, seed, order=order, group=group), ""
    except rc.RegressionError as error:
        if is_asked_for:
            raise
        return None, f"Not tested. {error}"


def run_predict(model: Path, file: Path, output: Path | None, **flags: Any) -> None:
    _spare([model, file], [output])
    loaded = rc.load_model(model)
    table = _read(file, loaded.reading(_reader_options(flags), with_y=False), with_cells=True)
    with step("Predicting"):
        scored = score(loaded, table)
    if output is None:
        # Rows that run by on the terminal show the progress themselves.
        with nullcontext() if sys.stdout and sys.stdout.isatty() else step("Writing"):
            for piece in scored.csv_pieces(replace(table.style, encoding="utf-8")):
                write(piece)
    else:
        with step("Writing"), replacing(output) as written:
            is_xlsx = output.suffix.lower() == ".xlsx"
            written.writelines([scored.xlsx()] if is_xlsx else scored.csv_pieces())
    if told := [*table.receipt.left_out, *table.notices]:
        tell(*told)
    if scored.unpredicted.all():
        raise rc.RegressionError(scored.shortfall)
    if scored.unpredicted.any():
        tell(scored.shortfall)
    elif sys.stderr.isatty():
        counts = ", ".join(f"{count:,} {status}" for status, count in scored.counts.items())
        tell(f"Rows: {counts}.")


def run_monitor(model: Path, file: Path, as_json: bool, **flags: Any) -> bool:
    """Whether there is an alarm."""
    loaded = rc.load_model(model)
    table = _read(file, loaded.reading(_reader_options(flags), with_y=True))
    with step("Comparing"):
        seen = rc.monitor(loaded, table)
    verdict = monitoring_words.verdict(seen)
    if as_json:
        names = "worse", "drifted", "broken", "extrapolated", "unpredicted"
        found = {name: getattr(seen, name) for name in names}
        metrics = seen.performance.scores if seen.performance else {}
        show_json(found | {"metrics": metrics, "verdict": str(verdict), "notices": seen.notices})
    else:
        show(verdict, "", *aligned(monitoring_words.figures(seen)), *seen.notices)
    return seen.alarm


def _read(file: Path, options: dict[str, Any], with_cells: bool = False) -> rc.Table:
    """As `read_table`, in less memory: it keeps no bytes, and the typed cells only if asked."""
    with step("Reading"):
        opened = open_table(bytes_of(file), Options.checked(**options))
        pa.default_memory_pool().release_unused()
        table = table_of(opened)
    del opened
    table = table if with_cells else replace(table, typed=pd.DataFrame)
    pa.default_memory_pool().release_unused()
    return table


def _reader_options(flags: dict[str, Any]) -> dict[str, Any]:
    given = flags | {name: _pairs(flags, name) for name in ("answers", "names", "types")}
    names = list(signature(rc.read_table).parameters)[1:]
    return {name: given[name] for name in names if given[name] not in (None, (), {})}


def _pairs(flags: dict[str, Any], name: str) -> dict[str, str]:
    """Names may hold an equals sign, and so may levels, such as <=50K: those split after an x."""
    pairs = {}
    for pair in flags[name]:
        columns = [
            str(c) for c in (flags.get("y"), *flags.get("x", ())) if pair.startswith(f"{c}=")
        ]
        key = max(columns, key=len) if columns else pair.rpartition("=")[0]
        if not key:
            raise rc.RegressionError(f"Write “{pair}” as NAME=VALUE.")
        pairs[key] = pair[len(key) + 1 :]
    return pairs


def _spare(inputs: list[Path], outputs: list[Path | None]) -> None:
    taken = list(inputs)
    for output in filter(None, outputs):
        if not is_stream(output) and any(
            output.resolve() == other.resolve()
            or (output.exists() and other.exists() and output.samefile(other))
            for other in taken
        ):
            raise rc.RegressionError(
                f"Writing “{output}” would overwrite a file in use. Choose another name."
            )
        taken.append(output)
