"""Choosing columns and curves by cross-validation, on the training rows alone.

Forward selection is repeated inside every fold, so that the folds judge the search itself and not
just its winner; that is why pure noise yields nothing. It all runs on the folds' R factors, so
after one pass the number of rows costs nothing. Classes are searched on their 0/1 indicators.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from regression_core.arrays import Floats, quietly, sweep
from regression_core.columns.choices import columns_of
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.judging.splits import Order, arrange
from regression_core.judging.validation import Validation, validate
from regression_core.modelling.encoder import MAX_CELLS
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.means import Numeric
from regression_core.modelling.prepare import Prepared, prepare
from regression_core.modelling.qr import TOLERANCE, merge, r_factor
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Category
from regression_core.phrases import listed

FOLDS = 10
MOST_STEPS = 30
HIGHEST_DEGREE = 3
MOST_TERMS = 450
MOST_MISSING = 0.2
LEAK = 0.99

# A column with the power that a step raises it to; 1 for a category.
Step = tuple[str, int]


@dataclass(frozen=True)
class Suggestion:
    """`spec` is None where no column beats the mean. `test` is from rows the search never saw."""

    spec: Spec | None
    test: dict[str, float]
    baseline: dict[str, float]
    leaks: tuple[str, ...]
    notices: tuple[str, ...]


@quietly
def suggest(
    fit: Fit,
    test_share: float = 0.2,
    seed: int = 0,
    *,
    order: Order = None,
    group: str | None = None,
    progress: Callable[[float], object] = lambda _done: None,
) -> Suggestion:
    """Search all the data's columns for a model of this fit's y, and test it on this split.

    Parameters
    ----------
    fit : Fit
    test_share, seed, order, group
        As in `validate`.
    progress : callable
        Told what share of the search is done.

    Examples
    --------
    >>> rc.suggest(rc.fit(plotly.data.tips(), "tip", ["day"])).spec.x[0]
    'total_bill'
    """
    validation = validate(fit, test_share, seed, order=order, group=group)
    positions = np.intersect1d(validation.trained.rows.positions, fit.rows.positions, True)
    training = fit.source.take(positions)
    widest, passed_over = _widest(training, fit)
    prepared = prepare(training, widest)
    encoding, y = prepared.encoding, prepared.mean.y
    arranged = arrange(
        training, encoding, y, prepared.fitted, np.empty(0, dtype=np.int64), validation.split
    )
    folds = arranged.folds(min(FOLDS, max(arranged.most_folds, 2)))
    by_order = bool(arranged.split.order)

    factors = []
    for start, stop in [(folds[0][1], len(arranged.rows))] * by_order + folds:
        factors.append(_factor(prepared, arranged.rows[start:stop]))
        progress(len(factors) / (len(folds) + 1) / 2)
    leaks = _leaks(encoding, merge(factors))
    columns = [name for name in widest.x if name in fit.spec.x or name not in leaks]
    errors = []
    for i, (start, stop) in enumerate(folds, by_order):
        learned = merge(factors[:i] + ([] if by_order else factors[i + 1 :]))
        count = len(arranged.rows) - (stop if by_order else stop - start)
        path = _forward(encoding, columns, learned, count)
        errors.append(_test_squares(encoding, path, learned, factors[i]) / (stop - start))
        progress((1 + len(errors) / (len(folds) + 1)) / 2)

    path = _forward(encoding, columns, merge(factors), len(arranged.rows))
    spec, test = None, {}
    if steps := dict(path[: _simplest(np.array(errors))]):
        spec = _with_steps(widest, steps)
        test = _test_scores(fit_spec(training, spec), validation)
        spec = replace(spec, leave_out=fit.spec.leave_out)
    notices = [f"Passed over, for their gaps or their many terms: {listed(passed_over)}."]
    return Suggestion(spec, test, validation.baseline, leaks, tuple(notices[: len(passed_over)]))


def _with_steps(spec: Spec, steps: dict[str, int]) -> Spec:
    curves = {name: power for name, power in steps.items() if power > 1}
    return replace(spec.on_columns(spec.y, steps), degree=curves)


def _widest(training: Source, fit: Fit) -> tuple[Spec, list[str]]:
    """A model with every candidate in it, and the columns that found no room."""
    own, steps, passed_over, terms = fit.spec, {}, [], 0
    complete = np.ones(len(training.frame), dtype=bool)
    for column in sorted(columns_of(training), key=lambda column: column.name not in own.x):
        name = column.name
        if name in (own.y, own.weights) or not (column.is_predictor or name in own.x):
            continue
        is_category = column.kind == "text" or name in own.categories
        can_bend = isinstance(fit.mean, Numeric) and not is_category
        degree = min(HIGHEST_DEGREE, column.distinct - 1) if can_bend else 1
        width = column.distinct - 1 if is_category else degree
        together = complete & training.column(name).notna().to_numpy()
        room = min(MOST_TERMS, MAX_CELLS // len(complete) // len(fit.mean.sides)) - terms
        if together.mean() < 1 - MOST_MISSING or not 0 < width < room:
            passed_over.append(name)
        else:
            steps[name], complete, terms = degree, together, terms + width
    if not steps:
        raise RegressionError("No column is complete and varied enough to search among.")
    plain = replace(
        own,
        interactions=(),
        intercept=True,
        errors="classical",
        method="least_squares",
        leave_out=(),
    )
    return _with_steps(plain, steps), passed_over


def _factor(prepared: Prepared, rows: Rows) -> Floats:
    """The R of the design, followed by y or by an indicator for each class."""
    encoding, mean = prepared.encoding, prepared.mean

    def of_block(block: Rows) -> Floats:
        codes = np.arange(len(mean.sides) + 1)[:, None]
        targets = mean.target(block) if isinstance(mean, Numeric) else block.y == codes
        return r_factor(block.weighted(np.vstack([encoding.design(block), targets])))

    return merge(sweep(of_block, encoding.blocks(rows)))


def _columns(encoding: Encoding, step: Step) -> range:
    name, power = step
    span = encoding.spans[encoding.terms_of(name)[0]]
    return span if isinstance(encoding[name], Category) else span[:power]


def _bases(left: Floats, spans: list[range]) -> list[Floats]:
    """For each span, an orthonormal basis of what is left of its columns, zero where nothing is."""
    bases: dict[range, Floats] = {}
    for width in set(map(len, spans)):
        alike = [span for span in spans if len(span) == width]
        stacked, sizes, _ = np.linalg.svd(left[:, alike].transpose(1, 0, 2), full_matrices=False)
        bases.update(zip(alike, stacked * (sizes > TOLERANCE)[:, None], strict=True))
    return [bases[span] for span in spans]


def _centred(encoding: Encoding, r: Floats) -> tuple[Floats, Floats]:
    """The design, with each column's length as 1, and y, both less their means."""
    lengths = np.linalg.norm(r[:, : encoding.width], axis=0).clip(1e-300)
    return r[1:, : encoding.width] / lengths, r[1:, encoding.width :]


