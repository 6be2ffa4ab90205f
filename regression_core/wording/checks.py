"""The assumption checks in words: what was found, and what goes wrong if one fails."""

from regression_core.judging.diagnosis import LEVEL, Check, Diagnosis
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import number, p_equals, p_value, percent

TITLES = {
    "linearity": "Straight-line relation",
    "normality": "Normal errors",
    "independence": "Independent errors",
    "equal_variance": "Equal variance",
    "influence": "No overbearing rows",
    "collinearity": "No collinearity",
}
FAULTS = {
    "linearity": "a bend",
    "normality": "errors that are not normal",
    "independence": "errors that follow each other",
    "equal_variance": "unequal scatter",
    "influence": "an overbearing row",
    "collinearity": "overlapping columns",
}
HARMS = {
    "linearity": "If the relation bends, predictions run high in some places and low in others.",
    "normality": "If errors are skewed or often extreme, the range for one new y is wrong.",
    "independence": "If neighbouring rows' errors are alike, p-values and intervals are too sure.",
    "equal_variance": "If the scatter changes along the line, p-values and ranges are wrong.",
    "influence": "If a single row steers the line, the finding is about that row alone.",
    "collinearity": "If columns nearly repeat each other, their own slopes cannot be told apart.",
}
_REASONS = {
    "few_rows": "There are too few rows to tell.",
    "exact": "The fit is exact, so there are no errors to look at.",
    "sorted_by_y": "The rows are sorted by y, which makes neighbours alike whatever their errors.",
}
_ALLOWANCES = {
    "normality": "The robust line does not rest on this.",
    "independence": "Newey-West errors allow for it in p-values and in the range for the line.",
    "equal_variance": (
        "Robust errors allow for it in p-values and in the range for the line, but not in the "
        "range for one new y."
    ),
}


def applicable(diagnosis: Diagnosis) -> dict[str, Check]:
    return {name: c for name, c in diagnosis.checks.items() if c.reason != "not_applicable"}


def outcome(name: str, check: Check) -> Message:
    """The verdict as its title, and what was measured as its text."""
    if check.passed is None:
        return Message("info", _REASONS[str(check.reason)], "Cannot tell")
    found = _measured(name, check)
    if check.passed and name != "collinearity":
        if check.p_value < LEVEL:
            found += " That is too little to matter."
        elif check.p_value < 0.05 or (name == "influence" and check.size > 1):
            found += f" Checks go by the {LEVEL} level, at which chance can explain that."
    if check.allowed_for:
        return Message("info", f"{found} {_ALLOWANCES[name]}", "Allowed for")
    return Message("good", found, "Passes") if check.passed else Message("warn", found, "Fails")


def _measured(name: str, check: Check) -> str:
    size, chance = check.size, p_equals(check.p_value)
    tails = "heavy" if check.heavy_tails else "ordinary"
    if name == "influence" and size == float("inf"):
        return "One row alone decides a term: it has leverage 1."
    if name == "collinearity" and size < 1 + 1e-9:
        return "No column overlaps with another."
    return {
        "linearity": f"Added curves explain {percent(size)} of the squared error ({chance}).",
        "normality": f"The errors have skew {number(size)} and {tails} tails ({chance}).",
        "independence": f"Neighbouring rows' errors correlate at {number(size)} ({chance}).",
        "equal_variance": f"The error variance changes by {percent(size)} with x ({chance}).",
        "influence": f"The largest Cook's distance is {number(size)}; over 1 is a strong pull.",
        "collinearity": f"The largest VIF is {number(size)}, for {check.column}; 10 is too high.",
    }[name]


def summary(diagnosis: Diagnosis) -> Message:
    checks = applicable(diagnosis)
    noun = "checks" if len(checks) > 1 else "check"
    if failed := [FAULTS[name] for name in diagnosis.failed]:
        verb = "fail" if len(failed) > 1 else "fails"
        return Message(
            "warn", f"{len(failed)} of {len(checks)} {noun} {verb}: {', '.join(failed)}."
        )
    passed = sum(check.passed is True for check in checks.values())
    if passed == len(checks):
        return Message(
            "good",
            f"All {passed} checks pass." if passed > 1 else "The one check that applies passes.",
        )
    allowed = sum(check.allowed_for for check in checks.values())
    unsure = len(checks) - passed - allowed
    rest = [f"{allowed} allowed for"] * bool(allowed) + [f"{unsure} cannot tell"] * bool(unsure)
    return Message("info", f"No check fails: {passed} passed, {', '.join(rest)}.")


def classic(diagnosis: Diagnosis) -> list[Stat]:
    """The statistics of a textbook summary, less those that this model has none of."""
    labels = {
        "durbin_watson": "Durbin-Watson",
        "omnibus": "Omnibus",
        "jarque_bera": "Jarque-Bera",
        "breusch_pagan": "Breusch-Pagan",
        "skew": "Skew",
        "kurtosis": "Kurtosis",
        "condition_number": "Condition number",
    }
    tests, stats = diagnosis.tests, []
    for key, label in labels.items():
        if tests[key] == tests[key]:
            stats.append(Stat(label, number(tests[key]), HELP[label]))
            if f"{key}_p_value" in tests:
                stats.append(Stat(f"{label} p", p_value(tests[f"{key}_p_value"]), HELP[label]))
    return stats
