"""Read a table, fit a model, judge it and predict from it."""

from importlib import import_module
from typing import TYPE_CHECKING

from regression_core.errors import RegressionError as RegressionError

if TYPE_CHECKING:
    from regression_core.reading import Table as Table
    from regression_core.reading import read_table as read_table

# Loaded on first use, so that the first page and `--help` wait for no numerical library.
_HOMES = {
    "Table": "reading",
    "read_table": "reading",
}

if not TYPE_CHECKING:
    __all__ = ["RegressionError", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
