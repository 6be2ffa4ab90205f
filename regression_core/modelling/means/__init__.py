"""The kinds of mean. Each turns the terms into y, and owns its loss and its scores."""

from regression_core.modelling.means.classes import Classes
from regression_core.modelling.means.curve import Curve
from regression_core.modelling.means.line import Line
from regression_core.modelling.means.log_line import LogLine
from regression_core.modelling.means.logit import Logit
from regression_core.modelling.means.multinomial import Multinomial
from regression_core.modelling.means.numeric import Numeric
from regression_core.modelling.means.smeared import Smeared

__all__ = [
    "Classes",
    "Curve",
    "Line",
    "LogLine",
    "Logit",
    "Mean",
    "Multinomial",
    "Numeric",
    "Smeared",
]

Mean = Line | LogLine | Curve | Smeared | Logit | Multinomial
