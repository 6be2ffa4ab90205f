"""The kinds of mean. Each turns the terms into y, and owns its loss and its scores."""

from regression_core.modelling.means.classes import Classes
from regression_core.modelling.means.count import Count
from regression_core.modelling.means.curve import Curve
from regression_core.modelling.means.generalised import Generalised
from regression_core.modelling.means.line import Line
from regression_core.modelling.means.log_line import LogLine
from regression_core.modelling.means.logit import Logit
from regression_core.modelling.means.multinomial import Multinomial
from regression_core.modelling.means.numeric import Numeric
from regression_core.modelling.means.share import Share
from regression_core.modelling.means.smeared import Smeared

__all__ = [
    "Classes",
    "Count",
    "Curve",
    "Generalised",
    "Line",
    "LogLine",
    "Logit",
    "Mean",
    "Multinomial",
    "Numeric",
    "Share",
    "Smeared",
]

Mean = Line | LogLine | Curve | Smeared | Count | Share | Logit | Multinomial