def _explained(bases: list[Floats], y: Floats) -> Floats:
    starts = np.cumsum([0, *(basis.shape[1] for basis in bases[:-1])])
    return np.asarray(
        np.add.reduceat(((np.hstack(bases).T @ y) ** 2).sum(axis=1), starts) / np.sum(y**2)
    )


def _leaks(encoding: Encoding, r: Floats) -> tuple[str, ...]:
    """The columns that alone explain all but a trifle of y."""
    design, y = _centred(encoding, r)
    names = [variable.name for variable in encoding.x]
    shares = _explained(_bases(design, [_columns(encoding, (name, 1)) for name in names]), y)
    return tuple(name for name, share in zip(names, shares, strict=True) if share > LEAK)


def _forward(encoding: Encoding, names: list[str], r: Floats, rows: int) -> list[Step]:
    """The step that lowers BIC most, again and again until none does.

    A power brings the lower ones with it, as a symmetric curve has no slope to come in on.
    """
    design, y = _centred(encoding, r)
    path: list[Step] = []
    used, exact = 1, 1e-24 * np.sum(y**2)
    while len(path) < MOST_STEPS and np.sum(y**2) > exact:
        if not (steps := list(_next_steps(encoding, names, dict(path)))):
            break
        bases = _bases(design, [_columns(encoding, step) for step in steps])
        terms = np.array([np.count_nonzero(basis.any(axis=0)) for basis in bases])
        change = rows * np.log((1 - _explained(bases, y)).clip(1e-300)) + np.log(rows) * terms
        change[used + terms >= rows - 1] = 0
        if not change[best := change.argmin()] < 0:
            break
        path.append(steps[best])
        design, y = (left - bases[best] @ (bases[best].T @ left) for left in (design, y))
        used += terms[best]
    return path


def _next_steps(encoding: Encoding, names: list[str], reached: dict[str, int]) -> Iterator[Step]:
    for name in names:
        highest = getattr(encoding.terms_of(name)[0], "degree", 1)
        yield from ((name, power) for power in range(reached.get(name, 0) + 1, highest + 1))


def _test_squares(encoding: Encoding, path: list[Step], learned: Floats, tested: Floats) -> Floats:
    """The test rows' squared error after 0, 1, … steps; past the path's end it stays as it is."""
    columns, squares, y = {0}, [], slice(encoding.width, None)
    for step in [None, *path]:
        columns.update(_columns(encoding, step) if step else ())
        using = sorted(columns)
        coefficients = np.linalg.lstsq(learned[:, using], learned[:, y], rcond=TOLERANCE)[0]
        squares.append(np.sum((tested[:, using] @ coefficients - tested[:, y]) ** 2))
    return np.pad(squares, (0, MOST_STEPS - len(path)), "edge")


def _simplest(errors: Floats) -> int:
    """The fewest steps whose mean error is within one standard error of the least."""
    means = errors.mean(axis=0)
    best = means.argmin()
    return int(np.argmax(means <= means[best] + errors[:, best].std(ddof=1) / np.sqrt(len(errors))))


def _test_scores(trained: Fit, validation: Validation) -> dict[str, float]:
    test = validation.fit.source.take(validation.tested.rows.positions)
    if not len(rows := trained.model.scorable(test)):
        return {}
    return trained.mean.scores(rows.y, trained.solution.expected(rows))
