"""What the user made of a table after it was read. `columns.making` carries it out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Added:
    """The arguments of `add_column`."""

    name: str
    formula: str

    @property
    def makes(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def label(self) -> str:
        return f"the made column “{self.name}”"


@dataclass(frozen=True)
class Stacked:
    """The arguments of `stack`."""

    columns: tuple[str, ...]
    names: str
    values: str

    @property
    def makes(self) -> tuple[str, ...]:
        return (self.names, self.values)

    @property
    def label(self) -> str:
        return f"the stacking into “{self.values}”"


Step = Added | Stacked
