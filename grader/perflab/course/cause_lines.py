"""The comments in which a diagnosis lab's solution names its variant and the causes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from perflab.course.submission import Submission
from perflab.files import suggestion

# docs/diagnosis.md defines each of these.
CAUSES = (
    "algorithm",
    "repeated-work",
    "hash-collisions",
    "branch-misprediction",
    "dependency-chain",
    "division",
    "indirect-calls",
    "aliasing",
    "exceptions",
    "strided-access",
    "pointer-chasing",
    "unused-fields",
    "allocation",
    "copying",
    "page-faults",
    "false-sharing",
    "shared-atomic",
    "lock-contention",
    "memory-order",
)
_MOST_PROBLEMS = 5
_COMMENT = r"(?im)^[ \t]*(?://+|/\*+|\*)[ \t]*"
_VARIANT = re.compile(rf"{_COMMENT}variant[ \t]*:[ \t]*0*(\d{{1,6}})\b", re.ASCII)
_CAUSE = re.compile(rf"{_COMMENT}cause(?: \d)?[ \t]*:(.{{0,200}})")
# A class's name may come before the function's, and anything after it.
_CAUSE_IN_FUNCTION = re.compile(r"(.+?),? in (?:the )?(?:function )?(?:\w+::)*(\w+)", re.IGNORECASE)
_HEADER = """\
// Variant: {number}
//
// This program is slow for {count} reasons. Fix them, and name each on one of the lines below, in
// the form "NAME in FUNCTION". docs/diagnosis.md has the list of names.
//
{lines}
"""


@dataclass(frozen=True)
class CauseLines:
    named: list[tuple[str, str]]  # each cause with its function, in the starter's spelling
    problems: list[str]  # about the lines that were passed over


def header(number: int, lines: Sequence[str]) -> str:
    """The start of a variant's program. A starter's `lines` are empty."""
    filled = "".join(f"// Cause: {line}".rstrip() + "\n" for line in lines)
    return _HEADER.format(number=number, count=len(lines), lines=filled)


def _text(source: Submission) -> str:
    return "\n".join(source.text.decode("utf-8-sig", "replace").splitlines())


def variant_named_in(source: Submission) -> int | None:
    found = _VARIANT.search(_text(source))
    return int(found[1]) if found else None


def causes_wanted(starter: Submission) -> int:
    return len(_CAUSE.findall(_text(starter)))


def read_cause_lines(source: Submission, starter: Submission) -> CauseLines:
    """Reads as many causes as the starter asks for. Their functions must be the starter's."""
    declared = re.findall(r"(\w+)\(|(?:struct|class) (\w+)", _text(starter))
    functions = {(name := one or other).lower(): name for one, other in declared}
    named: list[tuple[str, str]] = []
    problems, wanted = [], causes_wanted(starter)
    for written in _CAUSE.findall(_text(source)):
        line = " ".join(re.sub(r"""[`"']|\*/""", "", written).split())
        if not line:
            continue
        found = _CAUSE_IN_FUNCTION.match(line)
        cause = re.sub(r"[ _]", "-", found[1].lower()) if found else ""
        cause = next((each for each in CAUSES if each.rstrip("s") == cause.rstrip("s")), cause)
        if found is None:
            why = 'write it as "NAME in FUNCTION".'
        elif cause not in CAUSES:
            why = f"that name is not on the list in docs/diagnosis.md.{suggestion(cause, CAUSES)}"
        elif (function := functions.get(found[2].lower())) is None:
            why = "use the function's name in the starter, which has no such function."
        elif (cause, function) in named:
            continue
        elif len(named) == wanted:
            why = f"only the first {wanted} count."
        else:
            named.append((cause, function))
            continue
        problems.append(f'The line "Cause: {line[:80]}" is passed over: {why}')
        if len(problems) == _MOST_PROBLEMS and len(named) == wanted:
            break
    return CauseLines(named, problems[:_MOST_PROBLEMS])
