"""The one owner of session state. It decides what is stale, and holds nothing across visitors."""

import gc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeVar

import streamlit as st

import regression_core as rc
from regression_core.columns.choices import Column, columns_of, opening_choice
from regression_core.judging.diagnosis import Diagnosis
from regression_core.judging.splits import time_column
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import fit_spec
from regression_core.reading.origin import Origin

Result = TypeVar("Result")
_serial = count()
# The slots that a change of model keeps. The others may hold the fit that is being replaced.
_FREE_OF_THE_FIT = {"columns", "summary", "correlations", "scoring", "monitoring"}


@dataclass(frozen=True, eq=False)
class Dataset:
    """A file as read with its options. `id` is new for every reading, and keys what follows."""

    origin: Origin
    whole: rc.Table
    table: rc.Table
    id: int = field(default_factory=lambda: next(_serial))

    @classmethod
    def read(cls, origin: Origin, filters: list[rc.Keep]) -> "Dataset":
        """With those of the filters that this reading has the columns and the rows for."""
        with st.spinner("Reading the file…"):
            whole = table = rc.read_table(origin.content, **origin.options)
        keeps = []
        for keep in filters:
            with suppress(rc.RegressionError):
                table = rc.keep_rows(table, keep)
                keeps.append(keep)
        return cls(replace(origin, keeps=tuple(keeps)), whole, table)

    def suits(self, spec: rc.Spec) -> bool:
        return set(spec.columns) <= set(self.table.frame.columns)


@dataclass(frozen=True)
class Change:
    """A one-click change to the model, which can be undone."""

    label: str
    before: rc.Spec
    split: tuple[str, str | None]


@dataclass
class Workspace:
    data: Dataset | None = None
    # These three outlast a reading that lacks their columns, such as one by a wrong separator.
    spec: rc.Spec | None = None
    filters: list[rc.Keep] = field(default_factory=list)
    pinned: list[rc.Spec] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # A model from a file, which Predict and Monitor then use in place of the fit.
    loaded_model: rc.Model | None = None
    # Newer rows, by what they are for: scoring or monitoring.
    batches: dict[str, Origin] = field(default_factory=dict)
    # Widgets' values that are about the present file. `settings` outlive it.
    choices: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=lambda: {"share": 20, "seed": 0})
    problem: str | None = None
    memo: dict[str, tuple[object, Any]] = field(default_factory=dict)


def workspace() -> Workspace:
    held: Workspace = st.session_state.setdefault("workspace", Workspace())
    return held


def remember(slot: str, key: object, work: Callable[[], Result], doing: str = "Working") -> Result:
    """`work`'s result for this key and the present data. A slot lets go of what it replaces."""
    space = workspace()
    key = space.data and space.data.id, key
    held = space.memo.get(slot)
    if held is None or held[0] != key:
        space.memo.pop(slot, None)
        del held
        with st.spinner(f"{doing}…", show_time=True):
            held = space.memo[slot] = key, work()
    result: Result = held[1]
    return result


def holds(slot: str, key: object) -> bool:
    held = workspace().memo.get(slot)
    return held is not None and held[0] == (dataset().id, key)


def bound(name: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands the user's changes to `store`."""
    key = f"widget {name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": attempt(lambda: store(st.session_state[key]))}


def choice(name: str, default: Any, options: Any = None) -> dict[str, Any]:
    """Arguments for a widget whose value survives other pages, but not another file."""
    choices = workspace().choices
    return bound(name, chosen(name, default, options), lambda new: choices.update({name: new}))


def chosen(name: str, default: Any, options: Any = None) -> Any:
    value = workspace().choices.get(name, default)
    return value if options is None or value in options else default


def setting(name: str) -> dict[str, Any]:
    settings = workspace().settings
    return bound(name, settings[name], lambda new: settings.update({name: new}))


def attempt(action: Callable[[], object]) -> Callable[[], None]:
    """A callback whose refusal changes nothing, and is shown at the top of the page."""

    def callback() -> None:
        try:
            action()
        except rc.RegressionError as error:
            workspace().problem = str(error)

    return callback


def put_off(action: Callable[[], object]) -> None:
    """Slow work from a callback. A click that cuts this run short leaves it for the next."""
    st.session_state["put off"] = action


def catch_up() -> None:
    if action := st.session_state.get("put off"):
        try:
            attempt(action)()
        except Exception:
            # A fault must not come back on every run. Being cut short is no Exception.
            del st.session_state["put off"]
            raise
        del st.session_state["put off"]


def take_problem() -> str | None:
    space = workspace()
    problem, space.problem = space.problem, None
    return problem


def let_go() -> None:
    """Free a file or fit that was replaced: a page's earlier runs hold it in reference cycles."""
    space = workspace()
    present = space.data and space.data.id, space.spec and replace(space.spec, alpha=0.05)
    if st.session_state.setdefault("tidied for", present) != present:
        st.session_state["tidied for"] = present
        gc.collect()


def open_file(origin: Origin, spec: rc.Spec | None = None) -> None:
    """Start afresh on a file. A corrected file of the same name keeps what was chosen."""
    old = workspace()
    new = Workspace(spec=spec, settings=old.settings)
    if spec is None and origin.is_users_file and old.data and old.data.origin.name == origin.name:
        new.spec, new.filters, new.pinned, new.choices = (
            old.spec,
            old.filters,
            old.pinned,
            old.choices,
        )
        _forget_rows(new)
    new.data = Dataset.read(origin, new.filters)
    st.session_state["workspace"] = new


