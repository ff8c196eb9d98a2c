"""Builds mutants quickly: with precompiled headers, and from object files that are kept."""

import hashlib
import re
import secrets
import threading
from pathlib import Path

from perflab.errors import GraderError
from perflab.grading.compiler import Compiler
from perflab.toolchain.base import SUBMISSION, Build, Kit

_SYSTEM_HEADER = re.compile(r"^#include (<.*>)", re.MULTILINE)
# Without debug information, equal code makes equal files.
_OPTIONS = ("-w", "-g0")


class MutantBuilder:
    """For the mutants of one file. Several threads may use it at once."""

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

    def object_file(self, compiler: Compiler, build: Build, text: str) -> Path | None:
        """None if it does not compile. The compiler's sandbox must hold this text."""
        key = hashlib.sha256(f"{self._context}{build}{text}".encode()).hexdigest()[:24]
        path = self._objects / f"{key}.o"
        if not path.exists():
            partial = path.with_suffix(f".{secrets.token_hex(4)}")
            header = ["-include", str(self._precompiled(compiler, build))]
            built = compiler.run(build, *_OPTIONS, *header, "-c", SUBMISSION, "-o", str(partial))
            if built.status != 0:
                if " error: " not in built.output or "No space left" in built.output:
                    raise GraderError(f"The compiler failed on a mutant.\n{built.output}")
                return None
            partial.replace(path)
        return path

    def _precompiled(self, compiler: Compiler, build: Build) -> Path:
        header = self._scratch / f"{build}.hpp"
        with self._precompiling:
            if not header.exists():
                header.write_text(self._headers)
                # Not under the limits of a submission, which a precompiled header can exceed.
                recipe = compiler.kit.recipe
                flags = [flag for flag in recipe.flags[build] if not flag.startswith("-Wl,")]
                command = [recipe.compiler, *flags, *_OPTIONS, "-c", str(header)]
                compiler.sandbox.run([*command, "-o", f"{header}.gch"], 120)
        return header
