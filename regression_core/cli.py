"""The `regression-dashboard` command. The work is imported late, so that `--help` is instant."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import click

from regression_core.command.streams import fail, spell_out_missing_signs
from regression_core.defaults import ALPHA, TEST_SHARE, THRESHOLD
from regression_core.errors import RegressionError
from regression_core.modelling.spec import CurveName, Errors, Family, MethodName, SeasonName
from regression_core.version import VERSION

Command = Callable[..., Any]
INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)


@contextmanager
def _failing_plainly() -> Iterator[None]:
    """Left to Python or click, each of these would exit with 1, which means an alarm."""
    try:
        yield
    except RegressionError as error:
        from regression_core.command.terminal import explained

        fail(explained(error))
    except OSError as error:
        fail(str(error))
    except MemoryError:
        fail("There is not enough memory. Use fewer rows or columns.")
    except KeyboardInterrupt:
        fail("Interrupted.", 130)


class Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        spell_out_missing_signs()
        # On Windows, click would take the * in a column's name for a pattern of file names.
        options["windows_expand_args"] = False
        return super().main(*args, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failing_plainly():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failing_plainly():
            return super().invoke(ctx)


def _share(flag: str, default: float, help: str) -> Callable[[Command], Command]:
    def checked(_context: click.Context, _option: click.Parameter, share: float) -> float:
        if not 0 < share < 1:
            raise click.BadParameter(f"Give a number between 0 and 1, not {share:g}.")
        return share

    return click.option(flag, default=default, show_default=True, callback=checked, help=help)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _named(flag: str, name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    """A flag that may be repeated, each time as NAME=VALUE."""
    return click.option(flag, name, multiple=True, metavar=metavar, help=help)


reader_options = _together(
    _named("--answer", "answers", "KEY=CHOICE", "Answer a question about the file."),
    click.option("--separator", help="One character, or tab, comma, semicolon, bar or space."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--encoding", help="The text encoding, such as cp1251."),
    click.option("--header-row", type=int, help="The header's line, from 1; 0 for none."),
    click.option("--first-row", type=int, help="The line on which the data begins."),
    click.option("--last-row", type=int, help="The line on which the data ends."),
    _named("--name", "names", "COLUMN=NEW", "Give a column another name."),
    click.option("--sheet", help="The workbook's sheet."),
    click.option("--missing", multiple=True, metavar="CELL", help="A further missing marker."),
    _named("--type", "types", "COLUMN=TYPE", "Read a column as number, date or text."),
)
making_options = _together(
    click.option(
        "--stack", multiple=True, metavar="COLUMN", help="Stack it, or all of FIRST:LAST."
    ),
    click.option(
        "--names", "of_names", default="name", show_default=True, help="The stacked names' column."
    ),
    click.option(
        "--values",
        "of_values",
        default="value",
        show_default=True,
        help="The stacked cells' column.",
    ),
    _named("--add", "add", "NAME=FORMULA", "Add a column, after any stacking."),
)
model_options = _together(
    click.option("--family", type=click.Choice(get_args(Family))),
    _named("--degree", "degree", "COLUMN=N", "Fit a curve of this degree."),
    click.option("--log", multiple=True, metavar="COLUMN", help="Take its natural logarithm."),
    click.option(
        "--interaction", "interactions", multiple=True, nargs=2, metavar="A B", help="Add A × B."
    ),
    click.option(
        "--category", "categories", multiple=True, metavar="COLUMN", help="It holds codes."
    ),
    click.option(
        "--season",
        multiple=True,
        type=click.Choice(get_args(SeasonName)),
        help="Of the first date.",
    ),
    _named("--reference", "reference", "COLUMN=LEVEL", "The level that others are set against."),
    click.option("--weights", metavar="COLUMN", help="Precision weights."),
    click.option("--cluster", metavar="COLUMN", help="Its rows belong together."),
    click.option("--exposure", metavar="COLUMN", help="What a poisson count is per."),
    click.option("--trials", metavar="COLUMN", help="What a binomial y is out of."),
    click.option("--intercept/--no-intercept", default=True),
    click.option("--errors", type=click.Choice(get_args(Errors))),
    click.option("--method", type=click.Choice(get_args(MethodName))),
    click.option("--curve", type=click.Choice(get_args(CurveName)), help="A named curve of one x."),
    click.option("--alpha", type=float, help=f"The significance level.  [default: {ALPHA}]"),
)
split_options = _together(
    _share("--test-share", TEST_SHARE, "The share held out."),
    click.option("--seed", default=0, show_default=True, help="Picks the test rows."),
    click.option("--order", metavar="COLUMN", help="Hold out the last rows by this column."),
    click.option("--group", metavar="COLUMN", help="Hold out whole groups."),
    click.option("--random-split", is_flag=True, help="Split at random, even along a date."),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(VERSION, prog_name="regression-dashboard")
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port.  [default: a free one from 8501]"
)
@click.option("--browser/--no-browser", default=True, help="Open a browser on the dashboard.")
@click.pass_context
def main(context: click.Context, port: int | None, browser: bool) -> None:
    """With no command, open the dashboard.

    Exits with 0; with 1 where `monitor` raises an alarm; with 2 on bad input or a failed write.
    """
    # NumPy's allocator for Arrow too, so that either can use what the other has freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if context.invoked_subcommand is None:
        from regression_core.command.launch import launch

        launch(port, browser)
    else:
        # The libraries load many objects that never die, which the collector need not look over.
        gc.set_threshold(100_000)


@main.command()
@click.argument("file", type=INPUT)
@click.option("--y", required=True, metavar="COLUMN", help="The column to predict.")
@click.option(
    "--x", required=True, multiple=True, metavar="COLUMN", help="A column to predict from."
)
@json_option
@click.option("--save", type=OUTPUT, help="Write the model file here.")
@click.option("--report", type=OUTPUT, help="Write an HTML report here.")
@_share("--threshold", THRESHOLD, "With two classes, where to decide.")
@making_options
@model_options
@split_options
@reader_options
def fit(**flags: Any) -> None:
    """Fit y on x, and test the fit on held-out rows."""
    from regression_core.command.jobs import run_fit

    run_fit(**flags)


@main.command()
@click.argument("model", type=INPUT)
@click.argument("file", type=INPUT)
@click.option("--output", type=OUTPUT, help="Write a .csv or .xlsx here, not to standard output.")
@reader_options
def predict(**flags: Any) -> None:
    """Repeat each row of FILE as CSV, with its prediction."""
    from regression_core.command.jobs import run_predict

    run_predict(**flags)


@main.command()
@click.argument("model", type=INPUT)
@click.argument("file", type=INPUT)
@json_option
@reader_options
@click.pass_context
def monitor(context: click.Context, /, **flags: Any) -> None:
    """Check a saved model against the newer rows in FILE."""
    from regression_core.command.jobs import run_monitor

    context.exit(int(run_monitor(**flags)))
