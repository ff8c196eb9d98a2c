"""Builds mutants quickly, using precompiled headers and cached object files."""

import hashlib
import re
import secrets
import threading
from pathlib import Path

from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.grading.compiler import Compiler
from perflab.toolchain.base import Build, Kit

_SYSTEM_HEADER = re.compile(r"^#include (<.*>)", re.MULTILINE)
# Without debug information, identical code gives identical object files.
_OPTIONS = ("-w", "-g0")


def _headers_of(source: Submission, unit: str) -> list[bytes]:
    """Returns the solution's files that the unit names, or that those name in turn."""
    found = [unit]
    for file in found:
        text = source.files[file]
        named = (each for each in source.files if each.rpartition("/")[2].encode() in text)
        found += [each for each in named if each not in found]
    return [source.files[file] for file in found[1:]]


class MutantBuilder:
    """Builds the mutants of one solution. Several threads may use it at once."""

    def __init__(self, kit: Kit, original: str, objects: Path, scratch: Path) -> None:
        self._objects = objects
        task = (kit.folder / "task.hpp").read_text(errors="replace")
        self._context = f"{kit.recipe.model_dump_json()}{task}"
        self._headers = "".join(
            f"#if __has_include({name})\n#include {name}\n#endif\n"
            for name in _SYSTEM_HEADER.findall(task + original)
        )
        self._scratch = scratch
        self._precompiling = threading.Lock()
        objects.mkdir(parents=True, exist_ok=True)

    def object_files(self, compiler: Compiler, build: Build) -> list[Path] | None:
        """Returns the source's object files, or None if it does not compile."""
        source, paths = compiler.source, []
        for file, unit in zip(source.units, compiler.units, strict=True):
            headers = _headers_of(source, file)
            key = f"{self._context}{build}{headers!r}{source.files[file]!r}".encode()
            paths.append(self._objects / f"{hashlib.sha256(key).hexdigest()[:24]}.o")
            if not paths[-1].exists():
                partial = paths[-1].with_suffix(f".{secrets.token_hex(4)}")
                header = ["-include", str(self._precompiled_header(compiler, build))]
                built = compiler.run(build, *_OPTIONS, *header, "-c", unit, "-o", str(partial))
                if built.status != 0:
                    if " error: " not in built.output or "No space left" in built.output:
                        raise GraderError(f"The compiler failed on a mutant.\n{built.output}")
                    return None
                partial.replace(paths[-1])
        return paths

    def _precompiled_header(self, compiler: Compiler, build: Build) -> Path:
        header = self._scratch / f"{build}.hpp"
        with self._precompiling:
            if not header.exists():
                header.write_text(self._headers)
                # A submission's limits are not applied, as a precompiled header can exceed them.
                recipe = compiler.kit.recipe
                flags = [flag for flag in recipe.flags[build] if not flag.startswith("-Wl,")]
                command = [recipe.compiler, *flags, *_OPTIONS, "-c", str(header)]
                compiler.sandbox.run([*command, "-o", f"{header}.gch"], 120)
        return header
