"""Puts the student edition into the wheel, for `perflab init`."""

import importlib
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EditionHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        sys.path.insert(0, str(root / "grader"))
        listing = importlib.import_module("perflab.authoring.edition_files")
        # Staged, because each baseline goes in twice: as itself and as the slot.
        self.stage = Path(tempfile.mkdtemp())
        for name, origin in listing.edition_files(root).items():
            copy = self.stage / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(origin, copy)
            build_data["force_include"][str(copy)] = f"perflab/_edition/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.stage)
