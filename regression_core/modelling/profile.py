"""What a model remembers of its rows: where they lay, and how well it did on them."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats, Matrix, by_column, sweep
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor, merge, r_factor
from regression_core.modelling.rows import Rows, Values, squared_lengths
from regression_core.modelling.solution import Chosen, Solution
from regression_core.modelling.variables import Category, Variable

BINS = 20
# With fewer complete rows than this for each column, most new rows would count as far away.
ROWS_FOR_A_COLUMN = 5


@dataclass(frozen=True)
class Distribution:
    """Rows in each level; for numbers, rows up to and including each cut, then the rest.

    The rows with a gap are not counted.
    """

    counts: tuple[int, ...]
    cuts: tuple[float, ...] = ()

    @classmethod
    def of(cls, variable: Variable, values: np.ndarray) -> "Distribution":
        if isinstance(variable, Category):
            counts = np.bincount(values[values >= 0], minlength=len(variable.levels))
            return cls(tuple(counts.tolist()))
        ordered = np.sort(values[np.isfinite(values)])
        cuts = ordered[np.arange(1, BINS) * len(ordered) // BINS]
        # A cut at the largest value would tell nothing; one just below it parts a 0/1 column.
        below_largest = ordered[np.searchsorted(ordered, ordered[-1]) - 1]
        # Rows that were not fitted may be wild, and those get a bin of their own.
        limits = [limit for limit in variable.wild_beyond if ordered[0] < limit < ordered[-1]]
        cuts = np.union1d(np.minimum(cuts, below_largest), limits)
        return cls.between(tuple(cuts.tolist()), ordered)

    @classmethod
    def between(cls, cuts: tuple[float, ...], ordered: Floats) -> "Distribution":
        up_to = np.searchsorted(ordered, cuts, side="right")
        return cls(tuple(np.diff([0, *up_to, len(ordered)]).tolist()), cuts)


@dataclass(frozen=True, eq=False)
class Profile:
    rows: int
    # The further rows of the file, which were not fitted.
    incomplete: int
    # The mean loss for each row that new rows should bring, and the SD of a row's loss over it.
    promised_loss: float
    loss_spread: float
    typical_weight: float
    # Of the whole file, as newer files will also have rows that could not be fitted.
    distributions: dict[str, Distribution]
    # A row's squared distance from the data is |whitener · design|². No fitted row is further.
    whitener: Matrix
    furthest: float

    @classmethod
    def of(
        cls, solution: Solution, factor: Factor, rows: Rows, whole: Values, incomplete: int
    ) -> "Profile":
        encoding, mean, x = solution.encoding, solution.mean, solution.encoding.x
        if isinstance(solution, Chosen):
            checked = solution.checked
            losses = checked.weighted(checked.weighted(mean.losses(checked.y, solution.left_out)))
            promised, whitener = float(losses.mean()), _whitener_of_chosen(encoding, checked)
        else:
            losses, whitener = solution.fitting_losses(rows), _whitener(encoding, factor)
            repeats = encoding.width - len(factor.kept)
            terms = (mean.width(encoding) - repeats) * len(solution.coefficients)
            promised = mean.loss_on_new_rows(float(losses.mean()), terms, len(rows))

        def furthest_in(block: Rows) -> float:
            distances = squared_lengths(whitener @ encoding.for_distances.design(block))
            return float(distances.max(where=np.isfinite(distances), initial=0))

        furthest = max(sweep(furthest_in, encoding.blocks(rows)))
        distributions = by_column(lambda v: Distribution.of(v, whole[v.name]), x, len(rows))
        return cls(
            rows=len(rows),
            incomplete=incomplete,
            promised_loss=promised,
            loss_spread=float(np.std(losses / losses.mean())) if losses.any() else 0.0,
            typical_weight=typical_weight(rows),
            distributions={v.name: found for v, found in zip(x, distributions, strict=True)},
            whitener=whitener,
            furthest=furthest * (1 + 1e-6) + 1e-9,
        )


def typical_weight(rows: Rows) -> float:
    return 1.0 if rows.weights is None else float(np.median(rows.weights))


def _whitener_of_chosen(encoding: Encoding, rows: Rows) -> Floats:
    """For the flexible model, from the rows that have every number. A forecast has none."""
    space = encoding.for_distances
    if encoding.fills_gaps:
        columns = space.design(rows).between([], [np.zeros(len(rows))]).lines
        columns = columns[:, np.isfinite(columns).all(axis=0)]
        if columns.shape[1] >= ROWS_FOR_A_COLUMN * space.width:
            return _whitener(space, Factor.of(r_factor(columns)))
    return np.zeros((1, space.width))


def _whitener(encoding: Encoding, factor: Factor) -> Floats:
    """Mahalanobis distance among the number columns, from the centre of the row's own levels.

    Where a column was left out as a repeat, a row in which it is no repeat is far away too.
    """
    kept = set(factor.kept.tolist())
    levels = [i for x in encoding.categories for i in encoding.first_order(x.name) if i in kept]
    numbers = [i for x in encoding.numbers for i in encoding.first_order(x.name) if i in kept]
    order = [*range(encoding.intercept), *levels, *numbers]
    distance = np.zeros((len(numbers), factor.width))
    inverse = np.linalg.inv(merge([factor.whole[:, order]]))
    distance[:, order] = inverse.T[len(order) - len(numbers) :] * abs(factor.whole[0, 0])
    departures = np.eye(factor.width) - factor.padded(factor.recipes())
    repeats = np.delete(departures.T, factor.kept, axis=0)
    return np.ascontiguousarray(np.vstack([distance, 1e3 * repeats, np.zeros(factor.width)]))
