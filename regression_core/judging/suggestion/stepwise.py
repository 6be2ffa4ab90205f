"""Forward selection of a plain model's columns, logarithms, bends and pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regression_core import progress
from regression_core.arrays import Flags, Floats
from regression_core.cache import cached
from regression_core.columns.association import Cells, are_labels, present
from regression_core.judging.suggestion.training import Training
from regression_core.modelling.spec import Spec

MOST_STEPS = 20
HIGHEST_DEGREE = 3
# Past these a model is no longer plain, and the flexible one does the same better.
MOST_LEVELS, MOST_TERMS_IN_A_PAIR, MOST_PAIRED, MOST_SHAPES = 50, 6, 6, 2
# The share of rows that a plain model may lose to gaps.
MOST_LOST = 0.02
# At each step, so many of the likeliest are worked out exactly.
SHORTLIST = 8
ROUNDING = 1e-7


@dataclass(frozen=True)
class Step:
    """One column up to a power, perhaps as its logarithm; or a pair of columns."""

    names: tuple[str, ...]
    power: int = 1
    log: bool = False

    def taken(self, training: Training, spec: Spec) -> Spec:
        if self.names[1:]:
            return replace(spec, interactions=(*spec.interactions, (self.names[0], self.names[1])))
        (name,) = self.names
        return replace(
            training.spec(tuple(dict.fromkeys([*spec.x, name]))),
            degree=spec.degree | ({name: self.power} if self.power > 1 else {}),
            log=tuple(dict.fromkeys([*spec.log, *[name] * self.log])),
            interactions=spec.interactions,
        )


def forward(training: Training, *, shaped: bool, log_y: bool = False) -> Spec | None:
    """The step that lowers the extended BIC most, again and again until none does.

    Unless `shaped`, it only adds columns. Classes are fitted as their indicators, and counts as
    their rates.
    """
    y, (names, rows) = training.present.spec.y, _well_filled(training)
    cells = {name: training.cells(name)[rows] for name in (y, *names)}
    weights = training.present.spec.weights
    if size := training.present.spec.size:
        cells[y], weights = np.nan_to_num(cells[y] / training.cells(size)[rows], posinf=0), size
    roots = (
        np.sqrt(np.nan_to_num(training.cells(weights)[rows])) if weights else np.ones(rows.sum())
    )
    basis = _beyond(roots[None], np.empty((0, len(roots))))
    left = _lines(np.log(cells[y]) if log_y else cells[y]) * roots
    left -= left @ basis.T @ basis
    spec, exact = replace(training.spec(()), log=(y,) * log_y), ROUNDING**2 * np.sum(left**2)
    # Each step's lines, beyond the model as it was when the step first came up.
    blocks: dict[Step, Floats] = {}

    def change(step: Step, block: Floats) -> float:
        if not 0 < len(block) < len(roots) - len(basis) - 2:
            return np.inf
        share = np.sum((left @ block.T) ** 2) / np.sum(left**2)
        cost = np.log(len(roots)) * (len(block) * len(left) + step.log / 2) + np.log(len(steps))
        return float(len(roots) * np.log(max(1 - share, ROUNDING**2)) + cost)

    for _ in range(MOST_STEPS):
        steps = list(_next_steps(training, {name: cells[name] for name in names}, spec, shaped))
        if not (steps and np.sum(left**2) > exact):
            break
        for step in steps:
            progress.tick()
            if step not in blocks:
                blocks[step] = _beyond(_design(step, cells, spec) * roots, basis)
        shortlist = sorted(steps, key=lambda step: change(step, blocks[step]))[:SHORTLIST]
        blocks |= {step: _beyond(blocks[step], basis) for step in shortlist}
        best = min(shortlist, key=lambda step: change(step, blocks[step]))
        if not change(best, block := blocks[best]) < 0:
            break
        spec, basis = best.taken(training, spec), np.vstack([basis, block])
        left = left - left @ block.T @ block
    return spec if spec.x else None


@cached
def _well_filled(training: Training) -> tuple[list[str], Flags]:
    """The columns that together leave nearly every row complete, and those rows."""
    names, rows = [], np.ones(len(training), dtype=bool)
    own = training.present.spec.x
    for name in sorted(training.strongest, key=lambda name: name not in own):
        cells = training.cells(name)
        both = rows & present(cells)
        is_wide = are_labels(cells) and cells.max() >= MOST_LEVELS
        if (
            both.any()
            and (name in own or both.sum() >= (1 - MOST_LOST) * rows.sum())
            and not is_wide
        ):
            names.append(name)
            rows = both
    return names, rows


def _next_steps(
    training: Training, cells: dict[str, Cells], spec: Spec, shaped: bool
) -> Iterator[Step]:
    """A power brings the lower ones with it, as a symmetric curve has no slope to come in on."""

    def is_tame(name: str) -> bool:
        """Whether no value lies beyond a bell's reach, where powers and products run away."""
        if are_labels(cells[name]) or training.ends[name].tolist() == [0, 1]:
            return True
        scaled = np.log if name in spec.log else np.asarray
        values, ends = scaled(cells[name]), scaled(training.ends[name])
        reach = 0.7 + np.sqrt(2 * np.log(len(training.present.source.frame)))
        return bool(np.abs(ends - values.mean()).max() < reach * values.std())

    has_room = shaped and len(spec.degree) + len(spec.interactions) < MOST_SHAPES
    for name, values in cells.items():
        # y is exponential in whatever log y is straight in.
        if (is_new := name not in spec.x) and (spec.y not in spec.log or is_tame(name)):
            yield Step((name,))
        if not shaped or are_labels(values):
            continue
        if is_new and training.is_positive(name) and name not in training.times:
            yield Step((name,), log=True)
        # A bend in log y soon runs away beyond the data.
        can_bend = spec.y not in spec.log and (has_room or name in spec.degree)
        if can_bend and is_tame(name):
            for power in range(spec.degree.get(name, 1) + 1, HIGHEST_DEGREE + 1):
                yield Step((name,), power, name in spec.log)
    tame = [x for x in spec.x[:MOST_PAIRED] if has_room and is_tame(x)]
    for pair in combinations(tame, 2):
        terms = np.prod([cells[name].max() if are_labels(cells[name]) else 1 for name in pair])
        if pair not in spec.interactions and terms <= MOST_TERMS_IN_A_PAIR:
            yield Step(pair)


def _lines(cells: Cells) -> Floats:
    """Indicators of all labels but the first, or a number within -1 and 1."""
    if are_labels(cells):
        return np.asarray(cells == np.unique(cells)[1:, None], dtype=float)
    centred = cells - cells.mean()
    return np.asarray(centred[None] / (np.abs(centred).max() or 1))


def _design(step: Step, cells: dict[str, Cells], spec: Spec) -> Floats:
    first, *second = (
        _lines(np.log(cells[name]) if step.log or name in spec.log else cells[name])
        for name in step.names
    )
    if second:
        return (first[:, None] * second[0]).reshape(-1, first.shape[1])
    return np.vstack([first**power for power in range(1, step.power + 1)])


def _beyond(lines: Floats, basis: Floats) -> Floats:
    """Orthonormal lines for what is new in these, after the orthonormal lines of `basis`."""
    new = lines - lines @ basis.T @ basis
    squares, turns = np.linalg.eigh(new @ new.T)
    kept = squares > ROUNDING**1.5 * np.sum(lines**2)
    return np.asarray((turns[:, kept] / np.sqrt(squares[kept])).T @ new)
