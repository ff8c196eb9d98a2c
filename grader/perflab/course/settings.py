"""The base class and the field types of the TOML files that people edit."""

from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from perflab.course.deadlines import parse_moment


def _normalise_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_normalise_case)
Moment = Annotated[date, PlainValidator(parse_moment)]
Level = Annotated[float, Field(gt=0, strict=True)]
Share = Annotated[float, Field(gt=0, lt=1, strict=True)]


class Settings(BaseModel):
    """A TOML table that people edit. An unknown key is an error, and keys are case-insensitive."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _lower_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        lowered = {key.lower(): value for key, value in table.items()}
        if len(lowered) < len(table):
            raise ValueError("two keys differ only in letter case; keep one")
        return lowered
