"""The one least-squares solver: QR by blocks of rows, whose R factors merge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats, Integers

# A column is a repeat when less than this share of its length is its own. R's `lm` uses the same.
TOLERANCE = 1e-7
# A row of this leverage decides a term alone.
FULL_LEVERAGE = 1 - 1e-9


def r_factor(columns: Floats) -> Floats:
    """The square R of a matrix that is given transposed, with a line for each column."""
    width, rows = columns.shape
    # Slabs that fit the processor's cache factor about twice as fast as one tall matrix.
    # NumPy keeps the GIL unless slabs times width is over 500, so taller ones would take turns.
    height = max(256, 8 * width)
    if not (whole := rows - rows % height):
        return merge([columns.T])
    slabs = columns[:, :whole].reshape(width, -1, height).transpose(1, 2, 0)
    return merge([_r(slabs).reshape(-1, width), columns[:, whole:].T])


def merge(factors: Sequence[Floats]) -> Floats:
    """The R of all the rows behind these factors."""
    width = factors[0].shape[1]
    lacking = max(width - sum(map(len, factors)), 0)
    return _r(np.vstack([*factors, np.zeros((lacking, width))]))


def _r(matrices: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrices, mode="r"))


@dataclass(frozen=True, eq=False)
class Factor:
    """A solved least-squares problem. `whole` is the R of the design with y as a last column."""

    whole: Floats
    kept: Integers
    r: Floats
    projected_y: Floats
    rss: float

    @classmethod
    def of(cls, whole: Floats) -> "Factor":
        kept = independent_columns(whole[:, :-1])
        r = whole if len(kept) == len(whole) - 1 else merge([whole[:, [*kept, -1]]])
        return cls(whole, kept, r[:-1, :-1], r[:-1, -1], float(r[-1, -1] ** 2))

    @classmethod
    def of_cross_products(cls, gram: Floats) -> "Factor":
        """Directions of the design that rounding has swamped are taken as repeats."""
        lengths = np.sqrt(np.diagonal(gram)[:-1]).clip(1e-150)
        values, vectors = np.linalg.eigh(gram[:-1, :-1] / lengths / lengths[:, None])
        is_real = values > TOLERANCE**2 * values[-1]
        roots, vectors = np.sqrt(values[is_real]), vectors[:, is_real]
        along = gram[-1, :-1] / lengths @ vectors / roots
        left = np.sqrt(max(gram[-1, -1] - along @ along, 0)) * np.eye(len(gram))[-1:]
        return cls.of(merge([np.column_stack([(vectors * roots).T * lengths, along]), left]))

    @property
    def width(self) -> int:
        return len(self.whole) - 1

    def coefficients(self) -> Floats:
        return self.padded(np.linalg.solve(self.r, self.projected_y))

    def inverse(self) -> Floats:
        """W, for which design · W has orthonormal columns and W Wᵀ is (designᵀ design)⁻¹."""
        return self.padded(np.linalg.inv(self.r))

    def padded(self, by_kept_column: Floats) -> Floats:
        """The same lines, with zeros for the columns that were left out as repeats."""
        full = np.zeros((self.width, *by_kept_column.shape[1:]))
        full[self.kept] = by_kept_column
        return full

    def recipes(self) -> Floats:
        """G, for which every design column = the kept columns · G."""
        recipes = np.eye(self.width)[self.kept]
        if repeats := sorted(set(range(self.width)) - set(self.kept)):
            projected = merge([self.whole[:, [*self.kept, *repeats]]])[: len(self.kept)]
            solved = np.linalg.solve(*np.hsplit(projected, [len(self.kept)]))
            recipes[:, repeats] = np.where(self.kept[:, None] < repeats, solved, 0)
        return recipes


def independent_columns(r: Floats) -> Integers:
    """The columns of a triangular factor that do not repeat earlier ones."""
    lengths = np.linalg.norm(r, axis=0)
    waiting = np.flatnonzero(lengths)
    r = r if len(waiting) == len(lengths) else merge([r[:, waiting]])
    kept: list[int] = []
    while len(waiting):
        own = np.abs(np.diagonal(r)) > TOLERANCE * lengths[waiting]
        repeat = int(np.argmin([*own, False]))
        kept += waiting[:repeat].tolist()
        # What follows a repeat was factored against its rounding noise, so it is done again.
        waiting = waiting[repeat + 1 :]
        r = merge([r[repeat:, repeat + 1 :]]) if len(waiting) else r
    return np.array(kept, dtype=np.int64)
