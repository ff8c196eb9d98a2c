"""The format of a diagnosis lab's staff/variants.toml."""

from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, field_validator, model_validator

from perflab.course.cause_lines import CAUSES
from perflab.course.settings import AnyCase, Settings

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$"), AnyCase]
Count = Annotated[StrictInt, Field(ge=0, lt=2**32)]


class OneOf(Settings):
    one_of: tuple[Count, ...] = Field(min_length=1)


# A number, a range, a range that is then divided by an earlier value, or a choice.
Draw = Count | tuple[Count, Count] | tuple[Count, Count, Name] | OneOf
Values = dict[Name, Draw]


class Suspect(Settings):
    """A piece of code that is in every variant, and is slow on the data of some."""

    causes: tuple[Annotated[str, AnyCase], ...] = Field(min_length=1)  # each earns the marks
    functions: tuple[str, ...] = Field(min_length=1)
    difficulty: int = Field(ge=1, le=3, strict=True)
    # For each role that it can have, the ways to give it that role.
    major: tuple[Values, ...] = ()
    minor: tuple[Values, ...] = Field(min_length=1)
    harmless: tuple[Values, ...] = Field(min_length=1)

    @field_validator("causes")
    @classmethod
    def _require_listed_causes(cls, causes: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [cause for cause in causes if cause not in CAUSES]:
            raise ValueError(f"{unknown[0]} is not on the list in docs/diagnosis.md")
        return causes


class VariantRecipe(Settings):
    version: Literal[1] = Field(alias="schema")
    count: int = Field(default=24, ge=24, le=99, strict=True)
    difficulty: tuple[StrictInt, StrictInt]  # the least and most that a variant's causes add up to
    rules: Values = Field(min_length=1)
    data: Values = Field(default_factory=dict)
    suspects: dict[Name, Suspect] = Field(min_length=6)
    mistakes: dict[Name, tuple[str, str]] = Field(default_factory=dict)  # a text, and its bad twin

    @property
    def cause_sets(self) -> list[tuple[str, ...]]:
        """Every allowed choice of one major cause, which comes first, and one or two minor ones."""
        least, most = self.difficulty
        sets = [
            (major, *minors)
            for major, suspect in self.suspects.items()
            for count in (1, 2)
            for minors in combinations(sorted(self.suspects.keys() - {major}), count)
            if suspect.major
        ]
        return [s for s in sets if least <= sum(self.suspects[n].difficulty for n in s) <= most]

    @model_validator(mode="after")
    def _check_suspects(self) -> Self:
        functions = [name for suspect in self.suspects.values() for name in suspect.functions]
        if shared := sorted({name for name in functions if functions.count(name) > 1}):
            raise ValueError(f"suspects: two of them are in {shared[0]}")
        if not self.cause_sets:
            raise ValueError("difficulty: no major cause and one or two minor ones add up to it")
        return self
