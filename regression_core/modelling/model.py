"""What predicts. A Model holds no rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial, reduce
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from regression_core.arrays import Integers, quietly, sweep
from regression_core.columns.kinds import MISSING, Labels, kind_of, numbers_of
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.files import replacing
from regression_core.modelling import classes
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.family import family_of
from regression_core.modelling.profile import Profile
from regression_core.modelling.rows import Rows, squared_lengths
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import Spec, check_share
from regression_core.modelling.variables import UNKNOWN, Category, Variable
from regression_core.phrases import listed


class Status(IntEnum):
    """A row has the highest status of any of its cells. From MISSING on there is no prediction."""

    OK = 0
    EXTRAPOLATED = 1
    MISSING = 2
    UNKNOWN_CATEGORY = 3
    INVALID = 4


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    spec: Spec
    notices: tuple[str, ...]
    encoding: Encoding
    solution: Solution
    profile: Profile
    # With two classes, the probability past which the modelled class is predicted.
    threshold: float = 0.5

    def __repr__(self) -> str:
        return f"<Model of {self.spec.y!r} on {list(self.spec.x)}>"

    def with_threshold(self, threshold: float) -> "Model":
        check_share("threshold", threshold)
        return replace(self, threshold=float(threshold))

    def reading(self, options: Mapping[str, Any], *, with_y: bool) -> dict[str, Any]:
        """These options of `read_table`, with the types that the model's columns had."""
        types = {self.spec.weights: "number"} if self.spec.weights else {}
        for variable in (*self.encoding.x, *[self.encoding.y] * with_y):
            if isinstance(variable, Category):
                is_code = type(variable.levels[0]) in (int, float)
                types[variable.name] = "number" if is_code else "text"
            else:
                types[variable.name] = "date" if variable.kind == "date" else "number"
        return {**options, "types": types | options.get("types", {})}

    @quietly
    def predict(self, rows: Mapping[str, Any] | Data) -> pd.DataFrame:
        """One row of predictions for each row given, in the same order and with the same index."""
        source = Source.of(_as_frame(rows))
        encoded, status = self.encode(source)
        family = family_of(self.encoding)
        names = family.prediction_names(self.encoding)
        lines = np.empty((len(names), len(encoded)))

        def predict_block(start: int) -> None:
            span = slice(start, start + encoded.block_size)
            block, own = encoded[span], status[span]
            design = block.design()
            found = family.predictions(self.solution, block, design, self.spec.alpha)
            far = squared_lengths(self.profile.whitener @ design) > self.profile.reach
            own[far & (own == Status.OK)] = Status.EXTRAPOLATED
            own[~np.isfinite(found[0]) & (own < Status.MISSING)] = Status.INVALID
            found[:, own >= Status.MISSING] = np.nan
            lines[:, span] = found

        sweep(predict_block, range(0, len(encoded), encoded.block_size))
        result = pd.DataFrame(lines.T, index=source.frame.index, columns=names, copy=False)
        if isinstance(y := self.encoding.y, Category):
            codes = classes.decided(lines, self.encoding, self.threshold)
            codes[status >= Status.MISSING] = MISSING
            result.insert(0, "predicted", pd.Series(y.levels).reindex(codes).set_axis(result.index))
        result["status"] = pd.Categorical.from_codes(status, [s.name.lower() for s in Status])
        return result

    def encode(self, source: Source) -> tuple[Rows, Integers]:
        """The rows as the model sees them, and each one's Status going by its cells alone."""
        if absent := [name for name in self.spec.x if name not in source.frame]:
            raise RegressionError(
                f"The model needs {listed(absent)}, but these rows have "
                f"{listed(source.frame) or 'no columns'}. Add or rename the column."
            )
        read = partial(read_cells, source)
        values, statuses = zip(*sweep(read, self.encoding.x), strict=True)
        x, status = dict(zip(self.spec.x, values, strict=True)), reduce(np.maximum, statuses)
        weights = None
        if self.spec.weights:
            weights = np.full(len(status), self.profile.typical_weight)
            if self.spec.weights in source.frame:
                given = numbers_of(source.column(self.spec.weights))
                weights = np.where((given > 0) & np.isfinite(given), given, weights)
        return Rows.without_y(self.encoding, x, weights), status

    @quietly
    def held(self, row: Mapping[str, Any]) -> dict[str, float]:
        """One row's x as the model holds them: days for a date, a code for a label."""
        rows, _ = self.encode(Source.of(_as_frame(row)))
        return {name: values[0] for name, values in rows.x.items()}

    def weight_of(self, row: Mapping[str, Any]) -> float:
        return float(row.get(self.spec.weights or "") or self.profile.typical_weight)

    @quietly
    def scorable(self, source: Source) -> Rows:
        """The rows that have both a prediction and a y to compare it with."""
        rows, status = self.encode(source)
        y, of_y = read_cells(source, self.encoding.y)
        return replace(rows, y=y).where(np.maximum(status, of_y) < Status.MISSING)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, for `load_model`."""
        from regression_core.modelling.model_file import to_json

        with replacing(path) as file:
            file.write(to_json(self))


def read_cells(source: Source, variable: Variable) -> tuple[np.ndarray, Integers]:
    """One column's values, and the Status of each."""
    status = np.zeros(len(source.frame), dtype=np.int8)
    column = source.column(variable.name)
    values = variable.read(column)
    if isinstance(variable, Category):
        status[values == MISSING] = Status.MISSING
        status[values == UNKNOWN] = Status.UNKNOWN_CATEGORY
    elif len(values) and not variable.low <= values.min() <= values.max() <= variable.high:
        odd = np.flatnonzero(~((values >= variable.low) & (values <= variable.high)))
        cells = column.iloc[odd]
        blank = Labels.of(cells).codes == MISSING if kind_of(cells) == "text" else cells.isna()
        usable = np.isfinite(np.log(values[odd]) if variable.log else values[odd])
        status[odd[usable]] = Status.EXTRAPOLATED
        status[odd[np.asarray(blank)]] = Status.MISSING
        status[odd[~usable & ~np.asarray(blank)]] = Status.INVALID
    if source.table and len(strays := source.table.strays.get(variable.name, ())):
        status[source.frame.index.isin(strays)] = Status.INVALID
    return values, status


def _as_frame(rows: Mapping[str, Any] | Data) -> Data:
    if isinstance(rows, pd.Series):
        rows = rows.to_dict()
    if not isinstance(rows, Mapping):
        return rows
    if all(map(pd.api.types.is_scalar, rows.values())):
        return pd.DataFrame([rows])
    try:
        return pd.DataFrame(rows)
    except ValueError:
        raise RegressionError("Give each column one value, or lists of one length.") from None
