"""Finding the pairs of x that matter, by the evidence for each in the residuals."""

from collections.abc import Sequence

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.flexible.shapes import Component, Main

# The most pairs, and the most shapes in them all: these bound the time.
MOST_PAIRS, MOST_SHAPES = 20, 400
# How rough a pair may be; 1 is a plain product. Its prior variance falls by a power of that.
ORDERS, DECAY = (1, 4, 10, 24), 1.5
# A weak pair and a strong one, in squared standard errors.
STRENGTHS = 5, 50


def pairs_of(
    mains: Sequence[Main], coarse: Floats, residuals: Floats, weights: Floats
) -> list[Component]:
    """`coarse` is the design of the mains' coarse shapes. Each pair is as rough as is supported."""
    orders = [main.orders for main in mains]
    starts = np.cumsum([0, *map(len, orders)])[:-1]
    order = np.outer(np.concatenate(orders), np.concatenate(orders))
    own = np.mean(residuals**2, axis=1) * weights
    noise, squares = own.mean() + 1e-300, coarse**2
    # Half of each row's noise is its own residual, so that one outlier does not make a pair.
    variances = (squares.T * (weights * (1 + own / noise) / 2)) @ squares + 1e-12
    products = sum(((coarse.T * (weights * r)) @ coarse) ** 2 for r in residuals.T)
    signal = products / variances / noise
    i, j = np.triu_indices(len(mains), 1)

    def log_bayes_factor(roughest: int, strength: int) -> Floats:
        ratio = strength / len(weights) * order**-DECAY * variances * (order <= roughest)
        cells = (signal / residuals.shape[1] * ratio / (1 + ratio) - np.log1p(ratio)) / 2
        return np.asarray(np.add.reduceat(np.add.reduceat(cells, starts, 0), starts, 1)[i, j])

    evidence = np.max([[log_bayes_factor(o, s) for o in ORDERS] for s in STRENGTHS], axis=0)
    best, pairs, room = evidence.max(axis=0), [], MOST_SHAPES
    for k in np.argsort(-best)[:MOST_PAIRS]:
        # The more pairs are tried, the more chance finds.
        if best[k] < 1 + np.log(len(best)) / 2:
            break
        roughest = ORDERS[int(np.argmax(evidence[:, k] >= 0.9 * best[k]))]
        if (pair := _pair(mains[i[k]], mains[j[k]], roughest)).shapes.shape[1] <= room:
            room -= pair.shapes.shape[1]
            pairs.append(pair)
    return pairs


def _pair(first: Main, second: Main, roughest: int) -> Component:
    orders = np.kron(first.orders, second.orders)
    shapes = np.kron(first.coarse, second.coarse)[:, orders <= roughest]
    orders = orders[orders <= roughest]
    priors = {"product": 1.0 * (orders == 1), "surface": orders**-DECAY * (orders > 1)}
    return Component(first.axes + second.axes, shapes, {k: p for k, p in priors.items() if p.any()})
