"""Why a prediction is what it is: how far each x moves it from that of the typical row."""

from collections.abc import Mapping
from typing import Any

from plotly.graph_objects import Figure

from regression_core.figures import importance
from regression_core.modelling.importance import contributions
from regression_core.modelling.means import Classes, Logit
from regression_core.modelling.model import Model
from regression_core.wording.numbers import number, percent

# A row is as good as typical where no x moves it by this share of y's range, or of certainty.
SMALLEST_MOVE = 0.002


def why(model: Model, given: Mapping[str, Any]) -> Figure | None:
    """None for one x, whose chart already shows it, and for a typical row."""
    mean, held = model.mean, model.held(given)
    if len(held) < 2:
        return None
    if isinstance(mean, Classes):
        predicted = model.predict(given)["predicted"].iloc[0]
        code = mean.positive if isinstance(mean, Logit) else mean.y.levels.index(predicted)
        typical, moves = contributions(model.solution, held, code)
        title = f"Points of probability of {mean.y.levels[code]}, from a typical {percent(typical)}"
        moves, whole = 100 * moves, 100.0
    else:
        typical, moves = contributions(model.solution, held)
        times = model.weight_of(given) if mean.multipliers else 1
        typical, moves = times * typical, times * moves
        title = f"Change from a typical row's {number(typical)}"
        whole = abs(typical) if model.size else mean.y.high - mean.y.low
    return importance.why(moves, title) if moves.abs().max() > SMALLEST_MOVE * whole else None
