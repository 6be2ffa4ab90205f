"""The kinds of term. Each makes some columns of the design, and owns all about them."""

from regression_core.modelling.terms.argument import Argument
from regression_core.modelling.terms.intercept import Intercept
from regression_core.modelling.terms.levels import Levels
from regression_core.modelling.terms.pair import Pair
from regression_core.modelling.terms.powers import Powers
from regression_core.modelling.terms.smooth import Smooth

__all__ = ["Argument", "Intercept", "Levels", "Pair", "Powers", "Smooth", "Term"]

Term = Intercept | Powers | Levels | Pair | Smooth | Argument
