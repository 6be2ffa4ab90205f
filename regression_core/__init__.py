"""Read a table, fit a model, judge it and predict from it."""

from importlib import import_module
from typing import TYPE_CHECKING

from regression_core.errors import RegressionError as RegressionError

if TYPE_CHECKING:
    from regression_core.checks.diagnosis import diagnose as diagnose
    from regression_core.columns.making.adding import add_column as add_column
    from regression_core.columns.making.stacking import stack as stack
    from regression_core.groups.t_tests import t_test as t_test
    from regression_core.groups.variance import anova as anova
    from regression_core.judging.comparison import compare as compare
    from regression_core.judging.monitoring import monitor as monitor
    from regression_core.judging.suggestion.search import suggest as suggest
    from regression_core.judging.validation import cross_validate as cross_validate
    from regression_core.judging.validation import validate as validate
    from regression_core.learning.descent import gradient_descent as gradient_descent
    from regression_core.modelling.fit import Fit as Fit
    from regression_core.modelling.fitting import fit as fit
    from regression_core.modelling.inverse import read_off as read_off
    from regression_core.modelling.inverse import solve_for_x as solve_for_x
    from regression_core.modelling.loading import load_model as load_model
    from regression_core.modelling.model import Model as Model
    from regression_core.modelling.spec import Spec as Spec
    from regression_core.notebook import chart as chart
    from regression_core.notebook import report as report
    from regression_core.notebook import summary as summary
    from regression_core.notebook import verdict as verdict
    from regression_core.reading import Keep as Keep
    from regression_core.reading import Table as Table
    from regression_core.reading import keep_rows as keep_rows
    from regression_core.reading import read_table as read_table

# Loaded on first use, so that the first page and `--help` wait for no numerical library.
_HOMES = {
    "Table": "reading",
    "read_table": "reading",
    "Keep": "reading",
    "keep_rows": "reading",
    "add_column": "columns.making.adding",
    "stack": "columns.making.stacking",
    "Fit": "modelling.fit",
    "fit": "modelling.fitting",
    "Spec": "modelling.spec",
    "Model": "modelling.model",
    "load_model": "modelling.loading",
    "read_off": "modelling.inverse",
    "solve_for_x": "modelling.inverse",
    "validate": "judging.validation",
    "cross_validate": "judging.validation",
    "diagnose": "checks.diagnosis",
    "compare": "judging.comparison",
    "suggest": "judging.suggestion.search",
    "monitor": "judging.monitoring",
    "t_test": "groups.t_tests",
    "anova": "groups.variance",
    "gradient_descent": "learning.descent",
    "summary": "notebook",
    "chart": "notebook",
    "verdict": "notebook",
    "report": "notebook",
}

if not TYPE_CHECKING:
    __all__ = ["RegressionError", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
