"""All that the user has chosen. It holds no result, and of a file only its name and digest."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from regression_core.defaults import ALPHA, THRESHOLD
from regression_core.modelling.spec import Spec
from regression_core.reading.origin import Origin

Purpose = Literal["scoring", "monitoring", "readings"]
TEST_PERCENTS = range(5, 51)


@dataclass(frozen=True)
class Split:
    """Which rows are held out: some at random, the last by a column, or whole groups of one."""

    way: Literal["random", "order", "group"] = "random"
    column: str | None = None
    # False where it is only kept so that a one-click change is tested on the same rows as before.
    is_chosen: bool = True
    # Keeps those rows where the two models lose different rows to gaps: see `validate`.
    among: tuple[str, ...] | None = None

    def arguments(self, seed: int) -> dict[str, Any]:
        """`seed`, `order` and `group`, as `validate` takes them."""
        return {
            "seed": seed,
            "order": self.way == "order" and self.column,
            "group": self.column if self.way == "group" else None,
        }


@dataclass(frozen=True)
class GroupsQuestion:
    """What was picked on Groups. None leaves a column to the data, and "" asks for none."""

    y: str | None = None
    way: Literal["groups", "paired", "value"] | None = None
    first: str | None = None
    second: str | None = None
    pair_by: str | None = None
    paired: str | None = None
    # By y, the value that its mean is tested against.
    values: dict[str, float | None] = field(default_factory=dict)
    equal_variance: bool = False


@dataclass(frozen=True)
class Project:
    """None leaves a choice to the data. A choice that the data does not allow waits, unused."""

    # The file, with its reading options and its filters.
    origin: Origin | None = None
    spec: Spec | None = None
    alpha: float = ALPHA
    # The last model that a search chose, whose p-values flatter.
    suggested: Spec | None = None
    split: Split | None = None
    test_percent: int = 20
    seed: int = 0
    folds: int | None = None
    # By y, and then by the class that is predicted.
    thresholds: dict[str, dict[str, float]] = field(default_factory=dict)
    # Columns whose rows, the user has said, do not belong together.
    unrelated: tuple[str, ...] = ()
    pins: tuple[Spec, ...] = ()
    groups: GroupsQuestion = field(default_factory=GroupsQuestion)
    # What was typed on Predict, by kind of field and then by column. Dates are in ISO form.
    inputs: dict[str, dict[str, float | str | None]] = field(default_factory=dict)
    # A model file, which Predict and Monitor then use in place of the fit.
    saved_model: Origin | None = None
    batches: dict[Purpose, Origin] = field(default_factory=dict)

    @property
    def files(self) -> list[Origin]:
        return list(filter(None, [self.origin, self.saved_model, *self.batches.values()]))

    def afresh(self, origin: Origin, spec: Spec | None = None) -> "Project":
        """On another file. Only what is about no file carries over."""
        return Project(origin, spec, self.alpha, test_percent=self.test_percent, seed=self.seed)

    def with_spec(self, spec: Spec) -> "Project":
        """The new model is the one that predicts. Its x decide a split that was not chosen."""
        split = replace(self.split, among=None) if self.split and self.split.is_chosen else None
        return replace(self, spec=spec, split=split, saved_model=None)

    def with_all_rows_fitted(self) -> "Project":
        """Rows are left out by their place, which after another reading may be another row's."""
        pins = tuple(replace(pin, leave_out=()) for pin in self.pins)
        return replace(self, spec=self.spec and replace(self.spec, leave_out=()), pins=pins)

    def threshold(self, y: str, predicted: str) -> float:
        return self.thresholds.get(y, {}).get(predicted, THRESHOLD)

    def with_threshold(self, y: str, predicted: str, threshold: float) -> "Project":
        of_y = self.thresholds.get(y, {}) | {predicted: threshold}
        return replace(self, thresholds=self.thresholds | {y: of_y})

    def with_input(self, kind: str, name: str, value: float | str | None) -> "Project":
        of_kind = self.inputs.get(kind, {}) | {name: value}
        return replace(self, inputs=self.inputs | {kind: of_kind})
