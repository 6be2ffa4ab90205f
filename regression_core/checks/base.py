"""What every check does. One fails only where a departure is beyond chance and matters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self, SupportsFloat

import numpy as np

from regression_core.modelling.fit import Fit
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Number
from regression_core.wording.messages import Message

LEVEL = 0.01


@dataclass(frozen=True)
class Remedy:
    label: str
    spec: Spec
    # Only the user can know whether it is right, so it is offered without a trial.
    is_question: bool = False


@dataclass(frozen=True)
class Check(ABC):
    """`size` is what the rule measures. Where `passed` is None, `doubt` says why."""

    passed: bool | None
    size: float = np.nan
    p_value: float = np.nan
    # Empty for a check that does not apply to this model.
    doubt: str = ""
    # How the model allows for the fault, where it does.
    allowance: str = ""

    name: ClassVar[str]
    title: ClassVar[str]
    fault: ClassVar[str]
    harm: ClassVar[str]
    needs_residuals: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def of(cls, fit: Fit) -> Self: ...

    @classmethod
    def suits(cls, fit: Fit) -> bool:
        return fit.noise.takes_check(cls.name)

    @abstractmethod
    def measured(self) -> str: ...

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        """The changes that may mend it and go with the model's other options, likeliest first."""
        yield from ()

    @classmethod
    def judged(
        cls, matters: object, size: SupportsFloat, p_value: float, allowance: str = ""
    ) -> Self:
        fails = bool(matters and p_value < LEVEL)
        return cls(not fails, float(size), float(p_value), allowance=allowance if fails else "")

    @property
    def applies(self) -> bool:
        return self.passed is not None or bool(self.doubt)

    @property
    def is_alarm(self) -> bool:
        return self.passed is False and not self.allowance

    def why_it_passes(self) -> str:
        """Said where the figures alone might make a reader think otherwise."""
        if self.p_value < LEVEL:
            return "That is too little to matter."
        return BY_CHANCE if self.p_value < 0.05 else ""

    def outcome(self) -> Message:
        """The verdict as its title, and what was measured as its text."""
        if self.passed is None:
            return Message("info", self.doubt, "Cannot tell")
        if self.passed:
            return Message("good", f"{self.measured()} {self.why_it_passes()}".strip(), "Passes")
        if self.allowance:
            return Message("info", f"{self.measured()} {self.allowance}", "Allowed for")
        return Message("warn", self.measured(), "Fails")


BY_CHANCE = f"Checks go by the {LEVEL} level, at which chance can explain that."


def logarithm(spec: Spec, number: Number) -> Iterator[Remedy]:
    if number.low > 0 and not (number.log or number.is_time or spec.curve):
        yield Remedy(f"Take the log of {number.name}", replace(spec, log=(*spec.log, number.name)))


def resistant_line(spec: Spec) -> Iterator[Remedy]:
    if spec.method == "least_squares" and not (spec.extras or spec.curve):
        yield Remedy("Use Huber's robust line", spec.of_kind(method="huber"))
