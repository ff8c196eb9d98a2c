"""A diagnosis lab's variants: generated in the staff's copy, and read from disk in an edition."""

import base64
import hashlib
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from perflab.course.submission import MAX_SOURCE_BYTES
from perflab.course.variant_generator import RECIPE_FILE, VariantGenerator
from perflab.course.variant_recipe import Suspect
from perflab.errors import UsageError
from perflab.files import read_bytes, write_atomically

# An edition has each variant's data.cpp only in this form. Side by side, they would show which
# kind of work each variant has most of.
_PACKED = "data.packed"
PUBLISHED_FILES = ("baseline.cpp", _PACKED)


def canonical_id(written: str) -> str:
    return unicodedata.normalize("NFC", written.strip()).casefold()


def variant_number(lab: str, student_id: str, count: int) -> int:
    """Ignores leading zeros in the ID, which spreadsheets drop."""
    key = f"{lab}/{canonical_id(student_id).lstrip('0')}".encode(errors="replace")
    return int.from_bytes(hashlib.sha256(key).digest()) % count + 1


@dataclass(frozen=True)
class Variant:
    root: Path
    lab: str
    number: int
    generator: VariantGenerator | None  # None in a student edition

    @property
    def published_folder(self) -> str:
        return f"labs/{self.lab}/variants/{self.number:02}"

    @property
    def folder(self) -> str:
        """Where its files are, from the course's root, once `write` has been called."""
        return f"build/variants/{self.lab}/{self.number:02}"

    @cached_property
    def public_files(self) -> dict[str, bytes]:
        if self.generator:
            return self.generator.public_files(self.number)
        folder = self.root / self.published_folder
        starter, packed = (read_bytes(folder / name, MAX_SOURCE_BYTES) for name in PUBLISHED_FILES)
        try:
            return {"baseline.cpp": starter, "data.cpp": zlib.decompress(base64.b64decode(packed))}
        except (ValueError, zlib.error) as error:
            raise UsageError(f"{folder / _PACKED} is damaged. Restore it from git.") from error

    @cached_property
    def staff_files(self) -> dict[str, bytes]:
        return self.generator.staff_files(self.number) if self.generator else {}

    @property
    def causes(self) -> dict[str, Suspect]:
        """The major one comes first. An edition does not know them."""
        return self.generator.causes(self.number) if self.generator else {}

    def write(self) -> None:
        """Puts its files on disk, for a compiler."""
        for stale in (self.root / self.folder).glob("staff/*.cpp"):
            if f"staff/{stale.name}" not in self.staff_files:
                stale.unlink(missing_ok=True)
        self._write(self.public_files | self.staff_files)

    def write_for_edition(self) -> dict[str, Path]:
        """Maps each of its paths in an edition to a file with that content."""
        packed = base64.encodebytes(zlib.compress(self.public_files["data.cpp"]))
        self._write({**self.public_files, _PACKED: packed})
        folder = self.root / self.folder
        return {f"{self.published_folder}/{name}": folder / name for name in PUBLISHED_FILES}

    def _write(self, files: dict[str, bytes]) -> None:
        for name, data in files.items():
            path = self.root / self.folder / name
            if not path.exists() or path.read_bytes() != data:
                write_atomically(path, data)


def has_generator(lab_folder: Path) -> bool:
    return (lab_folder / RECIPE_FILE).exists()


def load_variants(root: Path, lab: str) -> list[Variant]:
    folder = root / "labs" / lab
    generator = VariantGenerator(root, lab) if has_generator(folder) else None
    published = (int(path.name) for path in folder.glob("variants/[0-9][0-9]"))
    count = generator.recipe.count if generator else max(published, default=0)
    if not count:
        raise UsageError(f"{folder} has neither variants/ nor {RECIPE_FILE}. Restore it from git.")
    return [Variant(root, lab, number, generator) for number in range(1, count + 1)]
