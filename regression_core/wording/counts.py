"""Why a count or a share is offered a model of its own."""

from regression_core.modelling.spec import Spec


def better_suited(spec: Spec) -> tuple[str, str]:
    """Why a line does not suit this y, and what the button that leads to this model says."""
    if spec.trials:
        why = f"{spec.y} looks like so many out of {spec.trials}, which a line ignores."
        return why, "Model it as a share"
    if spec.exposure:
        why = f"{spec.y} looks like a count that grows with {spec.exposure}, so compare its rates."
        return why, "Model it as a rate"
    if spec.family == "poisson":
        return f"{spec.y} looks like a count, and a line can run below zero.", "Model it as a count"
    return f"{spec.y} looks like a share, and a line can leave 0 to 1.", "Model it as a share"
