"""The formula inside a workbook, where an Excel of any language translates it."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_range_abs

from regression_core.export.formula import cells_of, formulas, inputs_of
from regression_core.modelling.means import Classes
from regression_core.modelling.model import Model
from regression_core.modelling.sheet import SERIAL_OF_1970
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.wording.equation import describe

ROWS = 20
BEYOND = "Beyond the fitted range"
HOW = (
    "Type in the shaded cells on Predict. For more rows, copy one down. #N/A marks a row with a "
    "blank cell, or a label that the model has not seen."
)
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
    inputs, first = inputs_of(model), _typical_predictions(model)
    names = [
        name if isinstance(model.mean, Classes) else f"predicted {name}" for name in formulas(model)
    ]
    sheet.write_row(0, len(inputs), [*names, "note"], book.add_format(_HEADING))
    sheet.set_column(len(inputs), len(inputs) + len(names), 24)
    bold, warning = book.add_format({"bold": True}), book.add_format({"align": "right"})
    for line in range(1, ROWS + 1):
        cells = cells_of(model, line + 1)
        is_empty = f"COUNTA({xl_range(line, 0, line, len(inputs) - 1)})=0"
        for place, formula in enumerate(formulas(model, line + 1).values()):
            # The saved value is what a preview or Excel's Protected View shows.
            saved = "" if line > 1 else "#N/A" if np.isnan(first[place]) else first[place]
            whole = f'=IF({is_empty},"",{_as_it_is(formula[1:])})'
            sheet.write_formula(line, len(inputs) + place, whole, bold, saved)
        outside = [
            "ISNUMBER({0})*(({0}<{1!r})+({0}>{2!r}))".format(
                cells[x.name], *_in_a_cell(x, [x.low, x.high])
            )
            for x in inputs.values()
            if isinstance(x, Number) and x not in model.mean.multipliers
        ]
        note = f'=IF({"+".join(outside) or 0}>0,"{BEYOND}","")'
        sheet.write_formula(line, len(inputs) + len(names), note, warning, "")


def _typical_predictions(model: Model) -> list[float]:
    row = {name: x.shown(np.array([x.typical])) for name, x in inputs_of(model).items()}
    found, mean = model.predict(pd.DataFrame(row)).iloc[0], model.mean
    if isinstance(mean, Classes):
        return [found[mean.prediction_names[code]] for code in mean.reported]
    return [found["predicted"]]


def _as_it_is(formula: str) -> str:
    """XlsxWriter would rewrite SORT( or A1:.B2 even inside a label, so those are parted."""
    return re.sub(
        r'"[^"]*"', lambda m: re.sub(r"(?<=[A-Z])\(|(?<=:)\.|(?<=\.):", r'"&"\g<0>', m[0]), formula
    )
