"""The models that are worth a try. To offer another kind, add a function to PROPOSERS."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from regression_core.cache import cached
from regression_core.columns.association import are_labels
from regression_core.judging.suggestion.series import forecast_of
from regression_core.judging.suggestion.stepwise import forward
from regression_core.judging.suggestion.training import Training
from regression_core.modelling.counting import plainly_suited
from regression_core.modelling.curves.likeliest import likeliest_curve
from regression_core.modelling.spec import Spec

# A flexible model counts as less simple than any plain one.
FLEXIBLE = 1_000
# Its time grows as the cube of its columns, and past the strongest they add little.
MOST_FLEXIBLE = 30
# The share of those columns up to which fewer of them are worth fits of their own.
LEAN = 0.5


@dataclass(frozen=True)
class Candidate:
    """A recipe is followed afresh in each fold, where it may give another spec. So the folds judge
    the choosing too, and noise yields nothing. `complexity` is about the number of terms."""

    recipe: str
    spec: Spec
    complexity: float
    # Whether it gets the benefit of the doubt, as the present model does.
    is_favoured: bool = False

    @classmethod
    def of(cls, recipe: str, spec: Spec, training: Training) -> "Candidate":
        if spec.method == "flexible":
            return cls(recipe, spec, FLEXIBLE + len(spec.x))
        if spec.curve:  # simpler than any line that is made to bend, and safer beyond the data
            return cls(recipe, spec, 1.25, is_favoured=True)
        if spec.method == "forecast":  # between a plain model and a flexible one
            return cls(recipe, spec, FLEXIBLE / 2 + len(spec.x))
        cells = {name: training.cells(name) for name in spec.x}
        terms = sum(int(own.max()) if are_labels(own) else 1 for own in cells.values())
        bends = sum(spec.degree.values()) - len(spec.degree)
        return cls(recipe, spec, terms + 1.5 * (bends + len(spec.interactions)) + len(spec.log) / 2)


@cached
def shaped(training: Training) -> Spec | None:
    """On classes' indicators any slope looks like a bend, so they only get columns."""
    return forward(training, shaped=training.present.mean.FAMILY == "linear")


def plain(training: Training) -> Iterator[Candidate]:
    found = {"shaped": shaped(training)}
    if training.present.mean.FAMILY == "linear":
        found["straight"] = forward(training, shaped=False)
        if training.is_positive(training.present.spec.y):
            found["logarithm"] = forward(training, shaped=True, log_y=True)
    yield from (Candidate.of(recipe, spec, training) for recipe, spec in found.items() if spec)


def flexible(training: Training) -> Iterator[Candidate]:
    """On all the columns, and on just those that a plain model takes, which is less to type."""
    chosen = spec.x if (spec := shaped(training)) else ()
    widest = tuple(dict.fromkeys([*chosen, *training.strongest]))[:MOST_FLEXIBLE]
    lean = chosen if 0 < len(chosen) <= LEAN * len(widest) else widest
    for recipe, x in {"flexible": widest, "lean flexible": lean}.items():
        yield Candidate.of(recipe, training.spec(x).of_kind(method="flexible"), training)


def named_curve(training: Training) -> Iterator[Candidate]:
    """Where a plain model takes one column, which is no date or year."""
    found = shaped(training) or training.present.spec
    if len(found.x) > 1 or found.x[0] in training.times:
        return
    if spec := likeliest_curve(training.source, training.spec(found.x)):
        yield Candidate.of("named curve", spec, training)


def counts(training: Training) -> Iterator[Candidate]:
    """Where y is plainly a count or a share, on the present x and on those that a search takes."""
    fit, own = training.present, training.spec(training.present.spec.x)
    if fit.mean.FAMILY != "linear" or not (suited := plainly_suited(own, training.source)):
        return
    others = tuple(name for name in training.x if name != suited.size)
    chosen = forward(replace(training, present=replace(fit, spec=suited), x=others), shaped=False)
    for recipe, spec in {"counts": suited, "chosen counts": chosen}.items():
        if spec and set(spec.x) <= set(others):
            found = Candidate.of(recipe, spec, training)
            # It keeps within y's bounds, so it is preferred to a line that is no better.
            yield replace(found, complexity=found.complexity - 0.25)


def forecast(training: Training) -> Iterator[Candidate]:
    """On the present x, and on those together with what a plain model takes."""
    own, chosen = training.present.spec.x, spec.x if (spec := shaped(training)) else ()
    for recipe, x in {"forecast": own, "wider forecast": (*own, *chosen)}.items():
        if found := forecast_of(training, tuple(dict.fromkeys(x))):
            yield Candidate.of(recipe, found, training)


PROPOSERS: list[Callable[[Training], Iterator[Candidate]]] = [
    plain,
    named_curve,
    counts,
    forecast,
    flexible,
]


def candidates(training: Training) -> list[Candidate]:
    """The present model comes first."""
    present = Candidate.of("present", training.present.spec, training)
    return [present, *(found for propose in PROPOSERS for found in propose(training))]
