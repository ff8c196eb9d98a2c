"""The base classes of everything that is stored or printed as JSON."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, validate_by_name=True, serialize_by_alias=True, defer_build=True
    )

    def with_fields(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Versioned(Record):
    """A whole file or JSON document."""

    version: Literal[1] = Field(default=1, serialization_alias="schema", validation_alias="schema")
