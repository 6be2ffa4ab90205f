"""The kinds of term. Each makes some columns of the design, and owns all about them."""

from regression_core.modelling.terms.argument import Argument
from regression_core.modelling.terms.intercept import Intercept
from regression_core.modelling.terms.levels import Levels
from regression_core.modelling.terms.pair import Pair
from regression_core.modelling.terms.powers import Powers
from regression_core.modelling.terms.season import Season
from regression_core.modelling.terms.smooth import Smooth
from regression_core.modelling.terms.trend import Trend

__all__ = ["Argument", "Intercept", "Levels", "Pair", "Powers", "Season", "Smooth", "Term", "Trend"]

Term = Intercept | Powers | Levels | Pair | Season | Smooth | Trend | Argument
