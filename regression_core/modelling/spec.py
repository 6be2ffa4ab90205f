"""What the user asks for: y, x and every option, checked for sense before any data is seen."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Literal, get_args

from regression_core.errors import RegressionError
from regression_core.phrases import listed

Family = Literal["auto", "linear", "logistic", "poisson", "binomial"]
Errors = Literal["auto", "classical", "hc3", "hac"]
MethodName = Literal["least_squares", "flexible", "forecast", "huber", "median_median"]
CurveName = Literal["exponential", "power", "saturation", "plateau", "growth", "dose_response"]
SeasonName = Literal["quarter", "month", "weekday", "hour"]
# The options that name a further column for each row to carry.
Role = Literal["weights", "cluster", "exposure", "trials"]
# The families of counts and shares, each with the option that names a row's size.
SIZE_OF: dict[Family, Role] = {"poisson": "exposure", "binomial": "trials"}

MAX_DEGREE = 10

# The options that only some kinds of model take, as a refusal names them.
_OPTIONAL = {
    "degree": "degrees",
    "log": "logarithms",
    "interactions": "interactions",
    "season": "seasons",
    "intercept": "line through zero",
    "errors": "HC3 or Newey-West errors",
    "weights": "weights",
    "cluster": "groups of rows",
    "exposure": "exposure",
    "trials": "trials",
    "method": "other method",
    "curve": "named curve",
}
_SHAPE = "degree", "log", "interactions", "season", "intercept"


@dataclass(frozen=True)
class Spec:
    """All that identifies a fit of given data. `fit` describes the options."""

    y: str
    x: tuple[str, ...]
    family: Family = "auto"
    degree: dict[str, int] = field(default_factory=dict)
    log: tuple[str, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()
    season: tuple[SeasonName, ...] = ()
    categories: tuple[str, ...] = ()
    reference: dict[str, bool | int | float | str] = field(default_factory=dict)
    weights: str | None = None
    cluster: str | None = None
    exposure: str | None = None
    trials: str | None = None
    intercept: bool = True
    errors: Errors = "auto"
    method: MethodName = "least_squares"
    curve: CurveName | None = None
    # Index labels of rows that leave the fit only: validation still scores them.
    leave_out: tuple[Any, ...] = ()

    @classmethod
    def of(cls, y: Hashable, x: object, **options: Any) -> "Spec":
        """A checked spec from arguments as people write them: lists, or one name alone."""
        given = {name: value for name, value in options.items() if value is not None}
        for name in given.keys() & {"log", "season", "categories"}:
            given[name] = _names(given[name])
        for name in given.keys() & {"degree", "reference"}:
            if not isinstance(given[name], Mapping):
                raise RegressionError(f"Give {name} by column, as in {name}={{'price': 2}}.")
            given[name] = {str(column): value for column, value in given[name].items()}
        for role in given.keys() & set(get_args(Role)):
            if not isinstance(given[role], str | int):
                raise RegressionError(f"Give {role} as the name of a column.")
            given[role] = str(given[role])
        given["interactions"] = tuple(map(_names, _several(given.get("interactions", ()))))
        given["leave_out"] = _several(given.get("leave_out", ()))
        spec = cls(str(y), _names(x), **given)
        spec.check()
        degree = {name: int(power) for name, power in spec.degree.items() if power > 1}
        return replace(spec, degree=degree, intercept=bool(spec.intercept))

    @property
    def extras(self) -> dict[Role, str]:
        return {role: name for role in get_args(Role) if (name := getattr(self, role))}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.x, self.y, *self.extras.values()]))

    @property
    def size(self) -> str | None:
        return self.exposure or self.trials

    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults, as `fit` takes them."""
        plain = vars(Spec(self.y, self.x))
        return {name: value for name, value in vars(self).items() if value != plain[name]}

    def on_columns(self, y: str, x: Iterable[str]) -> "Spec":
        """The same options, less those that concern columns no longer in use."""
        x = tuple(name for name in x if name != y)
        kept = {*x, y} if y == self.y else set(x) - {self.y}
        return replace(
            self if y == self.y else Spec(y, x),
            x=x,
            curve=self.curve if y == self.y and len(x) == 1 else None,
            degree={name: power for name, power in self.degree.items() if name in x},
            log=tuple(name for name in self.log if name in kept),
            interactions=tuple(pair for pair in self.interactions if set(pair) <= set(x)),
            categories=tuple(name for name in self.categories if name in kept),
            reference={name: level for name, level in self.reference.items() if name in kept},
        )

    @property
    def _kind(self) -> tuple[str, tuple[str, ...]]:
        """What this kind of model does for itself, and which of the optional options it takes."""
        of_a_line = *_SHAPE, "errors", "cluster"
        if role := SIZE_OF.get(self.family):
            return "A model of counts or shares takes y as it is", (*of_a_line, role)
        if self.curve:
            own = "curve", "intercept", "errors", "weights", "cluster"
            return "A named curve has a shape of its own", own
        match self.method:
            case "least_squares":
                return "A line is not for counts or shares", (*of_a_line, "weights")
            case "flexible":
                return "The flexible model finds its own curves", ("method", "weights", "cluster")
            case "forecast":
                return "A forecast finds its own trend and seasons", ("method",)
            case "huber":
                return "A line that resists outliers weighs the rows itself", ("method", *_SHAPE)
            case "median_median":
                return "The median-median line is straight and unweighted", ("method", "log")

    @property
    def takes(self) -> tuple[str, ...]:
        return self._kind[1]

    def _untaken(self) -> list[str]:
        # The textbook's errors can be asked of any model: they only switch allowances off.
        given = self.options().keys() - {"errors"} if self.errors == "classical" else self.options()
        return [name for name in _OPTIONAL if name in given and name not in self.takes]

    def of_kind(
        self,
        *,
        method: MethodName = "least_squares",
        curve: CurveName | None = None,
        family: Family | None = None,
    ) -> "Spec":
        """As another kind of model, less the options that it does not take."""
        family = family or ("auto" if self.family in SIZE_OF else self.family)
        spec, plain = replace(self, method=method, curve=curve, family=family), Spec(self.y, self.x)
        spec = replace(spec, **{name: getattr(plain, name) for name in spec._untaken()})
        if method in ("flexible", "forecast"):  # which have no standard errors, and no references
            of_y = {name: level for name, level in spec.reference.items() if name == self.y}
            return replace(spec, errors="auto", reference=of_y)
        if curve:
            return replace(spec, categories=(), reference={}, intercept=True)
        if family in SIZE_OF:
            log = tuple(name for name in spec.log if name != self.y)
            codes = tuple(name for name in spec.categories if name != self.y)
            return replace(spec, log=log, categories=codes)
        return spec

    def check(self) -> None:
        if not self.x:
            raise RegressionError("Choose at least one x column.")
        if self.y in self.x:
            raise RegressionError(f"“{self.y}” is y, so it cannot also be an x. Take it out of x.")
        for option, allowed in (("family", Family), ("errors", Errors), ("method", MethodName)):
            if getattr(self, option) not in get_args(allowed):
                raise RegressionError(f"Set {option} to one of {listed(get_args(allowed))}.")
        for name, power in self.degree.items():
            if power not in range(1, MAX_DEGREE + 1):
                raise RegressionError(
                    f"The degree of “{name}” must be a whole number from 1 to {MAX_DEGREE}."
                )
        if any(len(pair) != 2 for pair in self.interactions):
            raise RegressionError("Each of the interactions must be a pair of different x columns.")
        if not set(self.season) <= set(get_args(SeasonName)):
            raise RegressionError(f"A season is one of {listed(get_args(SeasonName))}.")
        self._check_named_columns()
        self._check_kind()
        if self.cluster and self.errors in ("hc3", "hac"):
            raise RegressionError(
                "Rows that belong together get errors of their own, not HC3 or Newey-West. Set "
                "the errors to automatic."
            )
        if self.y in (self.cluster, self.size):
            raise RegressionError(f"“{self.y}” is y, so it cannot also group or size the rows.")

    def _check_kind(self) -> None:
        if self.curve not in (None, *get_args(CurveName)):
            raise RegressionError(f"Set curve to one of {listed(get_args(CurveName))}.")
        for family, role in SIZE_OF.items():
            if role in self.extras and self.family != family:
                raise RegressionError(f"Only the {family} family takes the {role}. Set the family.")
        unwanted = [_OPTIONAL[name] for name in self._untaken()]
        if self.curve and (self.x[1:] or self.categories or self.family == "logistic"):
            unwanted.append("more than one x, categories or classes")
        if self.family in SIZE_OF and self.y in (*self.log, *self.categories):
            unwanted.append("logarithm or categories of y")
        if unwanted:
            raise RegressionError(
                f"{self._kind[0]}, so it takes no {' and no '.join(unwanted)}. Drop "
                f"{'those' if unwanted[1:] else 'that'}, or choose another model."
            )

    def _check_named_columns(self) -> None:
        only_x = {"degree": self.degree, "interactions": sum(self.interactions, ())}
        x_or_y = {"log": self.log, "categories": self.categories, "reference": self.reference}
        for option, names in {**only_x, **x_or_y}.items():
            allowed = self.x if option in only_x else (*self.x, self.y)
            if strangers := [name for name in names if name not in allowed]:
                raise RegressionError(
                    f"{listed(strangers)} in {option} must be among the x columns. "
                    f"Add it to x, or take it out of {option}."
                )


def check_share(option: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise RegressionError(f"Set {option} to a number between 0 and 1, not {value}.")


def _several(value: object) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _names(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, _several(value))))
