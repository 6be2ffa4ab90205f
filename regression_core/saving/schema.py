"""What the schemas are written with."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Label = bool | int | float | str
Matrix = list[list[float]]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Size = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, lt=1)]


class Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def upgraded(self) -> dict[str, Any]:
        """Of a whole file: its record in the next version."""
        raise NotImplementedError
