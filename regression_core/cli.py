"""The `regression-dashboard` command. The work is imported late, so that `--help` is instant."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

import click

from regression_core.command.streams import fail, spell_out_missing_signs
from regression_core.defaults import ALPHA, TEST_SHARE, THRESHOLD
from regression_core.errors import RegressionError
from regression_core.modelling.spec import CurveName, Errors, Family, MethodName, SeasonName
from regression_core.version import VERSION

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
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


def _share(flag: str, default: float, help: str) -> Decorator:
    def checked(_context: click.Context, _option: click.Parameter, share: float) -> float:
        if not 0 < share < 1:
            raise click.BadParameter(f"Give a number between 0 and 1, not {share:g}.")
        return share

    return click.option(flag, default=default, callback=checked, help=help)


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _option(flags: str, takes: object, help: str | None = None, **more: Any) -> Decorator:
    """`takes` is what the help shows for its value, or a `Literal` of the choices."""
    kind = {"type": click.Choice(get_args(takes))} if get_args(takes) else {"metavar": takes}
    return click.option(*flags.split(), help=help, **kind, **more)


_repeated = partial(_option, multiple=True)
reader_options = _together(
    _repeated("--answer answers", "KEY=CHOICE", "Answer a question about the file."),
    _option("--separator", "MARK", "One character, or tab, comma, semicolon, bar or space."),
    _option("--decimal", Literal[".", ","], "The decimal mark."),
    _option("--encoding", "NAME", "The text encoding, such as cp1251."),
    _option("--header-row", "LINE", "The header's line, from 1; 0 for none.", type=int),
    _option("--first-row", "LINE", "The line on which the data begins.", type=int),
    _option("--last-row", "LINE", "The line on which the data ends.", type=int),
    _repeated("--name names", "COLUMN=NEW", "Give a column another name."),
    _option("--sheet", "NAME", "The workbook's sheet."),
    _repeated("--missing", "CELL", "A further missing marker."),
    _repeated("--type types", "COLUMN=TYPE", "Read a column as number, date or text."),
)
making_options = _together(
    _repeated("--stack", "COLUMN", "Stack it, or all of FIRST:LAST."),
    _option("--names of_names", "NAME", "The stacked names' column.", default="name"),
    _option("--values of_values", "NAME", "The stacked cells' column.", default="value"),
    _repeated("--add", "NAME=FORMULA", "Add a column, after any stacking."),
)
model_options = _together(
    _option("--family", Family),
    _repeated("--degree", "COLUMN=N", "Fit a curve of this degree."),
    _repeated("--log", "COLUMN", "Take its natural logarithm."),
    _repeated("--interaction interactions", "A B", "Add A × B.", nargs=2),
    _repeated("--category categories", "COLUMN", "It holds codes."),
    _repeated("--season", SeasonName, "Of the first date."),
    _repeated("--reference", "COLUMN=LEVEL", "The level that others are set against."),
    _option("--weights", "COLUMN", "Precision weights."),
    _option("--cluster", "COLUMN", "Its rows belong together."),
    _option("--exposure", "COLUMN", "What a poisson count is per."),
    _option("--trials", "COLUMN", "What a binomial y is out of."),
    click.option("--intercept/--no-intercept", default=True),
    _option("--errors", Errors),
    _option("--method", MethodName),
    _option("--curve", CurveName, "A named curve of one x."),
    _option("--alpha", "FLOAT", f"The significance level.  [default: {ALPHA}]", type=float),
)
split_options = _together(
    _share("--test-share", TEST_SHARE, "The share held out."),
    click.option("--seed", default=0, help="Picks the test rows."),
    _option("--order", "COLUMN", "Hold out the last rows by this column."),
    _option("--group", "COLUMN", "Hold out whole groups."),
    click.option("--random-split", is_flag=True, help="Split at random, even along a date."),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(cls=Commands, invoke_without_command=True, context_settings={"show_default": True})
@click.version_option(VERSION, prog_name="regression-dashboard")
@_option("--port", "PORT", "By default, a free one from 8501.", type=click.IntRange(1, 65535))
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
@_option("--y", "COLUMN", "The column to predict.", required=True)
@_repeated("--x", "COLUMN", "A column to predict from.", required=True)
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
