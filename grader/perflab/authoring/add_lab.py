"""Adds a lab to course.toml, keeping the instructor's comments, layout and line endings."""

import codecs
import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from perflab.errors import UsageError


def add_lab(data: bytes, name: str, unit: int, title: str) -> bytes:
    """Edits `data`, a valid course.toml. If `unit` is past the last, adds a unit named `title`."""
    text = data.decode("utf-8-sig")
    windows = 0 < text.count("\r\n") == text.count("\n")
    text = text.replace("\r\n", "\n") if windows else text
    text = text.removesuffix("\n") + "\n"
    try:
        edited = _insert_lab(text, name, unit, title)
        if tomllib.loads(edited) != _expected_document(text, name, unit, title):
            raise ValueError("the edit would change another setting")
    except (TOMLKitError, ValueError) as error:
        raise UsageError(
            f"course.toml: no lab can be added to this layout ({error}). Write each unit as "
            "[[units]] with a list of labs, and try again."
        ) from error
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return bom + (edited.replace("\n", "\r\n") if windows else edited).encode()


def _insert_lab(text: str, name: str, unit: int, title: str) -> str:
    entry = f'{{ name = "{name}" }}'
    document = tomlkit.parse(text)
    key = _key_as_written(document, "units")
    units: Any = document[key]
    if unit < len(units):
        labs = units[unit][_key_as_written(units[unit], "labs")]
        labs.append({"name": name} if isinstance(labs, AoT) else tomlkit.value(entry))
        return tomlkit.dumps(document)
    heading = f"title = {tomlkit.string(title).as_string()}"
    if isinstance(units, AoT):
        return f"{text}\n[[{key}]]\n{heading}\nlabs = [\n  {entry},\n]\n"
    units.append(tomlkit.value(f"{{ {heading}, labs = [{entry}] }}"))
    return tomlkit.dumps(document)


def _expected_document(text: str, name: str, unit: int, title: str) -> dict[str, Any]:
    """Returns what the edited file must parse to."""
    document = tomllib.loads(text)
    units = document[_key_as_written(document, "units")]
    if unit == len(units):
        units.append({"title": title, "labs": []})
    units[unit][_key_as_written(units[unit], "labs")].append({"name": name})
    return document


def _key_as_written(table: dict[str, Any], key: str) -> str:
    return next(written for written in table if written.lower() == key)
