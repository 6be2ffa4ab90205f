"""A few lines of Python that repeat the reading, the fit and the split."""

from typing import Any

from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.reading.origin import Origin


def script(origin: Origin, fit: Fit, validation: Validation | None, threshold: float = 0.5) -> str:
    """Every name and label goes in through `repr`, so none can become code."""
    spec = fit.spec
    lines = [
        "import regression_core as rc",
        "",
        _call("table = rc.read_table", repr(origin.name), **origin.options),
    ]
    if origin.keeps:
        lines.append(
            _call("table = rc.keep_rows", "table", *(f"rc.{keep!r}" for keep in origin.keeps))
        )
    lines.append(_call("fit = rc.fit", "table", y=spec.y, x=list(spec.x), **spec.options()))
    lines.append(
        "model = fit.model" + (f".with_threshold({threshold!r})" if threshold != 0.5 else "")
    )
    lines.append("print(fit.terms)")
    if validation:
        split = validation.split
        how = {"group": split.group} if split.group else {"order": split.order or False}
        lines.append(
            _call(
                "validation = rc.validate",
                "fit",
                test_share=validation.test_share,
                seed=split.seed,
                **how,
            )
        )
        lines.append("print(validation.test)")
    return "\n".join(lines) + "\n"


def _call(head: str, *code: str, **values: Any) -> str:
    arguments = [*code, *(f"{name}={value!r}" for name, value in values.items())]
    line = f"{head}({', '.join(arguments)})"
    return (
        line if len(line) <= 88 else f"{head}(\n" + "".join(f"    {a},\n" for a in arguments) + ")"
    )
