"""What the search for a better model found."""

from regression_core.checks.diagnosis import diagnose
from regression_core.judging.suggestion.contest import CLOSE
from regression_core.judging.suggestion.search import Suggestion
from regression_core.judging.suggestion.training import LEAK
from regression_core.modelling.counting import plainly_suited
from regression_core.modelling.curves.shapes import SHAPES
from regression_core.modelling.spec import SIZE_OF, Spec
from regression_core.phrases import counted, joined
from regression_core.wording.equation import describe
from regression_core.wording.messages import Message
from regression_core.wording.numbers import number
from regression_core.wording.validation import score_name


def saving(found: Suggestion) -> float:
    """The share of the present model's test error that the suggested one saves."""
    loss = found.validation.fit.mean.LOSS
    return 1 - found.test[loss] / found.present[loss] if found.present[loss] else 0


def headline(found: Suggestion) -> Message:
    fit, loss = found.validation.fit, found.validation.fit.mean.LOSS
    test, present, baseline = (number(s[loss]) for s in (found.test, found.present, found.baseline))
    rows, order = int(found.present["n"]), found.validation.split.order
    which = f"the latest {counted(rows)} by {order}" if order else counted(rows, "test row")
    scored = f"On {which}, which the search never saw,"
    yours = f"{scored} your {score_name(loss)} is {present}, against {baseline} with no x."
    match found.finding:
        case "nothing":
            text = f"No column clearly helps to predict {fit.spec.y}, yours included. {yours}"
            return Message("info", text, "Nothing to suggest.")
        case "overruled":
            text = f"Another looked better on the training rows, but did worse when tested. {yours}"
            return Message("info", text, "Keep your model.")
        case "keep":
            is_line = _is_straight(fit.spec) and fit.mean.FAMILY == "linear"
            # A few latest rows cannot vouch for a line through time.
            is_line &= not (fit.encoding.categories or order)
            is_line = is_line and not plainly_suited(fit.spec, fit.source)
            is_line = is_line and not diagnose(fit).checks["linearity"].is_alarm
            text = f"No other columns, curves or flexible model predict clearly better. {yours}"
            return Message("good", text, "A line is right." if is_line else "Keep your model.")
        case "better":
            text = f"{scored} the {score_name(loss)} is {test}, against {present} for your model."
            if (saved := saving(found)) > CLOSE:
                return Message("good", text, f"{min(saved, 0.99):.0%} less error.")
            if found.spec and found.spec.method == "forecast":
                text += " One stretch is too noisy to choose by, and on most series it does better."
                return Message("info", text, "A forecast is the safer choice.")
            if saved >= 0:
                return Message("info", text, "About as good as yours.")
            text += " It did better on the training rows, but these do not bear that out."
            return Message("warn", text, "No clear gain.")


def _is_straight(spec: Spec) -> bool:
    shapes = {"method", "degree", "log", "interactions", "curve", "season"}
    return shapes.isdisjoint(spec.options()) and spec.family not in SIZE_OF


def suggested(spec: Spec) -> str:
    """The model, and why it is of this kind."""
    if spec.method == "flexible":
        return (
            f"The flexible model, on {joined(spec.x, 6)}. It finds its own curves and uses rows "
            "with gaps, and no plain model did as well."
        )
    if spec.family in SIZE_OF:
        bounds = "above zero" if spec.family == "poisson" else "between none and all"
        return f"{describe(spec, 9)}. Its effects are ratios, and its predictions stay {bounds}."
    if spec.curve:
        noun = SHAPES[spec.curve].noun
        return f"{noun[0].upper()}{noun[1:]}, on {spec.x[0]}. Nothing else does clearly better."
    if spec.method == "forecast":
        return (
            f"A forecast, on {joined(spec.x, 6)}. It starts from the latest level, finds any "
            "season, and lets the trend fade."
        )
    why = "no curve does clearly better" if _is_straight(spec) else "nothing simpler is as good"
    return f"{describe(spec, 9)}. It is a plain regression: {why}."


def warnings(found: Suggestion) -> list[Message]:
    """Several columns together can leak y, as its parts do."""
    own = found.validation.fit.spec
    new = [name for name in (found.spec or own).x if name not in own.x]
    # With an exposure or trials, R² is high for their sake alone.
    if (
        new
        and not (found.spec or own).size
        and found.present.get("r_squared", 1) < LEAK < found.test["r_squared"]
    ):
        text = f"Is {own.y} worked out from {joined(new, 4)}? Use only what is known before it is."
        return [Message("warn", text, "It fits all but exactly.")]
    return []
