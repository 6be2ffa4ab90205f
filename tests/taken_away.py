"""Reading values back from a formula, a report or a model file."""

from html.parser import HTMLParser

import formulas as excel
import numpy as np
import pandas as pd

from regression_core.export.formula import cells_of


def in_excel(formula, model, row):
    """The formula's value by an independent implementation of Excel's functions."""
    function = excel.Parser().ast(formula)[1].compile()
    cells = {cell: row[name] for name, cell in cells_of(model).items()}
    serials = {
        c: (v - pd.Timestamp("1899-12-30")).days
        for c, v in cells.items()
        if isinstance(v, pd.Timestamp)
    }
    values = cells | serials
    # The one range that a formula may use is the whole row of inputs.
    row_of_inputs = np.array([list(values.values())], dtype=object)
    return np.ravel(function(*(values.get(cell, row_of_inputs) for cell in function.inputs)))[0]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text if self.tags[-1:] and self.tags[-1][0] != "script" else ""


def places(value):
    keys = range(len(value)) if isinstance(value, list) else value
    for key in keys if isinstance(value, list | dict) else ():
        yield value, key
        yield from places(value[key])
