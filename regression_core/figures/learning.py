"""The charts of the experiments."""

from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from regression_core.arrays import Floats
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Trace,
    axis,
    figure,
    line,
    spanning,
    strokes,
    tint,
)
from regression_core.learning.descent import Descent, loss_surface_of
from regression_core.learning.overfitting import ValidationCurve
from regression_core.learning.points import Points
from regression_core.modelling.fit import Fit
from regression_core.modelling.rows import Rows

HEIGHT = 330


def _dots(
    fit: Fit, rows: Rows, name: str = "Rows", colour: str = BLUE, symbol: str = "circle"
) -> Trace:
    (x,) = rows.x.values()
    return Cloud(fit.source, rows.positions, x, rows.y).trace(name, colour, symbol)


def _axes(points: Points) -> tuple[dict[str, Any], dict[str, Any]]:
    """Fixed to the points, so that only the line moves."""
    across = axis(points.x_name) | spanning(points.x)
    return across, axis(points.y_name) | spanning(points.y, margin=0.12)


def squares(points: Points, predicted: Floats, name: str, colour: str) -> Figure:
    """A line, and on each row's miss a true square: the two axes keep one ratio at any width."""
    x, y = points.x, points.y
    ratio = 0.42 * np.ptp(x) / np.ptp(y)
    far = x + np.where(x > (x.min() + x.max()) / 2, -1, 1) * np.abs(y - predicted) * ratio
    # All run round the same way, or else they would cancel where they overlap.
    (left, right), (low, high) = np.sort([x, far], axis=0), np.sort([y, predicted], axis=0)
    corners = np.c_[left, right, right, left, left], np.c_[low, low, high, high, low]
    boxes = strokes(*corners, colour) | {"fill": "toself", "fillcolor": tint(colour, 0.15)}
    ends = [x.argmin(), x.argmax()]
    traces = [
        boxes,
        _dots(points.fit, points.fit.rows),
        line(x[ends], predicted[ends], name, colour),
    ]
    across, up = _axes(points)
    across |= {"constrain": "domain"}
    up |= {"scaleanchor": "x", "scaleratio": ratio, "constrain": "domain", "constraintoward": "top"}
    return figure(traces, across, up, f"{name}, with a square on each row's miss", HEIGHT + 10)


def squares_side_by_side(points: Points, predicted: Floats) -> list[Figure]:
    flat = np.full(len(predicted), points.y.mean())
    return [
        squares(points, predicted, "Your line", ORANGE),
        squares(points, flat, "The mean", GREY),
    ]


def descent_at(points: Points, run: Descent, step: int, steps: int) -> list[Figure]:
    """The line, its path over the loss, and the loss, after `step` of at most `steps` steps."""
    surface, so_far = loss_surface_of(run), slice(step + 1)
    ends = np.array(spanning(points.x)["range"])
    lines, losses = run.path.to_numpy()[so_far] @ [np.ones(2), ends], run.losses[so_far]
    (slope, height), name = surface.best, "Gradient descent"

    def best(x: Any, y: Any, **more: Any) -> Trace:
        return line(x, y, "Least squares", GREEN, "dash", **more)

    def trail(x: Any, y: Any) -> Trace:
        return line(x, y, name, mode="lines+markers", marker={"size": 5})

    among_rows = [
        _dots(points.fit, points.fit.rows) | {"showlegend": False},
        strokes(ends, lines, ORANGE, 0.25),
        best(ends, height + slope * (ends - points.x.mean())),
        line(ends, lines[-1], name),
    ]
    path = [
        strokes(surface.contour_slopes, surface.contour_heights, GREY),
        trail(surface.slopes[so_far], surface.heights[so_far]),
        best([slope], [height], mode="markers", marker={"symbol": "x", "size": 12, "color": GREEN}),
    ]
    path_axes = (
        axis("Slope") | spanning(surface.contour_slopes, margin=0.02),
        axis("Height at the mean x") | spanning(surface.contour_heights, margin=0.02),
    )
    loss = [best([0, steps], [run.least_loss] * 2), trail(np.arange(len(losses)), losses)]
    # With room above the first loss, in which a run can be seen to diverge.
    loss_axes = axis("Step") | spanning([0, steps]), axis("Loss") | spanning([0, 2 * run.losses[0]])
    return [
        figure(among_rows, *_axes(points), "The line at each step so far", HEIGHT),
        figure(
            path, *path_axes, "Its path over the contours of the loss", HEIGHT, showlegend=False
        ),
        figure(loss, *loss_axes, "The loss at each step", HEIGHT, showlegend=False),
    ]


def anscombe(name: str, fit: Fit, with_points: bool) -> Figure:
    ends, (intercept, slope) = np.array([2, 20]), fit.terms["estimate"]
    traces = [line(ends, intercept + slope * ends, "Line"), *[_dots(fit, fit.rows)] * with_points]
    across, up = axis("x") | {"range": ends}, axis("y") | {"range": [2, 14]}
    title = {"text": f"Set {name}", "font": {"size": 15}}
    return figure(traces, across, up, f"Anscombe's set {name}", 260, title=title, showlegend=False)


def overfitting(points: Points, validation: ValidationCurve, degree: int) -> list[Figure]:
    fit, degrees = validation.fits[degree - 1], np.arange(len(validation.fits)) + 1
    curve = [
        _dots(fit, fit.rows, "Training rows"),
        _dots(points.fit, validation.test_rows, "Test rows", ORANGE, "diamond-open"),
        line(*validation.curve(degree), f"Degree {degree}", GREEN),
    ]
    sizes = np.where(degrees == degree, 14, 6)
    errors = [
        line(
            degrees,
            values,
            name,
            colour,
            mode="lines+markers",
            marker={"size": sizes, "symbol": symbol, "opacity": 1},
        )
        for values, name, colour, symbol in [
            (validation.train, "Training error", BLUE, "circle"),
            (validation.test, "Test error", ORANGE, "diamond"),
        ]
    ]
    # A wild curve's test error would flatten all the rest.
    is_wild = validation.test.max() > 10 * validation.test.min()
    both = np.append(validation.train, validation.test)
    up = (
        axis("RMSE (log scale)") | {"type": "log"} | spanning(np.log10(both[both > 0]))
        if is_wild
        else axis("RMSE") | {"range": [0, 1.08 * both.max()]}
    )
    across = axis("Degree") | {"dtick": 1} | spanning(degrees)
    return [
        figure(curve, *_axes(points), "The curve among its training and test rows", HEIGHT),
        figure(errors, across, up, "The two errors at each degree", HEIGHT),
    ]
