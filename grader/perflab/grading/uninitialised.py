"""Finds reads of uninitialised variables that are certain, whatever the input.

The sanitizer build fills new variables with a pattern, which spoils most such answers. But an
answer can be right with any value, and the read is undefined behaviour all the same.

GCC says "is used uninitialized" where it is sure. It says "may be" both for false alarms and for
an accumulator that is never given a first value. Its control-flow graph tells the two apart: the
read is certain if no path reaches a write to the variable without passing a read first.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from perflab.course.submission import Submission
from perflab.grading.compiler import Compiler
from perflab.grading.locations import locations_in
from perflab.grading.result import Finding, Location, Outcome
from perflab.grading.warnings import CompilerWarning
from perflab.toolchain.base import SUBMISSION

_MAX_GRAPH_BYTES = 32 << 20
# The names of the intrinsics' own variables start with two underscores.
_WARNING = re.compile(r"'((?!__)[^']*)' (is|may be) used uninitialized")
_PLACE = re.compile(r"\[[^][ ]+:\d+:\d+[^][]*\] ")
_ENTRY_BLOCK = "2"
# std::min, max and clamp only read their reference arguments, but a call shows no namespace.
_READING_CALL = re.compile(r"\b(?:min|max|clamp)(?:<.*>)?D\.\d+ \(")
_OWN_NAMESAKE = re.compile(r"^;; Function (?!std::)(?:\S*::)?(?:min|max|clamp)\b", re.MULTILINE)


@dataclass(frozen=True)
class _Function:
    variables: list[str]  # as name and unique number, such as sumD.123
    blocks: dict[str, list[str]]
    successors: dict[str, list[str]]
    min_and_max_only_read: bool


def find_uninitialised_read(
    compiler: Compiler, warnings: Sequence[CompilerWarning]
) -> Finding | None:
    suspects = set()
    for warning in warnings:
        if said := _WARNING.match(warning.text):
            if said[2] == "is":
                return _uninitialised_finding(said[1], warning.location)
            suspects.add(re.split(r"\W", said[1])[0])
    dump = ["-w", "-O0", "-g0", "-S", "-o", "/dev/null", "-fdump-tree-cfg-lineno-uid=stdout"]
    for unit in compiler.units if suspects else []:
        graph = compiler.run("optimised", *dump, unit, most_bytes=_MAX_GRAPH_BYTES).output
        for function in _parse_functions(graph):
            for variable in function.variables:
                name = variable.rpartition("D.")[0]
                if name in suspects and (at := _certain_read(function, variable, compiler.source)):
                    return _uninitialised_finding(name, at)
    return None


def _uninitialised_finding(name: str, location: Location) -> Finding:
    return Finding(
        outcome=Outcome.BUILD_ERROR,
        message=f"It reads '{name[:100]}' uninitialised, which is undefined behaviour.",
        next_step="Give the variable a value where you declare it, as in `int sum = 0;`.",
        location=location,
    )


def _parse_functions(graph: str) -> Iterator[_Function]:
    only_standard = not _OWN_NAMESAKE.search(graph)
    for text in graph.split("\n;; Function ")[1:]:
        head, *parts = re.split(r"^ *<bb (\d+)> ?:$", text, flags=re.MULTILINE)
        if SUBMISSION in text and text.rstrip().endswith("}"):
            locals_ = head.partition("\n{\n")[2]
            edges = re.findall(r"^;; (\d+) succs \{(.*)\}", head, re.MULTILINE)
            yield _Function(
                re.findall(r"^(?! *static ).* (\w+D\.\d+)(?:\[\d+\])*;$", locals_, re.MULTILINE),
                {n: body.splitlines() for n, body in zip(parts[::2], parts[1::2], strict=True)},
                {number: targets.split() for number, targets in edges},
                only_standard,
            )


def _certain_read(function: _Function, variable: str, source: Submission) -> Location | None:
    """The first read, if every path reads the variable before it writes it."""
    mention = re.compile(rf"(?<![\w.]){re.escape(variable)}\b")
    reads, waiting, seen = [], [_ENTRY_BLOCK], {_ENTRY_BLOCK}
    while waiting:
        block = waiting.pop()
        statements = function.blocks.get(block, [])
        use = next((s for s in statements if mention.search(s) and "{CLOBBER" not in s), None)
        if use is None:
            fresh = set(function.successors.get(block, [])) - seen
            seen |= fresh
            waiting += fresh
            continue
        place = _PLACE.search(use)
        own = locations_in(place[0], source) if place else []
        if not own or not _reads(function, _PLACE.sub("", use), mention):
            return None
        reads += own
    return min(reads, key=lambda read: read.line, default=None)


def _reads(function: _Function, statement: str, mention: re.Pattern[str]) -> bool:
    """Whether the statement certainly reads the variable. Taking its address may mean a write."""
    if "asm" in statement:
        return False
    if "&" in statement.replace(" & ", " "):
        return function.min_and_max_only_read and bool(_READING_CALL.search(statement))
    return bool(mention.search(statement.split(" = ", 1)[-1])) and "={v}" not in statement
