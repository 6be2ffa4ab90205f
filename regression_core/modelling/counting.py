"""The models of counts and shares that a y allows, with the exposure or the trials guessed."""

from dataclasses import replace

from regression_core.columns.choices import columns_of
from regression_core.columns.counts import Counts, counts_of
from regression_core.columns.source import Source
from regression_core.modelling.spec import SIZE_OF, Spec

# Where the only x was the exposure or the trials, so many other columns take its place.
MOST_STAND_INS = 5


def as_counts(spec: Spec, source: Source, found: Counts) -> Spec:
    return with_size(spec.of_kind(family="poisson"), source, found.exposure)


def as_shares(spec: Spec, source: Source, found: Counts) -> Spec:
    trials = found.trials or next(iter(found.could_be_out_of), None)
    return with_size(spec.of_kind(family="binomial"), source, trials)


def plainly_suited(spec: Spec, source: Source) -> Spec | None:
    """Only where the cells leave little doubt: most whole numbers are as well served by a line."""
    found = counts_of(source, spec.y)
    if found.trials or found.is_share:
        return as_shares(spec, source, found)
    return as_counts(spec, source, found) if found.exposure or found.is_small_count else None


def with_size(spec: Spec, source: Source, size: str | None) -> Spec:
    """A row's size explains its count as a matter of course, so it leaves the x."""
    x = [name for name in spec.x if name != size]
    if not x:
        free = (c.name for c in columns_of(source) if c.is_predictor)
        x = [name for name in free if name not in (spec.y, size, spec.cluster)][:MOST_STAND_INS]
    spec = spec.on_columns(spec.y, x or spec.x)
    is_count = SIZE_OF[spec.family] == "exposure"
    return replace(spec, exposure=size) if is_count else replace(spec, trials=size)
