"""Parses a sanitizer's report. It only explains a failure: the worker's exit status decides it."""

import re
from dataclasses import dataclass, field

_START = re.compile(
    r"(?:AddressSanitizer:DEADLYSIGNAL\n)?=+\n(?===\d+==ERROR: |WARNING: ThreadSanitizer)"
    r"|ThreadSanitizer:DEADLYSIGNAL"
    r"|(?:\.\./submission/|/usr/)\S+:\d+:\d+: runtime error: "
)
_FRAME = re.compile(r"#\d+ .*\(.*?solution-\w+\+(0x[0-9a-f]+)\)")
_ASSERTION = re.compile(r"^/usr/\S+:\d+: (.*): Assertion '(.*)' failed\.\n", re.MULTILINE)
_MAX_FRAMES = 40

ILLEGAL_INSTRUCTION = (
    "a trap, or an instruction beyond x86-64-v3 (the course's instruction set, which has no "
    "AVX-512) that this processor lacks"
)
_MEANINGS = {
    "heap-buffer-overflow": "It {verb} outside a block of memory",
    "stack-buffer-overflow": "It {verb} outside a local array",
    "stack-buffer-underflow": "It {verb} outside a local array",
    "global-buffer-overflow": "It {verb} outside a static array",
    "unknown-crash": "It {verb} partly outside a block of memory",
    "heap-use-after-free": "It {verb} memory that was already freed",
    "stack-use-after-scope": "It {verb} a local variable that no longer exists",
    "stack-use-after-return": "It {verb} a local variable that no longer exists",
    "memcpy-param-overlap": "It gives memcpy overlapping ranges, which needs memmove",
    "stack-overflow": "It overflows the stack, by deep recursion or a huge local array",
    "SEGV": "It uses a null, wild or misaligned pointer",
    "ABRT": "It aborts",
    "ILL": f"It reaches {ILLEGAL_INSTRUCTION}",
    "alloc-dealloc-mismatch": "It frees memory in another way than it was allocated",
    "new-delete-type-mismatch": "It deletes memory with another size or alignment than it has",
    "invalid": "It asks for an alignment that is not a power of two",
    "FPE": "It divides by zero",
    "attempting": "It frees memory twice, or memory that was never allocated",
    "requested": "It asks for more memory than the limit allows",
    "data": "It has a data race: two threads use one variable, and at least one of them writes",
}


@dataclass(frozen=True)
class SanitizerReport:
    meaning: str
    is_race: bool
    summary: str  # the sanitizer's own words
    place: str  # the file and line, if the report names them
    addresses: list[str]  # the stack frames' addresses, innermost first
    rival: list[str] = field(default_factory=list)  # the frames of a data race's earlier access


def split_report(output: str) -> tuple[str, SanitizerReport | None]:
    """Separates what the solution printed from the report that follows it."""
    start = _START.search(output)
    if not start:
        return output, None
    printed, text = output[: start.start()], output[start.start() :]
    addresses = _FRAME.findall(text)[:_MAX_FRAMES]
    if undefined := re.match(r"(\S+:\d+):\d+: runtime error: (.*)", text):
        meaning = f"Its behaviour is undefined: {undefined[2]}"
        return printed, SanitizerReport(meaning, False, "", undefined[1], addresses)
    if assertion := _ASSERTION.search(printed):
        meaning = "It breaks a rule of the standard library, such as an index being in range"
        summary = f"Assertion '{assertion[2]}' failed in {assertion[1].split(' [with')[0]}"
        printed = printed[: assertion.start()]
        return printed, SanitizerReport(meaning, False, summary, "", addresses)

    headline = re.search(r"(\w+Sanitizer): ([\w-]+).*?(?= on | \(|$)", text, re.MULTILINE)
    kind = headline[2] if headline else ""
    verb = "writes" if "WRITE of size" in text else "reads"
    meaning = _MEANINGS.get(kind, "A sanitizer stopped it").format(verb=verb)
    place = re.search(r"is located (\d+ bytes .*?-byte region)", text)
    summary = (headline[0] if headline else "") + (f", {place[1]}" if place else "")
    earlier = re.search(r"^ *Previous .*?\n\n", text, re.MULTILINE | re.DOTALL)
    rival = _FRAME.findall(earlier[0])[:_MAX_FRAMES] if earlier else []
    return printed, SanitizerReport(meaning, kind == "data", summary, "", addresses, rival)
