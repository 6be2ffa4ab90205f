"""Rows as a model holds them. They are worked on in blocks, so no whole design is in memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from regression_core.arrays import Flags, Floats, Integers, by_column, sweep
from regression_core.cache import Cache
from regression_core.modelling.spec import Role

# An array or a design, whose last axis runs over rows.
ByRow = TypeVar("ByRow", bound=Any)
Values = Mapping[str, NDArray[Any]]
# Rows enough to judge the errors by: 125 in each tail of a 95% interval, in a few milliseconds.
SCREENED = 5_000
# Neighbouring dates are pooled beyond this, so that the work on them does not grow with the rows.
MOST_PERIODS = 512


@dataclass(frozen=True, eq=False)
class Rows:
    """Numbers in their own units and labels as codes. `positions` are places in the data."""

    x: Values
    y: NDArray[Any]
    positions: Integers
    # Further columns, by what they are for.
    extras: Mapping[Role, NDArray[Any]] = field(default_factory=dict)
    cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @classmethod
    def without_y(cls, x: Values) -> "Rows":
        count = max(map(len, x.values()))
        x = {name: np.broadcast_to(values, count) for name, values in x.items()}
        return cls(x, np.broadcast_to(0, count), np.arange(count))

    @classmethod
    def joined(cls, blocks: Sequence["Rows"]) -> "Rows":
        def join(part: Callable[["Rows"], Mapping[Any, NDArray[Any]]]) -> dict[Any, NDArray[Any]]:
            return {key: np.concatenate([part(b)[key] for b in blocks]) for key in part(blocks[0])}

        y, positions = join(lambda b: {"y": b.y, "positions": b.positions}).values()
        return cls(join(lambda b: b.x), y, positions, join(lambda b: b.extras))

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, which: slice | Flags | Integers) -> "Rows":
        return Rows(
            {name: values[which] for name, values in self.x.items()},
            self.y[which],
            self.positions[which],
            {role: values[which] for role, values in self.extras.items()},
        )

    def reordered(self, order: Integers) -> "Rows":
        """As indexing does, but with the columns side by side."""
        held = [self.y, self.positions, *self.x.values(), *self.extras.values()]
        # With "clip", NumPy checks no bounds first, and is a quarter faster.
        y, positions, *rest = by_column(lambda own: own.take(order, mode="clip"), held, len(order))
        extras = dict(zip(self.extras, rest[len(self.x) :], strict=True))
        return Rows(dict(zip(self.x, rest, strict=False)), y, positions, extras)

    def where(self, keep: Flags) -> "Rows":
        return self if keep.all() else self[keep]

    def with_extra(self, role: Role, values: Any) -> "Rows":
        return replace(self, extras={**self.extras, role: np.broadcast_to(values, len(self))})

    @property
    def weights(self) -> Floats | None:
        return self.extras.get("weights")

    @property
    def sizes(self) -> Floats | None:
        """The exposure of a count, or the trials of a share."""
        return self.extras.get("exposure", self.extras.get("trials"))

    def weighted(self, values: ByRow) -> ByRow:
        found: ByRow = values if self.weights is None else values * np.sqrt(self.weights)
        return found


def by_row(work: Callable[[Rows], NDArray[Any]], blocks: Sequence[Rows]) -> NDArray[Any]:
    """What `work` gives for each block, joined along the last axis, which runs over rows."""
    return np.concatenate(sweep(work, blocks), axis=-1)


def squared_lengths(columns: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->j", columns, columns)
    return lengths


def at_random(rows: int, most: int = SCREENED) -> Integers:
    """Places of some rows, in order. A stride would see only one of two groups that take turns."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, most), replace=False))


def periods_of(times: Floats) -> Integers:
    """Each row's period, from 0 in order of time. Gaps are closed up."""
    dates = np.unique(times[at_random(len(times))])
    count = min(len(dates), MOST_PERIODS)
    starts = dates[np.arange(1, count) * len(dates) // count]
    return np.searchsorted(starts, times, side="right")
