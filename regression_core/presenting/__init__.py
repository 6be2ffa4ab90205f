"""Which figures, tables and sentences show a model. Pages, the report and the command share them.

Each family of models is a module with the same functions, so that none of those needs an `if`.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Line, Logit, LogLine, Mean, Multinomial
from regression_core.modelling.model import Model
from regression_core.presenting import classes, linear
from regression_core.wording.messages import Message, Stat


class Presenter(Protocol):
    # How to read the residual charts; empty where the family has none.
    ABOUT_RESIDUALS: str
    # Whether the chart of a prediction runs along one x.
    CHARTS_ALONG_X: bool

    def panel(self, fit: Fit) -> list[Stat]:
        """The few figures that come first."""

    def effect_chart(self, fit: Fit, name: str, /) -> Figure: ...

    def meaning(self, fit: Fit, name: str) -> list[str]:
        """What the fit says about one x."""

    def caveats(self, fit: Fit) -> list[str]: ...

    def terms(self, fit: Fit) -> pd.DataFrame: ...

    def summary(self, fit: Fit) -> list[Stat]: ...

    def residual_charts(self, fit: Fit, name: str) -> list[Figure]: ...

    def verdict(self, validation: Validation) -> tuple[Message, list[str]]:
        """The verdict, and the sentences that qualify it."""

    def split_chart(self, validation: Validation) -> Figure: ...

    def test_charts(self, validation: Validation) -> list[Figure]: ...

    def test_tables(self, validation: Validation) -> list[pd.DataFrame]: ...

    def prediction(self, model: Model, found: pd.Series) -> tuple[list[Stat], str]: ...

    def prediction_chart(
        self, model: Model, name: str, given: Mapping[str, Any], fit: Fit | None, /
    ) -> Figure: ...


def presenter_of(mean: Mean) -> Presenter:
    match mean:
        case Line() | LogLine():
            return linear
        case Logit() | Multinomial():
            return classes
