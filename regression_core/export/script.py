"""A few lines of Python that repeat the reading, the fit and the split."""

from typing import Any

from regression_core.defaults import ALPHA, THRESHOLD
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.reading.origin import Origin
from regression_core.reading.steps import Added, Step


def script(origin: Origin | None, fit: Fit, validation: Validation | None) -> str:
    """Every name and label goes in through `repr`, so none can become code."""
    spec = fit.spec
    lines = ["import regression_core as rc", ""]
    if origin:
        lines.append(_call("table = rc.read_table", repr(origin.name), **origin.options))
        lines += map(_step, origin.steps)
    if origin and origin.keeps:
        keeps = (f"rc.{keep!r}" for keep in origin.keeps)
        lines.append(_call("table = rc.keep_rows", "table", *keeps))
    options = spec.options()
    if fit.alpha != ALPHA:
        options["alpha"] = fit.alpha
    if fit.threshold not in (None, THRESHOLD):
        options["threshold"] = fit.threshold
    lines.append(_call("fit = rc.fit", "table", y=spec.y, x=list(spec.x), **options))
    lines.append("model = fit.model")
    lines.append("print(fit.terms)")
    if validation:
        split = validation.split
        how: dict[str, Any] = {"test_share": validation.test_share, "seed": split.seed}
        how |= {} if split.among is None else {"among": list(split.among)}
        how |= {"group": split.group} if split.group else {"order": split.order or False}
        lines.append(_call("validation = rc.validate", "fit", **how))
        lines.append("print(validation.test)")
    return "\n".join(lines) + "\n"


def _step(step: Step) -> str:
    if isinstance(step, Added):
        return _call("table = rc.add_column", "table", repr(step.name), repr(step.formula))
    columns = repr(list(step.columns))
    return _call("table = rc.stack", "table", columns, names=step.names, values=step.values)


def _call(head: str, *code: str, **values: Any) -> str:
    arguments = [*code, *(f"{name}={value!r}" for name, value in values.items())]
    if len(line := f"{head}({', '.join(arguments)})") <= 88:
        return line
    return f"{head}(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"
