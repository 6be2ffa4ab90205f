"""The present and the suggested model, on the same test rows and the same axes."""

import numpy as np
from plotly.graph_objects import Figure

from regression_core.arrays import Floats
from regression_core.figures import style
from regression_core.figures.cloud import Cloud, Mark
from regression_core.figures.lines import against_predicted
from regression_core.figures.style import BLUE, GREY, SHORT, axis, figure
from regression_core.judging.suggestion.search import Suggestion
from regression_core.modelling.means import Classes

TENTHS = np.linspace(0, 1, 11)


def side_by_side(found: Suggestion) -> list[Figure]:
    models = [
        ("Your model", found.validation.tested.expected, GREY),
        ("Suggested", found.expected, BLUE),
    ]
    is_classes = isinstance(found.validation.fit.mean, Classes)
    return [_chances(found, models)] if is_classes else [_hits(found, *one) for one in models]


def _hits(found: Suggestion, name: str, expected: Floats, colour: str) -> Figure:
    fit, tested = found.validation.fit, found.validation.tested
    shown = np.concatenate([tested.rows.y, tested.expected, found.expected])
    ends = np.array([shown.min(), shown.max()])
    cloud = Cloud(fit.source, tested.rows.positions, expected, tested.rows.y)
    title = {"text": name, "font": {"size": 15}}
    # The diagonal spans both models' rows, and so gives them the same axes.
    return against_predicted(
        cloud, fit.spec.y, ends, Mark(name, colour), showlegend=False, title=title
    )


def _chances(found: Suggestion, models: list[tuple[str, Floats, str]]) -> Figure:
    actual = found.validation.tested.rows.y
    traces = []
    for name, expected, colour in models:
        counts, _ = np.histogram(expected[actual, np.arange(len(actual))], TENTHS)
        traces.append(style.bars(TENTHS[1:] - 0.05, counts, name, colour))
    across = axis("Probability given to the true class: further right is better")
    about = "How much probability each model gives to the true class of the test rows"
    return figure(traces, across | {"tickformat": ".0%"}, axis("Test rows"), about, SHORT)
