"""The one encoding of columns into a design, for fit, validation, prediction and saved models."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regression_core.arrays import Floats
from regression_core.modelling.variables import Category, Number, Variable

INTERCEPT = "(Intercept)"

# A product of parts, each a variable with a power or a level. The intercept is the empty product.
Term = tuple[tuple[Variable, int], ...]
Values = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Encoding:
    y: Variable
    x: tuple[Variable, ...]
    interactions: tuple[tuple[str, str], ...]
    intercept: bool

    def __getitem__(self, name: str) -> Variable:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.x}

    @property
    def numbers(self) -> list[Number]:
        return [variable for variable in self.x if isinstance(variable, Number)]

    @property
    def categories(self) -> list[Category]:
        return [variable for variable in self.x if isinstance(variable, Category)]

    @property
    def y_number(self) -> Number:
        assert isinstance(self.y, Number)
        return self.y

    @property
    def y_classes(self) -> Category:
        assert isinstance(self.y, Category)
        return self.y

    @property
    def is_straight_line(self) -> bool:
        """Whether the model is an intercept and one slope on a number."""
        return self.intercept and self.width == 2 and not self.categories

    @property
    def has_threshold(self) -> bool:
        """Whether y has two classes, between which a threshold on the probability decides."""
        return isinstance(self.y, Category) and len(self.y.levels) == 2

    @cached_property
    def spans(self) -> dict[str, range]:
        """Which design columns are each variable's main effect."""
        spans, start = {}, int(self.intercept)
        for variable in self.x:
            spans[variable.name] = range(start, start := start + len(variable.parts))
        return spans

    @property
    def width(self) -> int:
        """How many terms there are, counted without listing them: there may be far too many."""
        products = sum(
            len(self.interacting(first)) * len(self.interacting(second))
            for first, second in self.interactions
        )
        return self.intercept + sum(map(len, self.spans.values())) + products

    @cached_property
    def products(self) -> list[tuple[int, int]]:
        """For each interaction column, the two design columns that it multiplies."""
        return [
            (i, j)
            for first, second in self.interactions
            for j in self.interacting(second)
            for i in self.interacting(first)
        ]

    def interacting(self, name: str) -> list[int]:
        """What a variable brings to an interaction: its first power, or its other levels."""
        variable, span = self[name], self.spans[name]
        if isinstance(variable, Number):
            return [span.start]
        parts = zip(span, variable.parts, strict=True)
        return [column for column, code in parts if code != variable.reference]

    @cached_property
    def terms(self) -> list[Term]:
        terms: list[Term] = [()] * self.intercept
        terms += [((variable, part),) for variable in self.x for part in variable.parts]
        return terms + [terms[i] + terms[j] for i, j in self.products]

    @cached_property
    def names(self) -> list[str]:
        names: dict[str, None] = {}
        for term in self.terms:
            name = ":".join(variable.part_name(part) for variable, part in term) or INTERCEPT
            while name in names:
                name += "′"
            names[name] = None
        return list(names)

    def involving(self, name: str) -> list[int]:
        """The design columns that a variable is part of, interactions included."""
        return [i for i, term in enumerate(self.terms) if any(v.name == name for v, _ in term)]

    def design(self, values: Values, rows: int, spare: int = 0) -> Floats:
        """The centred, scaled design, transposed: a line for each term, then `spare` to fill."""
        design = np.empty((len(self.terms) + spare, rows))
        design[: self.intercept] = 1
        for variable in self.x:
            span = self.spans[variable.name]
            variable.write(values[variable.name], design[span.start : span.stop])
        for column, (i, j) in enumerate(self.products, len(self.terms) - len(self.products)):
            np.multiply(design[i], design[j], out=design[column])
        return design

    def plain_columns(self) -> Floats:
        """The matrix A for which (the design in the user's own units) = (our design) · A."""
        plain = np.eye(len(self.terms))
        for number in self.numbers:
            places = [0, *self.spans[number.name]]
            centre, scale = np.float64(number.centre), np.float64(number.scale)
            for k in number.parts:
                for i in range(0 if self.intercept else 1, k + 1):
                    plain[places[i], places[k]] = comb(k, i) * centre ** (k - i) * scale**i
        for column, (i, j) in enumerate(self.products, len(self.terms) - len(self.products)):
            plain[column, column] = plain[i, i] * plain[j, j]
            if self.intercept:
                plain[0, column] = plain[0, i] * plain[0, j]
                plain[i, column] = plain[i, i] * plain[0, j]
                plain[j, column] = plain[0, i] * plain[j, j]
        return plain
