"""The project file: a zip of the choices, as JSON, and of each file as the user gave it."""

import hashlib
import io
import zipfile
from collections.abc import Mapping

from pydantic import TypeAdapter

from regression_core.errors import RegressionError
from regression_core.project.value import Project
from regression_core.reading.limits import MAX_BYTES, require_unpacked, require_within
from regression_core.saving import project_1
from regression_core.saving.versions import Format

FORMAT = Format("project", [project_1.Project], "Choose the file that Save project gave you.")
# As the first name in the zip, it also tells a project from a workbook.
CHOICES = f"{FORMAT.name}.json"
SUFFIX = ".regression"


def packed(project: Project, contents: Mapping[str, bytes]) -> bytes:
    """Not compressed: data that packs very well would pass the limit on unpacking."""
    record, output = TypeAdapter(Project).dump_python(project, mode="json"), io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(CHOICES, FORMAT.written(record))
        for digest in dict.fromkeys(file.sha256 for file in project.files):
            archive.writestr(f"files/{digest}", contents[digest])
    return output.getvalue()


def unpacked(content: bytes) -> tuple[Project, dict[str, bytes]]:
    """The project, and its files by their SHA-256."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = [member.file_size for member in archive.infolist()]
            require_unpacked(sum(sizes), len(content))
            require_within(MAX_BYTES, max(sizes), "bytes")
            project = TypeAdapter(Project).validate_python(FORMAT.read(archive.read(CHOICES)))
            files = {file.sha256: archive.read(f"files/{file.sha256}") for file in project.files}
    except RegressionError:
        raise
    except Exception:  # a damaged zip raises errors of a dozen kinds
        raise FORMAT.refusal("it is damaged or cut short") from None
    if any(hashlib.sha256(file).hexdigest() != digest for digest, file in files.items()):
        raise FORMAT.refusal("its data has been altered")
    return project, files
