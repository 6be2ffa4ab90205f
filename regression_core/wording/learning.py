"""What the experiments say: never more than three sentences each."""

from regression_core.learning.descent import Descent
from regression_core.learning.overfitting import ValidationCurve
from regression_core.learning.points import Points
from regression_core.learning.squares import Squares
from regression_core.phrases import counted, listed
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import number, percent

RATE_HELP = "How long each step downhill is, for a given steepness of the loss."
DEGREE_HELP = "The highest power of x: 1 is a straight line, and each further one allows a bend."
PLOTTING = (
    "These four sets share their means, their r and their line, yet the line is a fair summary "
    "of the first alone. Numbers cannot show a curve or a stray row, so look at the points and "
    "at the checks before you trust a fit."
)
ANSCOMBE_CREDIT = "Data: F. J. Anscombe, “Graphs in Statistical Analysis”, 1973."


def provenance(points: Points, has_data: bool) -> str:
    if points.out_of is None and has_data:
        return "Made-up rows, as the y and x chosen on Fit are not two numbers with enough values."
    if points.out_of is None:
        return "Made-up rows. Upload a file to play with your own."
    rows = f"your {points.out_of:,} rows"
    if len(points.y) < points.out_of:
        rows = f"{len(points.y)} of {rows}, picked at random"
    without = f", without the {counted(points.left_out)} that you left out" * bool(points.left_out)
    return f"{points.y_name} against {points.x_name}, on {rows}{without}."


def height_label(points: Points, pivot: float) -> str:
    return f"Height at {points.x_name} = {number(pivot, 12)}" if pivot else "Intercept"


def squares_panel(squares: Squares) -> list[Stat]:
    total = "The same sum for a flat line at the mean of y, which ignores x."
    return [
        Stat("Squares about your line", number(squares.rss), HELP["RSS"]),
        Stat("Squares about the mean", number(squares.tss), total),
        Stat("R² of your line", number(squares.r_squared), HELP["R²"]),
    ]


def of_squares(squares: Squares) -> Message:
    rule = (
        "Each square stands on one row's miss, and least squares makes their total area smallest."
    )
    if squares.r_squared < 0:
        share = "Your line leaves more area than the mean does, so its R² is below zero."
    else:
        share = (
            f"Your line removes {percent(squares.r_squared)} of the mean's area: that is its R²."
        )
    if squares.is_best:
        return Message("good", f"{rule} {share}", "This is the best line.")
    return Message(
        "info", f"{rule} {share}", f"Can you get the sum down to {number(squares.least_rss)}?"
    )


def of_descent(descent: Descent) -> Message:
    rule = (
        "Each step moves the line the way in which the loss, its mean squared error, falls fastest."
    )
    steps = len(descent.losses) - 1
    last, least = number(descent.losses[-1]), number(descent.least_loss)
    if descent.outcome == "diverged":
        text = (
            "Each step overshoots the lowest point by more than the one before, so the loss has "
            f"grown from {number(descent.losses[0])} to {last}. Lower the learning rate."
        )
        return Message("warn", text, "It diverges.")
    if descent.outcome == "unfinished":
        text = f"{rule} The loss is {last}, and least squares reaches {least}: try another rate."
        return Message("info", text, f"Not there after {steps} steps.")
    text = f"{rule} It settles at {least}, which least squares finds in one go."
    return Message("good", text, f"It reaches the least-squares line in {descent.arrived} steps.")


def of_summary(summary: dict[str, float]) -> str:
    mean_x, mean_y, r, intercept, slope = summary.values()
    return f"Means {mean_x:.1f} and {mean_y:.1f}, r = {r:.2f}, y = {intercept:.1f} + {slope:.1f} x"


def of_checks(failed: list[str]) -> Message:
    """`failed` are the checks' titles."""
    if failed:
        return Message("warn", f"Fails {listed(failed)}.")
    return Message("good", "No check fails.")


def of_degree(validation: ValidationCurve, degree: int) -> Message:
    train, test = number(validation.train[degree - 1]), number(validation.test[degree - 1])
    errors = f"The RMSE is {train} on the training rows and {test} on unseen rows."
    rule = "A higher degree never fits the training rows worse, so only the test rows can judge it."
    best = f"degree {validation.best_degree}"
    match validation.finding(degree):
        case "best":
            return Message("good", f"{errors} {rule}", "About as good as it gets here.")
        case "no_better":
            return Message("info", f"{errors} {rule}", f"The simpler {best} does about as well.")
        case "underfits":
            return Message("info", f"{errors} {rule}", f"Too stiff: {best} predicts better.")
        case "overfits":
            cause = f"The curve follows the training rows' noise, and {best} predicts better."
            return Message("warn", f"{errors} {cause}", "Overfitted.")
