"""The shapes that each x's term is made of, and what is expected of them beforehand."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.terms.smooth import Axis
from regression_core.modelling.variables import Category, Number

# The share of the knots that is spread evenly in x, so that a long tail gets some.
EVEN = 0.2
# For how many widths of the data a trend goes on beyond it, before it goes flat.
BEYOND = 1.0
# How many of an x's smoothest shapes, or commonest levels, may enter a pair.
PAIR_SHAPES = 8
# As a share of the rows.
MOST_STRAYS = 0.01


@dataclass(frozen=True, eq=False)
class Component:
    """A term while it is fitted. `shapes` has a line for each slot of its table."""

    axes: tuple[Axis, ...]
    shapes: Floats
    # By kind of shape, each shape's share of that kind's prior variance.
    priors: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Main(Component):
    """The term of one x, with the shapes that it brings to a pair and how rough each is."""

    coarse: Floats
    orders: Floats


def of_levels(column: Category, codes: np.ndarray) -> Main:
    """A level that these rows lack is left at the average."""
    axis = Axis(column)
    shares = np.bincount(codes % axis.size, minlength=axis.size) / len(codes)
    seen = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    kind, own = "level", np.eye(len(seen))
    if len(seen) == 2:  # two levels are a line
        kind, own = "line", np.array([[1.0], [-1.0]]) / (4 * shares[seen].prod()) ** 0.25
    shapes, ones = np.zeros((axis.size, own.shape[1])), np.ones(own.shape[1])
    shapes[seen] = own - shares[seen] @ own
    return Main((axis,), shapes, {kind: ones}, shapes[:, :PAIR_SHAPES], ones[:PAIR_SHAPES])


def of_a_number(column: Number, x: Floats, most_knots: int) -> Main:
    """Lines in x, in its rank and up to its fences; cosines in its rank; and a gap."""
    gaps = ~np.isfinite(x)
    values = x[~gaps] if len(np.unique(x[~gaps])) > 1 else np.array([column.low, column.high])
    knots, ranks = _knots(values, most_knots)
    axis, slots = Axis(column, tuple(knots.tolist())), np.arange(len(knots))
    shares = np.maximum(1 - np.abs(axis.locate(values)[:, None] - slots), 0).mean(axis=0)
    orders, fenced = np.arange(2.0, len(knots) - 2), np.clip(knots, *_fences(values))
    lines = knots / np.ptp(knots), fenced / np.ptp(fenced), ranks
    shapes = np.column_stack([*lines, np.cos(np.pi * np.outer(ranks, orders))])
    shapes -= shares @ shapes
    shapes[:, :3] /= np.sqrt(shares @ shapes[:, :3] ** 2)
    shapes = np.pad(shapes, ((0, 1), (0, 1)))
    shapes[:, -1] = np.eye(axis.size)[-1] - gaps.mean()
    alone = np.eye(shapes.shape[1])
    priors = {"line": alone[0]}
    if np.any(fenced != knots):
        priors["fenced"] = alone[1]
    if len(orders):  # a spline's spectrum, and a nearly flat one for steps and spikes
        priors["rank"] = alone[2]
        priors["bend"] = np.r_[0, 0, 0, (2 / orders) ** 4, 0]
        priors["wiggle"] = np.r_[0, 0, 0, 2 / orders / np.sqrt(len(orders)), 0]
    if gaps.any():
        priors["gap"] = alone[-1]
    used = np.any(list(priors.values()), axis=0)
    priors = {kind: prior[used] for kind, prior in priors.items()}
    coarse = np.column_stack([shapes[:, 2], np.sqrt(2) * shapes[:, 3:-1]])[:, :PAIR_SHAPES]
    return Main((axis,), shapes[:, used], priors, coarse, np.append(1, orders)[:PAIR_SHAPES])


def _fences(x: Floats) -> tuple[float, float]:
    """Tukey's outer fences, where a few strays lie past them: those need not follow the others'
    line. Where many do, the long tail is part of the pattern, and there are none."""
    first, third = np.quantile(x, [0.25, 0.75])
    low, high = first - 3 * (third - first), third + 3 * (third - first)
    has_strays = low < high and 0 < np.mean((x < low) | (x > high)) < MOST_STRAYS
    return (low, high) if has_strays else (-np.inf, np.inf)


def _knots(x: Floats, most: int) -> tuple[Floats, Floats]:
    """Knots, and their places from 0 to 1 on a blend of x's rank and x itself."""
    values, counts = np.unique(x, return_counts=True)
    ranks, width = np.cumsum(counts) - counts / 2, np.ptp(values)
    ranks = ((ranks - ranks[0]) / np.ptp(ranks) + np.linspace(0, 1, len(values))) / 2
    places, kept = (1 - EVEN) * ranks + EVEN * (values - values[0]) / width, np.arange(len(values))
    if len(values) > most:
        kept = np.unique(np.interp(np.linspace(0, 1, most), places, kept).round().astype(int))
    knots = np.r_[values[0] - BEYOND * width, values[kept], values[-1] + BEYOND * width]
    return knots, np.r_[0, places[kept], 1]
