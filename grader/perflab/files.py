"""Reading and writing the files that users keep."""

import difflib
import json
import os
import secrets
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from perflab.errors import UsageError

MAX_SETTINGS_BYTES = 256 * 1024
Model = TypeVar("Model", bound=BaseModel)


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """Returns a "Did you mean" sentence with the nearest choices, or "" if none is near."""
    names = list(choices)
    near = [name for name in names if typed and typed in name]
    near = near or difflib.get_close_matches(typed, names, n=1)
    return f" Did you mean {' or '.join(near)}?" if near else ""


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from error
    if len(data) > limit:
        raise UsageError(f"{path}: the file is over the limit of {limit // 1024:,} KiB.")
    return data


def read_text(path: Path, limit: int) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: the file is not UTF-8 text. Save it as UTF-8.") from error


def read_toml(path: Path, model: type[Model]) -> Model:
    return _validate(path, model, _parse(path, MAX_SETTINGS_BYTES, "TOML", tomllib.loads))


def read_json(path: Path, model: type[Model], limit: int = MAX_SETTINGS_BYTES) -> Model:
    return _validate(path, model, _parse(path, limit, "JSON", json.loads))


def _parse(path: Path, limit: int, language: str, loads: Callable[[str], object]) -> object:
    try:
        return loads(read_text(path, limit))
    except RecursionError as error:
        raise UsageError(f"{path}: the values are nested too deeply.") from error
    except ValueError as error:
        raise UsageError(f"{path}: not valid {language}: {error}.") from error


def _validate(path: Path, model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = error.errors()
        if any(p["loc"] == ("schema",) and isinstance(p["input"], int) for p in problems):
            raise UsageError(
                f"{path}: schema: this perflab cannot read that format version. Update perflab."
            ) from error
        raise UsageError("\n".join(f"{path}: {_describe(p)}" for p in problems[:8])) from error


def _describe(problem: Any) -> str:
    field = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in problem["loc"])
    reason = {"missing": "this field is missing", "extra_forbidden": "no such field"}.get(
        problem["type"], problem["msg"].removeprefix("Value error, ")
    )
    return f"{field.lstrip('.')}: {reason}" if field else reason


def write_atomically(path: Path, data: bytes) -> None:
    """Leaves the file either unchanged or complete, even after a kill or on a full disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
