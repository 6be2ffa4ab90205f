"""Writing a file whole or not at all."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from regression_core.errors import RegressionError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete.

    A pipe or a device is written to as it is.
    """
    target = Path(path)
    try:
        with target.open("ab") if is_stream(target) else _draft_of(target.resolve()) as file:
            yield file
    except OSError as error:
        raise RegressionError(f"“{path}” cannot be written: {error.strerror}.") from None


def is_stream(path: Path) -> bool:
    # /dev/stdout may lead to a plain file, which the shell holds open.
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/"))
    return is_descriptor or (path.exists() and not path.is_file())


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    """With the owner and the permissions of the file that it replaces, and never wider ones."""
    old = target.stat() if target.exists() else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
            yield file
        if old:
            if sys.platform != "win32":
                with suppress(PermissionError):
                    os.chown(draft, -1, old.st_gid)
                    os.chown(draft, old.st_uid, -1)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
