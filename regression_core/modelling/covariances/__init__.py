"""The kinds of covariance. The classical one comes with each estimate."""

from regression_core.modelling.covariances.hc3 import hc3
from regression_core.modelling.covariances.newey_west import newey_west
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import Errors


def covariance_named(name: Errors, solution: Solution, factor: Factor, rows: Rows) -> Covariance:
    """`rows` were fitted, and are in the file's order."""
    match name:
        case "classical":
            return solution.covariance
        case "hc3":
            return hc3(solution, factor, rows)
        case "hac":
            return newey_west(solution, factor, rows)
