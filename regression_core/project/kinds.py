"""The kinds of model in the Model box, in plain words, and which of them suit a y and its x."""

from collections.abc import Callable
from dataclasses import dataclass

from regression_core.columns.choices import columns_of
from regression_core.columns.counts import counts_of
from regression_core.columns.kinds import kind_of, values_of
from regression_core.columns.source import Source
from regression_core.modelling.counting import as_counts, as_shares
from regression_core.modelling.curves.shapes import SHAPES
from regression_core.modelling.prepare import is_categorical
from regression_core.modelling.spec import SIZE_OF, CurveName, MethodName, Spec


@dataclass(frozen=True)
class Kind:
    label: str
    suits: Callable[[Spec, Source], bool]
    is_of: Callable[[Spec], bool]
    applied: Callable[[Spec], Spec]


def _has_classes(spec: Spec, source: Source) -> bool:
    return is_categorical(source.column(spec.y), spec)


def _is_number(spec: Spec, source: Source) -> bool:
    return not _has_classes(spec, source)


def _has_one_number(spec: Spec, source: Source) -> bool:
    is_alone = len(spec.x) == 1 and spec.x[0] not in spec.categories
    return is_alone and kind_of(source.column(spec.x[0])) != "text" and _is_number(spec, source)


def _has_a_time(spec: Spec, source: Source) -> bool:
    numbers = [name for name in spec.x if name not in spec.categories]
    columns = columns_of(Source(source.frame[numbers], None))
    return any(column.is_time for column in columns) and _is_number(spec, source)


def _by_method(label: str, method: MethodName, suits: Callable[[Spec, Source], bool]) -> Kind:
    def is_of(spec: Spec) -> bool:
        return spec.method == method and not (spec.curve or spec.family in SIZE_OF)

    return Kind(label, suits, is_of, lambda s: s.of_kind(method=method))


def _by_curve(name: CurveName) -> Kind:
    shape = SHAPES[name]

    def suits(spec: Spec, source: Source) -> bool:
        if not _has_one_number(spec, source) or kind_of(x := source.column(spec.x[0])) == "date":
            return False
        return not (values_of(x) < shape.lowest_x).any()

    return Kind(shape.label, suits, lambda s: s.curve == name, lambda s: s.of_kind(curve=name))


KINDS = [
    _by_method("Line", "least_squares", _is_number),
    _by_method("Logistic curve", "least_squares", _has_classes),
    _by_method("Flexible", "flexible", lambda *_: True),
    *map(_by_curve, SHAPES),
    _by_method("Forecast", "forecast", _has_a_time),
    _by_method("Line that resists outliers", "huber", _is_number),
    _by_method("Median-median line", "median_median", _has_one_number),
]


def _of_counts(source: Source, y: str) -> list[Kind]:
    found = counts_of(source, y)
    return [
        Kind(
            "Counts or rates",
            lambda *_: found.could_be_count,
            lambda spec: spec.family == "poisson",
            lambda spec: as_counts(spec, source, found),
        ),
        Kind(
            "So many out of so many" if found.could_be_out_of else "Shares",
            lambda *_: found.could_be_share or bool(found.could_be_out_of),
            lambda spec: spec.family == "binomial",
            lambda spec: as_shares(spec, source, found),
        ),
    ]


def kinds_for(spec: Spec, source: Source) -> tuple[list[Kind], Kind]:
    """Those that suit, and the present one, which is among them even if it no longer does."""
    kinds = [*KINDS, *_of_counts(source, spec.y)]
    suited = [kind for kind in kinds if kind.suits(spec, source)]
    present = next(kind for kind in (*suited, *kinds) if kind.is_of(spec))
    return suited if present in suited else [*suited, present], present


def options_for(spec: Spec, source: Source) -> set[str]:
    """The options to offer: those that this model takes, and any that are in use."""
    taken = set(spec.takes)
    if _has_classes(spec, source):
        taken -= {"errors", "weights"}
    if spec.curve and not SHAPES[spec.curve].from_zero:
        taken.remove("intercept")
    return taken | spec.options().keys()