def read_again(origin: Origin) -> None:
    """The same file with other options."""
    space, old = workspace(), dataset()
    new = space.data = Dataset.read(origin, space.filters)
    space.changes, space.memo = [], {}
    same_sheet = origin.options.get("sheet") == old.origin.options.get("sheet")
    if not same_sheet or new.whole.lines.tobytes() != old.whole.lines.tobytes():
        _forget_rows(space)


def _forget_rows(space: Workspace) -> None:
    """Rows were left out by their place, which may now be another row's."""
    space.spec = space.spec and replace(space.spec, leave_out=())
    space.pinned = [replace(spec, leave_out=()) for spec in space.pinned]


def keep_rows(keeps: list[rc.Keep]) -> None:
    space, data = workspace(), dataset()
    origin = replace(data.origin, keeps=tuple(keeps))
    space.data = Dataset(origin, data.whole, rc.keep_rows(data.whole, *keeps))
    space.filters, space.changes, space.memo = keeps, [], {}


def dataset() -> Dataset:
    data = workspace().data
    assert data is not None
    return data


def columns() -> list[Column]:
    return remember("columns", None, lambda: columns_of(dataset().table))


def spec() -> rc.Spec:
    if (own := workspace().spec) and dataset().suits(own):
        return own
    if (opening := opening_choice(columns())) is None:
        dataset().table.require_settled(dataset().table.frame.columns)
        raise rc.RegressionError(
            "A fit needs two columns that vary, and this file has fewer. Check on Upload that it "
            "was split into columns as you meant."
        )
    return rc.Spec(opening[0], opening[1:])


def set_spec(new: rc.Spec, change: Change | None = None) -> None:
    """Another model. Only one-click changes in a row can be undone one by one."""
    space = workspace()
    if replace(new, alpha=spec().alpha) != spec():
        space.changes = [*space.changes, change] if change else []
        space.loaded_model = None
        space.memo = {slot: held for slot, held in space.memo.items() if slot in _FREE_OF_THE_FIT}
    space.spec = new


def apply(label: str, new: rc.Spec) -> None:
    """A one-click change. If it cannot be fitted, the model stays and the page says why."""

    def change() -> None:
        key = replace(new, alpha=fit_key().alpha)
        with st.spinner("Fitting…"):
            fitted = fit_spec(dataset().table, key)
        set_spec(new, Change(label, fit_key(), split_choice()))
        remember("fit", key, lambda: fitted)

    attempt(change)()


def undo() -> None:
    space = workspace()
    if space.changes:
        *earlier, last = space.changes
        set_spec(replace(last.before, alpha=spec().alpha))
        space.changes = earlier


def fit_key() -> rc.Spec:
    """What a fit depends on. The significance level is not part of it."""
    return replace(spec(), alpha=0.05)


def fit() -> rc.Fit:
    fitted = remember("fit", fit_key(), lambda: fit_spec(dataset().table, fit_key()), "Fitting")
    return fitted.at_level(spec().alpha)


def diagnosis() -> Diagnosis:
    fitted = fit()
    return remember("diagnosis", fit_key(), lambda: rc.diagnose(fitted), "Checking")


def split_choice() -> tuple[str, str | None]:
    """“random”, “order” or “group”, with its column. Until the user chooses, it follows the x."""
    way, column = chosen("split", (None, None))
    if way and column in (None, *dataset().table.frame.columns):
        return way, column
    if changes := workspace().changes:  # before and after are tested on the same rows
        return changes[0].split
    time = time_column(fit())
    return ("order", time) if time else ("random", None)


def split() -> dict[str, Any]:
    """`seed`, `order` and `group`, as the core takes them."""
    way, column = split_choice()
    return {
        "seed": workspace().settings["seed"],
        "order": way == "order" and column,
        "group": column if way == "group" else None,
    }


def test_share() -> float:
    return float(workspace().settings["share"] / 100)


def validation() -> Validation:
    fitted, share, how = fit(), test_share(), split()
    key = fit_key(), share, how
    found = remember("validation", key, lambda: rc.validate(fitted, share, **how), "Refitting")
    return found.at_level(fitted.spec.alpha)


def validation_before() -> Validation:
    """The model before the last one-click change, on the present split."""
    before, share, how = workspace().changes[-1].before, test_share(), split()
    fitted = remember("fit before", before, lambda: fit_spec(dataset().table, before))
    return remember(
        "validation before", (before, share, how), lambda: rc.validate(fitted, share, **how)
    )


def threshold() -> float:
    return float(chosen(threshold_name(), 0.5))


def threshold_name() -> str:
    """A threshold belongs to one class of one y."""
    return f"threshold {spec().y} {spec().reference.get(spec().y)}"


def model() -> rc.Model:
    if (loaded := workspace().loaded_model) is not None:
        return loaded
    fitted = fit()
    remember("model", fit_key(), lambda: fitted.model, "Preparing the model")
    return fitted.model.with_threshold(threshold())


def model_key() -> object:
    return workspace().loaded_model or (spec(), threshold())


def load_model(content: bytes | None) -> None:
    space = workspace()
    space.loaded_model = None if content is None else rc.load_model(content)
    space.choices = {k: v for k, v in space.choices.items() if not k.startswith("input ")}
