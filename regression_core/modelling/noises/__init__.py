"""The kinds of noise. Each owns the range for one new y, and says which checks apply."""

from regression_core.modelling.noises.categorical import Categorical
from regression_core.modelling.noises.dispersed import Dispersed
from regression_core.modelling.noises.drifting import Drifting
from regression_core.modelling.noises.empirical import Empirical
from regression_core.modelling.noises.fanning import Fanning
from regression_core.modelling.noises.normal import Normal
from regression_core.modelling.noises.unstated import Unstated

__all__ = [
    "Categorical",
    "Dispersed",
    "Drifting",
    "Empirical",
    "Fanning",
    "Noise",
    "Normal",
    "Unstated",
]

Noise = Normal | Empirical | Drifting | Fanning | Dispersed | Unstated | Categorical
