"""Makes a diagnosis lab's variants from the files in its staff folder and the course's seed."""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from perflab.course.cause_lines import header
from perflab.course.variant_recipe import Draw, OneOf, Suspect, Values, VariantRecipe
from perflab.course.variant_template import render
from perflab.errors import UsageError
from perflab.files import MAX_SETTINGS_BYTES, read_text, read_toml, write_atomically

SEED_FILE = "staff/seed"
RECIPE_FILE = "staff/variants.toml"
# For a course without a seed of its own, and for a wheel that is built from one.
_PUBLIC_SEED = "self-study"
_LEAST_SEED_CHARACTERS = 16
_TRIES_FOR_NEW_RULES = 100
Choice = TypeVar("Choice")


def has_seed(root: Path) -> bool:
    return (root / SEED_FILE).exists()


def create_seed(root: Path) -> None:
    write_atomically(root / SEED_FILE, f"{secrets.token_hex(32)}\n".encode())


def _read_seed(root: Path) -> str:
    if not has_seed(root):
        return _PUBLIC_SEED
    seed = read_text(root / SEED_FILE, 1024).strip()
    if len(seed) < _LEAST_SEED_CHARACTERS:
        raise UsageError(f"{root / SEED_FILE} is too short to be a seed. Restore it from git.")
    return seed


@dataclass(frozen=True)
class VariantGenerator:
    """Each value is drawn from a hash of its own name, so editing one range changes no other."""

    root: Path
    lab: str

    @cached_property
    def recipe(self) -> VariantRecipe:
        return read_toml(self._path(RECIPE_FILE), VariantRecipe)

    def causes(self, number: int) -> dict[str, Suspect]:
        """The variant's causes, the major one first. No set is dealt twice before all are dealt."""
        names = self._cause_sets[(number - 1) % len(self._cause_sets)]
        return {name: self.recipe.suspects[name] for name in names}

    @cached_property
    def _cause_sets(self) -> list[tuple[str, ...]]:
        return sorted(self.recipe.cause_sets, key=lambda names: self._fraction("causes", *names))

    def sample(self, size: int) -> list[int]:
        numbers = range(1, self.recipe.count + 1)
        return sorted(sorted(numbers, key=lambda number: self._fraction("sample", number))[:size])

    def values(self, number: int) -> dict[str, int]:
        values = dict(self.rules[number - 1])
        self._draw_all(self.recipe.data, values, number)
        causes = list(self.causes(number))
        for name, suspect in self.recipe.suspects.items():
            role = suspect.minor if name in causes else suspect.harmless
            ways = suspect.major if name == causes[0] else role
            self._draw_all(self._pick(ways, number, "way", name), values, number)
        return values

    def public_files(self, number: int) -> dict[str, bytes]:
        data = self._render("staff/data.cpp", number, ())
        return {"baseline.cpp": self._program(number, ()).encode(), "data.cpp": data.encode()}

    def staff_files(self, number: int) -> dict[str, bytes]:
        causes, classmate = self.causes(number), number % self.recipe.count + 1
        all_fixed = self._program(number, self.recipe.suspects)
        programs = {
            "reference": self._program(number, causes, named=True),
            "fair_all_fixed": all_fixed,
            **{f"weak_leaves_{n}": self._program(number, causes.keys() - {n}) for n in causes},
            "wrong_classmate": self._program(classmate, self.recipe.suspects),
        }
        for name, (right, wrong) in self.recipe.mistakes.items():
            if all_fixed.count(right) != 1:
                raise UsageError(
                    f"{self._path(RECIPE_FILE)}: mistakes.{name}: its first text must be in the "
                    f"fixed program once, and variant {number} has it {all_fixed.count(right)} "
                    "times."
                )
            programs[f"wrong_{name}"] = all_fixed.replace(right, wrong)
        return {f"staff/{name}.cpp": text.encode() for name, text in programs.items()}

    def _program(self, number: int, fixed: Collection[str], *, named: bool = False) -> str:
        suspects = self.causes(number).values()
        lines = [f"{each.causes[0]} in {each.functions[0]}" * named for each in suspects]
        return header(number, lines) + self._render("staff/program.cpp", number, fixed)

    def _render(self, file: str, number: int, fixed: Collection[str]) -> str:
        values = {f"VARIANT_{name}": value for name, value in self.values(number).items()}
        values |= {f"FIX_{name}": name in fixed for name in self.recipe.suspects}
        return render(self._path(file), read_text(self._path(file), MAX_SETTINGS_BYTES), values)

    @cached_property
    def rules(self) -> list[dict[str, int]]:
        """Each variant's rules. No two are the same."""
        drawn: list[dict[str, int]] = []
        for number in range(1, self.recipe.count + 1):
            for attempt in range(_TRIES_FOR_NEW_RULES):
                rules: dict[str, int] = {}
                self._draw_all(self.recipe.rules, rules, number, attempt)
                if rules not in drawn:
                    break
            else:
                raise UsageError(f"{self._path(RECIPE_FILE)}: rules: they allow too few variants.")
            drawn.append(rules)
        return drawn

    def _draw_all(self, table: Values, values: dict[str, int], *key: object) -> None:
        for name, draw in table.items():
            values[name] = self._draw(draw, values, *key, name)

    def _draw(self, draw: Draw, earlier: dict[str, int], *key: object) -> int:
        if isinstance(draw, int):
            return draw
        if isinstance(draw, OneOf):
            return self._pick(draw.one_of, *key)
        low, high = sorted(draw[:2])
        # Each order of magnitude is about as likely as any other.
        fraction = self._fraction(*key)
        wide = high > 8 * low > 0
        value = int(
            low * ((high + 1) / low) ** fraction if wide else low + fraction * (high - low + 1)
        )
        if len(draw) == 2:
            return value
        if not earlier.get(draw[2]):
            raise UsageError(
                f"{self._path(RECIPE_FILE)}: {key[-1]} is divided by {draw[2]}, which must come "
                "before it and be above zero."
            )
        return max(value // earlier[draw[2]], 1)

    def _pick(self, choices: Sequence[Choice], *key: object) -> Choice:
        return choices[int(self._fraction(*key) * len(choices))]

    def _fraction(self, *key: object) -> float:
        text = "/".join(map(str, (self._seed, self.lab, *key)))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6]) / 2**48

    @cached_property
    def _seed(self) -> str:
        return _read_seed(self.root)

    def _path(self, file: str) -> Path:
        return self.root / "labs" / self.lab / file
