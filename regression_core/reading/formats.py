"""Which format a file has, by its first bytes, and the file inside a packed one."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.reading import limits
from regression_core.reading.log import Log

ZIP, COMPOUND_FILE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_STATED = {
    rb"PAR1[\x15\x19]": ("a Parquet file", "parquet"),
    rb"\$FL[23]@": ("an SPSS file", "sav"),
    rb"<stata_dta>|[\x68-\x73][\1\2]\x01\0": ("a Stata file", "dta"),
    rb"\0{12}\xc2\xea\x81\x60": ("a SAS file", "sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("a SAS transport file", "xport"),
    rb'(\xef\xbb\xbf|\xff\xfe)?[\s\0]*(\{[\s\0]*"|\[[\s\0]*[\[{])': ("a JSON file", "json"),
}
# The formats for data that puremagic does not know.
_UNREAD = {
    rb"RD[XA][23]\n|X\n\0\0\0": "R data file",
    rb"ARROW1\0|FEA1\0": "Feather file",
    rb"ORC\n": "ORC file",
    rb"MATLAB \d\.\d MAT": "MATLAB file",
    rb"\x89HDF|CDF[\1\2\5]": "HDF5 or NetCDF file",
    rb"\x93NUMPY": "NumPy file",
    rb"Obj\x01": "Avro file",
    rb"%PDF-": "PDF document",
}
_DOCUMENTS = {"word": "Word document", "ppt": "PowerPoint file", "Index": "Numbers or Pages file"}
_TABLE_NAME = re.compile(r"(?i).*\.([ct]sv|xlsx?|ods|parquet|jsonl?|z?sav|dta|sas7bdat|xpt)")


def unpacked(raw: bytes, log: Log) -> bytes:
    """The file itself, out of any packing."""
    if raw.startswith(b"\x1f\x8b"):
        log.decisions.append("The file was unpacked from gzip.")
        with unless_damaged("a gzip file"):
            return limits.read_unpacked(gzip.GzipFile(fileobj=io.BytesIO(raw)), len(raw))
    if not raw.startswith(ZIP):
        return raw
    with unless_damaged("a workbook or a zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(raw))
        names = archive.namelist()
        for name in names:
            if re.fullmatch(r"\w+/(document.xml|presentation.xml|Document.iwa)", name):
                raise _unread(_DOCUMENTS[name.partition("/")[0]])
        if {"xl/workbook.xml", "[Content_Types].xml", "mimetype"} & set(names):
            return raw
        member = _member(archive, log)
        limits.require_unpacked(member.file_size, len(raw))
        return limits.read_unpacked(archive.open(member), len(raw))


def stated_format(raw: bytes) -> tuple[str, str] | None:
    """The name and the kind of a format that `stored` reads. None for text or a workbook."""
    head = raw[:4096]
    for signature, found in _STATED.items():
        if re.match(signature, head, re.DOTALL):
            return found
    for signature, name in _UNREAD.items():
        if re.match(signature, head):
            raise _unread(name)
    # Text may begin as any format does, as BMI does as a bitmap. Workbooks have a reader.
    if re.match(rb"(?s)(?!PK|\xd0\xcf|\xff\xfe).*?(?:[\1-\6]|\0\0\0)", head):
        import puremagic

        with suppress(puremagic.PureError):
            raise _unread(puremagic.magic_string(head)[0].name)
    return None


def _member(archive: zipfile.ZipFile, log: Log) -> zipfile.ZipInfo:
    """The one table in an archive. Of several, the largest stands in until the user chooses."""
    files = [f for f in archive.infolist() if not re.search(r"(^|/)\.[^./]|/$", f.filename)]
    tables = [file for file in files if _TABLE_NAME.fullmatch(file.filename)] or files
    tables.sort(key=lambda file: -file.file_size)
    if not tables:
        raise RegressionError("The archive holds no file.")
    name = tables[0].filename
    if len(tables) > 1:
        sizes = {file.filename: f"{file.file_size:,} bytes" for file in tables[:12]}
        text = f"The archive holds {len(tables):,} files. Which is to be read?"
        name = log.ask("file", None, text, sizes) or name
    log.decisions.append(f"“{name}” was unpacked from a zip archive of {len(files):,}.")
    return archive.getinfo(name)


def _unread(name: str) -> RegressionError:
    return RegressionError(f"This format is not read: {name}. Save its table as CSV or .xlsx.")


@contextmanager
def unless_damaged(name: str) -> Iterator[None]:
    try:
        yield
    except (RegressionError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # Each library has errors of its own, and a panic in calamine's Rust code is no Exception.
    except BaseException as error:
        progress.tick()  # a stop is no damage
        raise RegressionError(
            "A sheet spans more cells than the limit, empty ones included. "
            "Clear any cells far from the table, or save it as CSV."
            if "Cell limit" in str(error)
            else f"The file cannot be opened as {name}: it is damaged, has a password, or is of "
            "another kind. Save its table again, as CSV or .xlsx."
        ) from None
