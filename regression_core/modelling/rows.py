"""Encoded rows, handled in blocks so that the whole design is never in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regression_core.arrays import Flags, Floats, Integers, sweep
from regression_core.modelling.encoding import Encoding, Values
from regression_core.modelling.qr import Factor, merge, r_factor
from regression_core.modelling.variables import Number

CELLS_IN_A_BLOCK = 2**18


@dataclass(frozen=True, eq=False)
class Rows:
    """Numbers in their own units and labels as codes. `positions` are places in the data."""

    encoding: Encoding
    x: Values
    y: NDArray[Any]
    weights: Floats | None
    positions: Integers
    _r: list[Floats] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def without_y(cls, encoding: Encoding, x: Values, weights: Floats | None = None) -> "Rows":
        count = max(map(len, x.values()))
        x = {name: np.broadcast_to(values, count) for name, values in x.items()}
        return cls(encoding, x, np.broadcast_to(0, count), weights, np.arange(count))

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, which: slice | Flags | Integers) -> "Rows":
        return Rows(
            self.encoding,
            {name: values[which] for name, values in self.x.items()},
            self.y[which],
            None if self.weights is None else self.weights[which],
            self.positions[which],
        )

    def where(self, keep: Flags) -> "Rows":
        return self if keep.all() else self[keep]

    @property
    def block_size(self) -> int:
        width = len(self.encoding.terms) + 1
        # With fewer than 8,192 rows NumPy's QR keeps the GIL, and the blocks would take turns.
        return max(min(CELLS_IN_A_BLOCK // width, 2**16), 2**13, 16 * width)

    @property
    def typical_weight(self) -> float:
        return 1.0 if self.weights is None else float(np.median(self.weights))

    def blocks(self) -> list["Rows"]:
        size = self.block_size
        return [self[start : start + size] for start in range(0, max(len(self), 1), size)]

    def design(self, spare: int = 0) -> Floats:
        return self.encoding.design(self.x, len(self), spare)

    def target(self) -> Floats:
        """y as the solver sees it. Classes need only the design's part of a factor."""
        y = self.encoding.y
        return y.scaled(self.y) if isinstance(y, Number) else np.zeros(len(self))

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * np.sqrt(self.weights)

    def r(self) -> Floats:
        """The R factor of the design and y. It is kept, so that every split can reuse it."""
        if not self._r:
            columns = self.design(spare=1)
            columns[-1] = self.target()
            self._r.append(r_factor(self.weighted(columns)))
        return self._r[0]


def factor_of(blocks: Sequence[Rows]) -> Factor:
    sweep(Rows.r, [block for block in blocks if not block._r])
    return Factor.of(merge([block.r() for block in blocks]))


def by_row(work: Callable[[Rows], NDArray[Any]], blocks: Sequence[Rows]) -> NDArray[Any]:
    """What `work` gives for each block, joined along the last axis, which runs over rows."""
    return np.concatenate(sweep(work, blocks), axis=-1)


def squared_lengths(columns: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->j", columns, columns)
    return lengths
