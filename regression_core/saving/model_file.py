"""The model file: readable JSON with a format version, checked in full when it is read."""

import json
from typing import Any

from pydantic import ValidationError

from regression_core.errors import RegressionError
from regression_core.saving import model_1, model_2

FORMAT = "regression-dashboard model"
MAX_BYTES = 64 * 2**20
# Each of these can be upgraded to the next, and the last to the present schema.
EARLIER = [model_1.Model]
PRESENT = model_2.Model
VERSION = len(EARLIER) + 1


def written(record: dict[str, Any]) -> bytes:
    content = {"format": FORMAT, "version": VERSION, "model": record}
    return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n"


def read(content: bytes) -> dict[str, Any]:
    """The model's record in the present version, whichever version the file has."""
    if len(content) > MAX_BYTES:
        raise refusal(f"it is larger than any model, at over {MAX_BYTES // 2**20} MB")
    try:
        head = json.loads(content)
    except (ValueError, RecursionError):
        raise refusal("it is not complete JSON") from None
    if not isinstance(head, dict) or head.get("format") != FORMAT:
        raise refusal("it was not saved by Regression Dashboard")
    version, record = head.get("version"), head.get("model")
    if type(version) is not int or version < 1:
        raise refusal("it is damaged at “version”")
    if version > VERSION:
        raise RegressionError(
            f"This model file has format version {version}, which is newer than this program "
            f"reads ({VERSION}). Upgrade Regression Dashboard to open it."
        )
    try:
        for schema in EARLIER[version - 1 :]:
            record = schema.model_validate_json(json.dumps(record)).upgraded()
        return PRESENT.model_validate_json(json.dumps(record)).model_dump()
    except ValidationError as error:
        place = ".".join(map(str, ["model", *error.errors()[0]["loc"]]))
        raise refusal(f"it is damaged at “{place}”") from None


def refusal(reason: str) -> RegressionError:
    return RegressionError(
        f"This is not a usable model file: {reason}. Choose the .json file that was saved from "
        "a fit, or save the model again."
    )
