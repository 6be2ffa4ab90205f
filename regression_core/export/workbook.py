"""The formula inside a workbook, where an Excel of any language translates it."""

import io
import re
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_range_abs, xl_rowcol_to_cell

from regression_core.export import ranges
from regression_core.export.formula import cells_of, formulas, inputs_of
from regression_core.modelling.means import Classes
from regression_core.modelling.model import Model
from regression_core.modelling.sheet import SERIAL_OF_1970, Sheet
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.wording.equation import describe
from regression_core.wording.numbers import limit_names

ROWS = 20
BEYOND = "Beyond the fitted range"
HOW = (
    "Type in the shaded cells on Predict. For more rows, copy a whole row down. #N/A marks a row "
    "with a blank cell, or a label that the model has not seen."
)
RANGE = "Lower and upper are the range for one new y. Hidden columns work them out."
_INPUT = {"bg_color": "#FFF8E1", "border": 1, "border_color": "#D9D9D9"}
_HEADING = {"bold": True, "bottom": 1, "text_wrap": True, "align": "right"}


def workbook(model: Model) -> bytes:
    """Rows of input cells with the prediction beside each, and a sheet about the model."""
    sink = io.BytesIO()
    # So that no name or label becomes a formula or a link.
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(sink, options) as book:
        sheet, about = book.add_worksheet("Predict"), book.add_worksheet("About")
        for page in (sheet, about):
            page.add_write_handler(str, type(page).write_string)
            page.set_landscape()
            page.fit_to_pages(1, 0)
        _inputs(book, sheet, about, model)
        _predictions(book, sheet, model)
    return sink.getvalue()


def _inputs(book: Any, sheet: Any, about: Any, model: Model) -> None:
    """The first row holds typical values. About lists what each input has been."""
    notes = [f"Model: {describe(model.spec, 99)}. Fitted on {model.profile.rows:,} rows.", HOW]
    notes += [RANGE] * ranges.has_range(model)
    notes += [*model.notices, "", "The labels, or the lowest and highest values, that were fitted:"]
    about.write_column(0, 0, notes)
    heading, top = book.add_format(_HEADING), len(notes) + 1
    for place, x in enumerate(inputs_of(model).values()):
        style = {"align": "right", "num_format": _format(x)}
        seen = x.levels if isinstance(x, Category) else _in_a_cell(x, [x.low, x.high])
        (typical,) = [seen[x.typical]] if isinstance(x, Category) else _in_a_cell(x, [x.typical])
        for page, line in ((sheet, 0), (about, top - 1)):
            page.write(line, place, x.name, heading)
            page.set_column(
                place, place, min(max(len(str(c)) for c in (x.name, *seen, "_" * 16)), 30) + 2
            )
        sheet.write_column(
            1, place, [typical, *[None] * (ROWS - 1)], book.add_format(style | _INPUT)
        )
        about.write_column(top, place, seen, book.add_format(style))
        if isinstance(x, Category):
            labels = f"=About!{xl_range_abs(top, place, top + len(seen) - 1, place)}"
            choice = {"validate": "list", "source": labels, "show_error": False}
            sheet.data_validation(1, place, ROWS, place, choice)
    sheet.freeze_panes(1, 0)


def _format(x: Variable) -> str:
    if not isinstance(x, Number) or x.kind != "date":
        return "General"
    return "yyyy-mm-dd hh:mm" if np.any(np.mod([x.low, x.typical, x.high], 1)) else "yyyy-mm-dd"


def _in_a_cell(x: Number, values: list[float]) -> list[float]:
    return [value + SERIAL_OF_1970 * (x.kind == "date") for value in values]


def _predictions(book: Any, sheet: Any, model: Model) -> None:
    """After the inputs: what is predicted, any range, the note, and the range's hidden working."""
    start, saved = len(inputs_of(model)), _typical_predictions(model)
    note, bold = start + len(saved), book.add_format({"bold": True})
    sheet.write_row(0, start, [*saved, "note"], book.add_format(_HEADING))
    sheet.set_column(start, note, 24)
    for row in range(1, ROWS + 1):
        is_empty = f"COUNTA({xl_range(row, 0, row, start - 1)})=0"
        predicted = [f'IF({is_empty},"",{own[1:]})' for own in formulas(model, row + 1).values()]
        limits, working = _range(model, row, start, note + 1)
        # The saved value is what a preview or Excel's Protected View shows.
        values = chain(saved.values() if row == 1 else (), repeat(""))
        for place, own in enumerate([*predicted, *limits, _note(model, row), *working]):
            style = bold if place < len(predicted) else None
            sheet.write_formula(row, start + place, f"={_as_it_is(own)}", style, next(values))
    if working:
        sheet.set_column(note + 1, note + len(working), None, None, {"hidden": True})
        _covariance(book, model)


def _range(model: Model, row: int, predicted: int, free: int) -> tuple[list[str], list[str]]:
    """The two limits, and the working that they need from the column `free` on."""
    working: list[str] = []

    def once_predicted(expression: str) -> str:
        return f'IF(ISNUMBER({xl_rowcol_to_cell(row, predicted)}),{expression},"")'

    def keep(expression: str) -> str:
        working.append(once_predicted(expression))
        return str(xl_rowcol_to_cell(row, free + len(working) - 1))

    if not ranges.has_range(model):
        return [], []
    sheet = Sheet(cells_of(model, row + 1), model.recipe)
    return list(map(once_predicted, ranges.limits(model, sheet, keep))), working


def _covariance(book: Any, model: Model) -> None:
    root, sheet = np.asarray(model.solution.covariance.root), book.add_worksheet("Covariance")
    for row, values in enumerate(root):
        sheet.write_row(row, 0, values)
    book.define_name(ranges.ROOT, f"=Covariance!{xl_range_abs(0, 0, row, len(values) - 1)}")
    sheet.hide()


def _note(model: Model, row: int) -> str:
    cells, inputs = cells_of(model, row + 1), inputs_of(model)
    inputs |= {x.name: x for x in model.covered if x.name in inputs}
    outside = [
        "ISNUMBER({0})*(({0}<{1!r})+({0}>{2!r}))".format(
            cells[x.name], *_in_a_cell(x, [x.low, x.high])
        )
        for x in inputs.values()
        if isinstance(x, Number) and x not in model.mean.multipliers
    ]
    return f'IF({"+".join(outside) or 0}>0,"{BEYOND}","")'


def _typical_predictions(model: Model) -> dict[str, float | str]:
    """By their headings."""
    row = {name: x.shown(np.array([x.typical])) for name, x in inputs_of(model).items()}
    found, mean, names = model.predict(pd.DataFrame(row)).iloc[0], model.mean, formulas(model)
    if isinstance(mean, Classes):
        keys = dict(zip(names, (mean.prediction_names[i] for i in mean.reported), strict=True))
    else:
        keys = {f"predicted {name}": "predicted" for name in names}
    if ranges.has_range(model):
        keys |= {heading: end for end, heading in limit_names(model.alpha).items()}
    return {
        heading: "#N/A" if np.isnan(found[key]) else found[key] for heading, key in keys.items()
    }


def _as_it_is(formula: str) -> str:
    """XlsxWriter would rewrite SORT( or A1:.B2 even inside a label, so those are parted."""
    return re.sub(
        r'"[^"]*"', lambda m: re.sub(r"(?<=[A-Z])\(|(?<=:)\.|(?<=\.):", r'"&"\g<0>', m[0]), formula
    )
