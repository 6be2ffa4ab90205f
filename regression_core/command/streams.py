"""Standard output and standard error, which may be full, closed or in a narrow encoding."""

import codecs
import io
import sys
from contextlib import suppress
from typing import NoReturn

import click

from regression_core.errors import RegressionError

_ASCII_SIGNS = str.maketrans(
    dict(zip("−—×·“”′⁻", '--**""\'-', strict=True))
    | {sign: f"^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {"±": "+/-", "∞": "inf", "…": "...", "χ": "chi", "η": "eta"}
)


def spell_out_missing_signs() -> None:
    """What the encoding lacks is printed in ASCII: − as -, and a letter as its escape."""

    def spelled(error: UnicodeError) -> tuple[bytes, int]:
        assert isinstance(error, UnicodeEncodeError)
        signs = error.object[error.start : error.end].translate(_ASCII_SIGNS)
        return signs.encode("ascii", "backslashreplace"), error.end

    codecs.register_error("spelled", spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled")


def write(content: str | bytes) -> None:
    """All of it to standard output, or an error."""
    if sys.stdout is None:
        raise RegressionError("Standard output cannot be written: it is closed.")
    if isinstance(content, str):
        content = content.encode(sys.stdout.encoding, sys.stdout.errors or "strict")
    rest = memoryview(content)
    try:
        # An unbuffered stream may take only a part, and says so only in its result.
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        raise RegressionError(f"Standard output cannot be written: {error.strerror}.") from None


def fail(message: str, code: int = 2) -> NoReturn:
    with suppress(OSError):
        click.echo(f"Error: {message}", err=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            # Python would flush it again on its way out, and exit with 120.
            with suppress(OSError):
                stream.close()
    sys.exit(code)
