"""Between the live classes and the plain records of a model file.

In a record, the solution's parts stand beside the model's own, and a term names its column.
"""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

Record = dict[str, Any]
_OF_THE_SOLUTION = ("mean", "coefficients", "covariance", "separating")


def record_of(model: object) -> Record:
    record: Record = _plain(model)
    solution: Record = record.pop("solution")
    return {**record, **solution.pop("encoding"), **solution}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        held = {field.name: getattr(value, field.name) for field in fields(value)}
        return {key: item.name if key == "column" else _plain(item) for key, item in held.items()}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def fields_of(record: Record) -> Record:
    """The record, nested as the Model's fields are. KeyError where it names no x of its own."""
    x = {column["name"]: column for column in record["x"]}

    def with_columns(term: Any) -> Any:
        if isinstance(term, list):
            return list(map(with_columns, term))
        if not isinstance(term, dict):
            return term
        return {k: x[item] if k == "column" else with_columns(item) for k, item in term.items()}

    encoding = {"x": record["x"], "terms": with_columns(record["terms"])}
    return record | {"solution": {"encoding": encoding} | {k: record[k] for k in _OF_THE_SOLUTION}}
