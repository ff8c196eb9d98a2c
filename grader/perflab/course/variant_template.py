"""Fills in a diagnosis lab's templates, which are C++ with VARIANT_ and FIX_ names in it."""

import re
from collections.abc import Mapping
from pathlib import Path

from perflab.errors import UsageError
from perflab.files import suggestion

_NAME = re.compile(r"\b(?:VARIANT|FIX)_\w+")
_DIRECTIVE = re.compile(r"#\s*(if|elif|else|endif)\w*\s*(!?)(.*)")


def render(path: Path, text: str, values: Mapping[str, int]) -> str:
    """Resolves each `#if NAME` and `#if !NAME`, and puts each name's value in its place."""
    lines = []
    # For each open #if, whether its present branch is kept, or None if it is the program's own.
    branches: list[bool | None] = []
    for number, line in enumerate(text.splitlines(), 1):
        where = f"{path}:{number}"
        if unknown := [name for name in _NAME.findall(line) if name not in values]:
            raise UsageError(f"{where}: {unknown[0]} has no value.{suggestion(unknown[0], values)}")
        found = _DIRECTIVE.fullmatch(line.strip())
        word, negated, condition = found.groups() if found else ("", "", "")
        if word == "if" and condition in values:
            branches.append(bool(values[condition]) != bool(negated))
        elif word in ("elif", "else", "endif") and not branches:
            raise UsageError(f"{where}: this #{word} has no #if.")
        elif _NAME.search(condition) or (word == "elif" and branches[-1] is not None):
            raise UsageError(f"{where}: a template has only #if NAME, #if !NAME, #else and #endif.")
        elif word == "else" and branches[-1] is not None:
            branches[-1] = not branches[-1]
        elif word != "endif" or branches.pop() is None:
            branches += [None] if word == "if" else []
            if False not in branches:
                lines.append(_NAME.sub(lambda name: str(values[name[0]]), line))
    if branches:
        raise UsageError(f"{path}: an #endif is missing.")
    return "\n".join(lines) + "\n"
