"""Which figures, tables and sentences show a model. Pages, the report and the command share them.

Each family of models is a module with the same functions, so that none of those needs an `if`.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.judging.validation import Validation
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.forecasting.fit import ForecastFit
from regression_core.modelling.means import Classes, Curve, Mean
from regression_core.modelling.model import Model
from regression_core.presenting import classes, curves, flexible, forecast, linear, regression
from regression_core.wording.messages import Message, Stat


class Describer(Protocol):
    """What a fit says."""

    def panel(self, fit: Fit) -> list[Stat]:
        """The few figures that come first."""

    def effect_chart(self, fit: Fit, name: str, /) -> Figure: ...

    def meaning(self, fit: Fit, name: str) -> list[str]:
        """What the fit says about one x."""

    def caveats(self, fit: Fit) -> list[str]: ...

    def terms(self, fit: Fit) -> pd.DataFrame: ...

    def summary(self, fit: Fit) -> list[Stat]: ...

    def residual_charts(self, fit: Fit, name: str) -> list[Figure]: ...


class Presenter(Protocol):
    """How tests and predictions are shown: of classes, or of a number."""

    # Whether the chart of a prediction runs along one x.
    CHARTS_ALONG_X: bool

    def verdict(self, validation: Validation) -> tuple[Message, list[str]]:
        """The verdict, and the sentences that qualify it."""

    def split_chart(self, validation: Validation) -> Figure: ...

    def test_charts(self, validation: Validation) -> list[Figure]: ...

    def test_tables(self, validation: Validation) -> list[pd.DataFrame]: ...

    def prediction(self, model: Model, found: pd.Series) -> tuple[list[Stat], str]: ...

    def prediction_chart(
        self, model: Model, name: str, given: Mapping[str, Any], fit: Fit | None, /
    ) -> Figure: ...


def describer_of(fit: Fit) -> Describer:
    if isinstance(fit, ChosenFit):
        return forecast if isinstance(fit, ForecastFit) else flexible
    return curves if isinstance(fit.mean, Curve) else regression


def presenter_of(mean: Mean) -> Presenter:
    return classes if isinstance(mean, Classes) else linear


def ranked_x(fit: Fit) -> list[str]:
    """In the user's own order, unless the model is one that ranks them itself."""
    if isinstance(fit, ForecastFit):
        return sorted(fit.spec.x, key=lambda name: not fit.encoding.follows(name))
    return list(fit.importance.index if isinstance(fit, ChosenFit) else fit.spec.x)
