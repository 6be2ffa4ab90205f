"""Whether the errors follow the calendar or the clock of a date among the x."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from regression_core.checks.base import Check, Remedy, logarithm
from regression_core.judging.seasons import missed_season
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Numeric
from regression_core.modelling.spec import SeasonName
from regression_core.wording.numbers import percent


@dataclass(frozen=True)
class Seasonality(Check):
    """`size` is the share of the squared error that goes with `season`, of the date `column`."""

    column: str = ""
    season: SeasonName | None = None

    name = "seasonality"
    title = "No season left over"
    fault = "a season"
    harm = "If a season is missed, predictions run high or low at the same times in every cycle."

    @classmethod
    def suits(cls, fit: Fit) -> bool:
        time = fit.encoding.time
        return bool(time and time.kind == "date" and isinstance(fit.mean, Numeric))

    @classmethod
    def of(cls, fit: Fit) -> Self:
        time, _ = fit.encoding.timeline
        if found := missed_season(fit, time.name):
            return cls(False, found.share, column=time.name, season=found.name)
        return cls(True, column=time.name)

    def measured(self) -> str:
        if not self.season:
            return "The errors show no clear pattern by quarter, month, weekday or hour."
        return f"A pattern by {self.season} makes up {percent(self.size, 2)} of the squared error."

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        assert self.season
        spec = fit.spec
        if spec.method != "forecast":
            yield Remedy("Use a forecast, with the season", spec.of_kind(method="forecast"))
        if spec.method in ("least_squares", "huber") and not spec.curve:
            added = replace(spec, season=(*spec.season, self.season))
            yield Remedy(f"Add a season by {self.season}", added)
            for logged in logarithm(added, fit.solution.numeric.y):
                yield replace(logged, label=f"Add a season by {self.season} that multiplies")
