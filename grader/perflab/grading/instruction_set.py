"""Refuses AVX-512 on every machine, so that a verdict does not depend on who has it."""

import re

from perflab.course.source import Source
from perflab.grading.compiler import Compiler
from perflab.results.model import Finding, Outcome
from perflab.toolchain.base import SUBMISSION

# Only a pragma, an attribute or inline assembly can go beyond the course's -march.
_MAY_GO_BEYOND = re.compile(rb"avx512|avx10|arch *=|zmm|%k[0-7]")
_MAX_LISTING_BYTES = 32 << 20
# In 64-bit code, 0x62 can only be the EVEX prefix. The mask registers have an older encoding too.
_AVX512 = re.compile(r"^ *[0-9a-f]+:\t(?:62 .*\t|.*\t.*%k[0-7])", re.MULTILINE)
_ASKS_THE_CPU = re.compile(r"__cpu_model|__cpu_features|\tcpuid")


def find_avx512(compiler: Compiler, source: Source) -> Finding | None:
    """Code that asks the processor first, and has another path, is right everywhere."""
    if not _MAY_GO_BEYOND.search(source.data or b""):
        return None
    compiler.run("optimised", "-w", "-c", SUBMISSION, "-o", "solution.o")
    listing = ["objdump", "--disassemble", "--reloc", "--line-numbers", "--wide", "solution.o"]
    with compiler.sandbox.start(listing, 30) as objdump:
        code = objdump.finish(_MAX_LISTING_BYTES).output
    found = _AVX512.search(code) if "x86-64" in code[:200] else None
    if not found or _ASKS_THE_CPU.search(code):
        return None
    lines = re.findall(r"submission/solution\.cpp:(\d+)", code[: found.start()])
    return Finding(
        outcome=Outcome.CRASH,
        message=(
            "It uses AVX-512 instructions. They crash a processor that has only the course's "
            "instruction set, x86-64-v3, so they are refused on every machine."
        ),
        next_step="Take AVX-512 out of any target pragma or attribute. AVX2, FMA and BMI2 are on.",
        location=source.location(int(lines[-1]) if lines else 0),
    )
