"""What predicts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, Integers, by_column, quietly, sweep
from regression_core.columns.kinds import MISSING, numbers_of
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.files import replacing
from regression_core.modelling.design import Design
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.inputs import Conventions, Status, as_source, read_cells
from regression_core.modelling.means import Classes, Generalised, Mean
from regression_core.modelling.noises import Noise
from regression_core.modelling.profile import Profile
from regression_core.modelling.recipe import Recipe
from regression_core.modelling.records import record_of
from regression_core.modelling.rows import Rows, squared_lengths
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Category, Number
from regression_core.phrases import listed
from regression_core.reading import Table
from regression_core.saving.model_file import MODEL_FILE

# How far past the next date is no extrapolation, as a share of the span of the dates.
AHEAD = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Terms, a mean, a covariance and a noise. It holds no rows, so it can be saved and shared.

    Examples
    --------
    >>> rows = pd.DataFrame({"dose": [1, 2, 3, 4], "response": [2.1, 3.9, 6.2, 7.8]})
    >>> model = rc.fit(rows, "response", ["dose"]).model
    >>> model.predict({"dose": 5})[["predicted", "lower", "upper", "status"]].round(2)
       predicted  lower  upper        status
    0       9.85   8.47  11.23  extrapolated
    """

    spec: Spec
    notices: tuple[str, ...]
    conventions: Conventions
    solution: Solution
    noise: Noise
    profile: Profile
    alpha: float

    def __repr__(self) -> str:
        return f"<Model of {self.spec.y!r} on {list(self.spec.x)}>"

    @property
    def encoding(self) -> Encoding:
        return self.solution.encoding

    @property
    def mean(self) -> Mean:
        return self.solution.mean

    @property
    def recipe(self) -> Recipe:
        return self.conventions.recipe

    @property
    def threshold(self) -> float | None:
        return self.solution.threshold

    @property
    def size(self) -> Number | None:
        """The exposure of a count, or the trials of a share."""
        return self.mean.size if isinstance(self.mean, Generalised) else None

    @property
    def covered(self) -> list[Number]:
        """The numbers among the x, each with the range that is no extrapolation. That of a time
        runs ahead, unless the model is free to bend away or its ranges allow for nothing."""
        time, spec = self.encoding.time, self.spec
        is_free = spec.method == "flexible" or spec.curve or (time and time.name in spec.degree)
        if not time or is_free or spec.errors == "classical" or isinstance(self.mean, Classes):
            return self.encoding.numbers
        following = time.spacing.following if time.spacing else time.high
        ahead = replace(time, high=following + AHEAD * (time.high - time.low))
        return [ahead if x is time else x for x in self.encoding.numbers]

    def with_threshold(self, threshold: float) -> "Model":
        """With two classes: predict the modelled one where its probability is over this."""
        return replace(self, solution=self.solution.with_threshold(threshold))

    def reading(self, options: Mapping[str, Any], *, with_y: bool) -> dict[str, Any]:
        """These options of `read_table`, with the types and answers that the fitted file had."""
        types = dict.fromkeys(filter(None, [self.spec.weights, self.spec.size]), "number")
        for variable in (*self.recipe.inputs, *self.encoding.x, *[self.mean.y] * with_y):
            if isinstance(variable, Category):
                is_code = type(variable.levels[0]) in (int, float)
                types[variable.name] = "number" if is_code else "text"
            else:
                types[variable.name] = "date" if variable.kind == "date" else "number"
        for step in reversed(self.recipe.stacks):
            if step.values in types:
                types |= dict.fromkeys(step.columns, types[step.values])
        return self.conventions.under(options) | {"types": types | options.get("types", {})}

    def columns_read(self, *, with_y: bool) -> tuple[str, ...]:
        """Its own columns, and those that it makes them from."""
        names = [name for name in self.spec.columns if with_y or name != self.spec.y]
        return tuple(self.recipe.behind(names, through_stacks=True))

    def prepared(self, data: Data, *, with_y: bool) -> Source:
        """The rows with the model's made columns, and stacked if they are as wide as its file."""
        source, names = Source.of(data), self.columns_read(with_y=with_y)
        return self.conventions.made(source, names, may_stack=True)

    def stacked(self, table: Table) -> Table:
        """The table with a row for each prediction."""
        made = self.prepared(table, with_y=False).table if self.recipe.stacks else None
        return made if made and made.lines is not table.lines else table

    @quietly
    def predict(self, rows: Mapping[str, Any] | Data | Source) -> pd.DataFrame:
        """One row of predictions for each row given, in the same order and with the same index.

        Parameters
        ----------
        rows : mapping, DataFrame or Table
            Columns are matched by name. A made column is made again, or else taken as it is given.

        Returns
        -------
        DataFrame
            `predicted` and `status`. For a number, the prediction interval from `lower` to
            `upper` and the confidence interval from `mean_lower` to `mean_upper`; for classes, a
            probability `p_<class>` for each.
        """
        source = as_source(rows)
        encoded, status = self.encode(source)
        names, size = self.mean.prediction_names, self.encoding.block_size
        predicted = np.empty((len(names), len(encoded)))

        def predict_block(start: int) -> Flags:
            block = encoded[(span := slice(start, start + size))]
            design = self.encoding.design(block)
            found = self.mean.predictions(self.solution, self.noise, block, design, self.alpha)
            predicted[:, span] = found
            return self._is_far(block, design)

        is_far = np.concatenate(sweep(predict_block, range(0, len(encoded) or 1, size)))
        # As plain numbers, or NumPy would widen the statuses to compare them.
        status[is_far & (status == Status.OK.value)] = Status.EXTRAPOLATED
        status[~np.isfinite(predicted[0]) & (status < Status.MISSING.value)] = Status.INVALID
        predicted[:, np.flatnonzero(status >= Status.MISSING.value)] = np.nan
        result = pd.DataFrame(predicted.T, index=source.frame.index, columns=names, copy=False)
        if isinstance(self.mean, Classes):
            codes = np.where(status < Status.MISSING, self.mean.decided(predicted), MISSING)
            labels = pd.Series(self.mean.y.levels).reindex(codes)
            result.insert(0, "predicted", labels.set_axis(result.index))
        statuses = pd.Index([s.name.lower() for s in Status])
        result["status"] = pd.Categorical.from_codes(status, statuses)
        return result

    def _is_far(self, rows: Rows, design: Design) -> Flags:
        """Further from the data than any fitted row. A later date counts as the last one."""
        time, space = self.encoding.time, self.encoding.for_distances
        if time and np.any(rows.x[time.name] > time.high):
            x = {**rows.x, time.name: rows.x[time.name].clip(max=time.high)}
            design = space.design(replace(rows, x=x))
        elif space is not self.encoding:
            design = space.design(rows)
        return squared_lengths(self.profile.whitener @ design) > self.profile.furthest

    @property
    def can_forecast(self) -> bool:
        time = self.encoding.time
        is_alone = len(self.spec.x) == 1 and not self.mean.multipliers
        return bool(time and time.spacing and is_alone)

    def forecast(self, periods: int) -> pd.DataFrame:
        """What `predict` gives for the next dates, at the data's own spacing and indexed by them.

        Parameters
        ----------
        periods : int
            How many, up to 10,000. The model's only x must be a date or a year.

        Examples
        --------
        >>> rows = pd.DataFrame({"year": [2021, 2022, 2023, 2024], "sales": [2.1, 3.9, 6.2, 7.8]})
        >>> rc.fit(rows, "sales", ["year"]).model.forecast(2)["predicted"].round(2).to_dict()
        {2025: 9.85, 2026: 11.79}
        """
        if not (self.can_forecast and (time := self.encoding.time)):
            raise RegressionError(
                "The next periods need a model, fitted by this release, whose only x is a date or "
                "a year. With other x, predict rows that hold their values."
            )
        index = time.following(periods)
        return self.predict(index.to_frame()).set_axis(index)

    def encode(self, source: Source) -> tuple[Rows, Integers]:
        """The rows as the model sees them, and each one's Status going by its cells alone."""
        source = self.conventions.made(source, self.columns_read(with_y=False))
        needed = (*self.encoding.x, *self.mean.multipliers)
        if absent := [column.name for column in needed if source.find(column.name) is None]:
            raise self._lacking(absent, source)
        covered = {x.name: x for x in (*self.encoding.x, *self.covered)}
        read = by_column(
            lambda x: read_cells(source, x, self.conventions),
            [*covered.values()],
            len(source.frame),
        )
        values, statuses = zip(*read, strict=True)
        rows = Rows.without_y(dict(zip(self.spec.x, values, strict=True)))
        if self.spec.weights:
            name, usual = source.find(self.spec.weights), self.profile.typical_weight
            given = np.array(np.nan) if name is None else numbers_of(source.column(name))
            is_weight = (given > 0) & np.isfinite(given)
            rows = rows.with_extra("weights", np.where(is_weight, given, usual))
        if size := self.size:
            sizes, status = self._sizes(source, size)
            if not self.mean.multipliers:  # so that only the range depends on it
                sizes, status = np.where(status, size.typical, sizes), np.zeros_like(status)
            rows, statuses = self.solution.numeric.made_up(rows, sizes), (*statuses, status)
        if self.encoding.fills_gaps:
            # A row with no x at all is a blank line, and stays without a prediction.
            is_blank = np.all(np.equal(statuses, Status.MISSING), axis=0)
            for own in statuses:
                own[(own >= Status.MISSING) & (own < Status.INVALID) & ~is_blank] = Status.FILLED_IN
        return rows, reduce(np.maximum, statuses)

    def _lacking(self, absent: list[str], source: Source) -> RegressionError:
        lacked = [name for name in self.recipe.given(absent) if source.find(name) is None]
        made = [name for name in absent if name in self.recipe.formulas]
        purpose = f" to make {listed(made)}" if made else ""
        advice = "Add or rename the column."
        for step in self.recipe.stacks:
            if not set(lacked).isdisjoint(step.makes):
                advice = f"Its own rows were stacked from {listed(step.columns, 4)}."
        return RegressionError(
            f"The model needs {listed(lacked)}{purpose}, but these rows have "
            f"{listed(source.frame) or 'no columns'}. {advice}"
        )

    def _sizes(self, source: Source, size: Number) -> tuple[Floats, Integers]:
        """With their Status. A size beyond those that were fitted is no extrapolation."""
        if source.find(size.name) is None:
            return np.full(len(source.frame), np.nan), np.full(len(source.frame), Status.MISSING)
        sizes, status = read_cells(source, size, self.conventions)
        return sizes, np.where(status < Status.MISSING, Status.OK, status)

    @quietly
    def held(self, row: Mapping[str, Any]) -> dict[str, float]:
        """One row's x as the model holds them: days for a date, a code for a label."""
        rows, _ = self.encode(as_source(row))
        return {name: values[0] for name, values in rows.x.items()}

    def made_values(self, row: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
        """What these made columns come to in one row; None for a gap."""
        frame = self.conventions.made(as_source(row), names).frame
        return {name: next(iter(frame[name].dropna()), None) for name in names}

    def weight_of(self, row: Mapping[str, Any]) -> float:
        """Its weight, exposure or trials; the usual one unless given."""
        if size := self.size:
            return float(row.get(size.name) or size.typical)
        return float(row.get(self.spec.weights or "") or self.profile.typical_weight)

    @quietly
    def scorable(self, source: Source) -> Rows:
        """The rows that have both a prediction and a y to compare it with."""
        source = self.conventions.made(source, self.spec.columns)
        rows, status = self.encode(source)
        y, of_y = read_cells(source, self.mean.y, self.conventions)
        if self.size:
            status = np.maximum(status, self._sizes(source, self.size)[1])
        return replace(rows, y=y).where(np.maximum(status, of_y) < Status.MISSING)

    def to_json(self) -> bytes:
        """The content of its model file."""
        return MODEL_FILE.written(record_of(self))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, for `load_model`."""
        with replacing(path) as file:
            file.write(self.to_json())
