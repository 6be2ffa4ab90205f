"""A design matrix in which a category of many levels costs as little as one column.

Matrices are held transposed throughout `modelling`, so that each column of the data is contiguous.
"Row" always means a row of the data, and a matrix's "lines" are along its first axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from regression_core.arrays import Flags, Floats, Integers
from regression_core.modelling.qr import merge, r_factor
from regression_core.modelling.rows import squared_lengths


@dataclass(frozen=True, eq=False)
class Indicators:
    """The lines in `span`. Each row has its height in the line of its code, and 0 in the rest."""

    span: range
    codes: Integers
    heights: Floats

    def matrix(self) -> sparse.csc_array:
        return _one_in_each_row(self.codes, self.heights, len(self.span))


@dataclass(frozen=True, eq=False)
class Design:
    """Transposed, with a line for each column. `lines` are all of those but the `indicators`.

    A matrix `@` it, and it `*` a factor for each row, are as for the array that it stands for.
    """

    lines: Floats
    indicators: Indicators | None = None

    # So that NumPy leaves `@` to us.
    __array_ufunc__ = None

    @property
    def _span(self) -> range:
        return self.indicators.span if self.indicators else range(0)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.lines) + len(self._span), self.lines.shape[1]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        if not (held := self.indicators):
            return np.array(self.lines, dtype, copy=copy)
        return self._in_order(self.lines, held.matrix().toarray())

    def _in_order(self, of_lines: Floats, of_indicators: Floats) -> Floats:
        start = self._span.start
        return np.concatenate([of_lines[:start], of_indicators, of_lines[start:]])

    def __rmatmul__(self, matrix: Floats) -> Floats:
        if not (held := self.indicators):
            return matrix @ self.lines
        found: Floats = matrix[..., held.span].take(held.codes, axis=-1)
        found *= held.heights
        found += np.delete(matrix, held.span, axis=-1) @ self.lines
        return found

    def __mul__(self, factors: Floats) -> "Design":
        held = self.indicators
        return Design(self.lines * factors, held and replace(held, heights=held.heights * factors))

    def where(self, keep: Flags) -> "Design":
        held = self.indicators
        kept = held and Indicators(held.span, held.codes[keep], held.heights[keep])
        return Design(self.lines[:, keep], kept)

    def without_last(self, count: int) -> "Design":
        return replace(self, lines=self.lines[: len(self.lines) - count])

    def between(self, before: Sequence[Floats], after: Sequence[Floats]) -> "Design":
        """With further lines on either side."""
        span = range(self._span.start + len(before), self._span.stop + len(before))
        held = self.indicators and replace(self.indicators, span=span)
        return Design(np.vstack([*before, self.lines, *after]), held)

    def squared_lengths(self, matrix: Floats) -> Floats:
        """Of each row in `matrix @ self`, which is not formed where it would be large."""
        if not (held := self.indicators):
            return squared_lengths(matrix @ self)
        basis = np.linalg.qr(np.delete(matrix, held.span, axis=1))[0]
        inside = basis.T @ matrix
        outside = squared_lengths(matrix - basis @ inside)[held.span]
        return squared_lengths(inside @ self) + outside[held.codes] * held.heights**2

    def totals(self, factors: Floats) -> Floats:
        """For each line of these factors, each of its lines' total under them."""
        found: Floats = np.dot(self.lines, factors.T)
        held = self.indicators
        return (self._in_order(found, held.matrix() @ factors.T) if held else found).T

    def summed(self, groups: Integers, count: int) -> Floats:
        """Each line's total in each group of rows."""
        members = _one_in_each_row(groups, np.ones(len(groups)), count).T
        totals: Floats = self.lines @ members
        if not (held := self.indicators):
            return totals
        return self._in_order(totals, (held.matrix() @ members).toarray())

    def gram(self, factors: Floats | None = None) -> Floats:
        """S Sᵀ, where S is itself, or has a copy of it times each line of these factors."""
        copies = [self] if factors is None else [self * own for own in factors]
        stacked = np.vstack([own.lines for own in copies]) if copies[1:] else copies[0].lines
        # `@` keeps the GIL where its result is small, and `dot` never does.
        square: Floats = np.dot(stacked, stacked.T)
        if not (held := self.indicators):
            return square
        levels = sparse.vstack([own.indicators.matrix() for own in copies if own.indicators])
        across = levels @ stacked.T
        square = np.block([[square, across.T], [across, (levels @ levels.T).toarray()]])
        is_level = np.tile(np.isin(range(self.shape[0]), held.span), len(copies))
        order = np.argsort(is_level, kind="stable")
        return square[np.ix_(*[np.argsort(order)] * 2)]

    def reduced(self) -> "Design":
        """The fewest rows that have the same R factor: one for each level, and then a triangle."""
        if not (held := self.indicators):
            return Design(r_factor(self.lines).T)
        count, width = len(held.span), len(self.lines)
        lengths = np.sqrt(np.bincount(held.codes, held.heights**2, count))
        unit = replace(held, heights=held.heights / np.where(lengths, lengths, 1)[held.codes])
        basis, along, rest = unit.matrix().T, np.zeros((width, count)), self.lines
        # Gram-Schmidt, twice, as long sums leave more than rounding behind.
        for _ in range(2):
            along += (step := rest @ basis)
            rest = rest - step.take(held.codes, axis=1) * unit.heights
        codes, heights = np.pad(np.arange(count), (0, width)), np.pad(lengths, (0, width))
        return Design(np.hstack([along, r_factor(rest).T]), Indicators(held.span, codes, heights))


def r_of_all(parts: Sequence[Design]) -> Floats:
    """The R factor of all the rows behind these reduced designs."""
    whole = Design(np.hstack([part.lines for part in parts]))
    if held := [part.indicators for part in parts if part.indicators]:
        codes, heights = np.hstack([h.codes for h in held]), np.hstack([h.heights for h in held])
        whole = replace(whole, indicators=Indicators(held[0].span, codes, heights)).reduced()
    return merge([np.asarray(whole).T])


def _one_in_each_row(codes: Integers, heights: Floats, count: int) -> sparse.csc_array:
    return sparse.csc_array((heights, codes, np.arange(len(codes) + 1)), (count, len(codes)))
