"""Turns sampled stacks into shares of source lines, a hot loop and a flame graph."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from perflab.explain.model import CpuProfile, Flame, HotLoop, Instruction, SourceLine
from perflab.workbench.binary import Binary, Frame, short_name
from perflab.workbench.programs import Variant

# The rig's own frames, which lie below the driver's on every thread.
_RIG = re.compile(r"(^|::)(timed_call|Team::help)$")
_WAITING = re.compile(r"Team::meet$")
_PLUMBING = re.compile(r"^perflab::|^std::(__invoke|_Function_handler)")
_JUMP = re.compile(r"^(?:j\w+|b|b\.\w+|[ct]bn?z) (?:.*, )?([0-9a-f]+) <")
_NARROWEST_FLAME = 0.004
_LONGEST_LOOP = 56


def profile(variant: Variant, program: Path, stacks: Sequence[Sequence[int]]) -> CpuProfile | None:
    binary = Binary(program)
    frames = binary.frames(address for stack in stacks for address in stack)
    # The page shows one file: the one in which most samples fall.
    own = {str(path): file for file, path in variant.paths.items()}
    innermost = (
        next((f.file for at in stack for f in frames[at] if f.file in own), "") for stack in stacks
    )
    own_file = max(own, key=Counter(innermost).__getitem__)

    def has(pattern: re.Pattern[str], address: int) -> bool:
        return any(pattern.search(frame.function) for frame in frames[address])

    kept = [
        list(takewhile(lambda address: not has(_RIG, address), stack))
        for stack in stacks
        if not any(has(_WAITING, address) for address in stack)
    ]
    if not (kept := [stack for stack in kept if stack]):
        return None
    # Time in a library is charged to the student's instruction that called it.
    charged = Counter(
        next((at for at in stack if _own_line(frames[at], own_file)), stack[0]) for stack in kept
    )
    shares = {address: count / len(kept) for address, count in charged.items()}
    by_line = Counter[int | None]()
    for address, count in charged.items():
        by_line[_own_line(frames[address], own_file)] += count
    texts = variant.source.files[own[own_file]].splitlines()
    paths = [
        [f for at in stack for f in frames[at] if not _PLUMBING.search(f.function)][::-1]
        for stack in kept
    ]
    leaves = Counter(frames[stack[0]][-1].function for stack in kept)
    return CpuProfile(
        file=variant.source.path_of(own[own_file]),
        samples=len(kept),
        lines=[
            SourceLine(
                number=number,
                text=text.decode("utf-8-sig", "replace"),
                share=by_line[number] / len(kept),
            )
            for number, text in enumerate(texts, 1)
        ],
        loop=_hot_loop(variant, binary, shares, own_file),
        flame=_flame("all", False, paths, len(kept), own_file),
        functions={name: count / len(kept) for name, count in leaves.most_common(20)},
    )


def _own_line(frames: Sequence[Frame], own_file: str) -> int | None:
    return next((frame.line for frame in frames if frame.file == own_file and frame.line), None)


def _flame(name: str, own: bool, paths: Sequence[list[Frame]], total: int, file: str) -> Flame:
    above: dict[tuple[str, bool], list[list[Frame]]] = {}
    for path in filter(None, paths):
        rest = path
        while rest and rest[0].function == path[0].function:  # a recursion is drawn as one box
            rest = rest[1:]
        above.setdefault((path[0].function, path[0].file == file), []).append(rest)
    children = [
        _flame(*key, rest, total, file)
        for key, rest in sorted(above.items(), key=lambda item: -len(item[1]))
        if len(rest) >= _NARROWEST_FLAME * total
    ]
    return Flame(name=name, share=len(paths) / total, own=own, children=children)


def _hot_loop(
    variant: Variant, binary: Binary, shares: Mapping[int, float], own_file: str
) -> HotLoop | None:
    by_function = {function: 0.0 for at in shares if (function := binary.function_at(at))}
    for address, share in shares.items():
        if function := binary.function_at(address):
            by_function[function] += share
    if not by_function:
        return None
    hottest = max(by_function, key=lambda function: by_function[function])
    code = binary.instructions(hottest, variant.builder.toolchain.host.architecture)
    addresses, is_loop = choose_loop(code, shares)
    frames = binary.frames(addresses)
    instructions = []
    for address in addresses:
        line, inner = _own_line(frames[address], own_file), frames[address][0]
        place = f"{Path(own_file).name}:{line}" if line else f"{Path(inner.file).name}:{inner.line}"
        instructions.append(
            Instruction(
                address=address,
                text=_tidy_instruction(code[address]),
                place=place,
                line=line,
                share=shares.get(address, 0),
            )
        )
    peak = frames[max(addresses, key=lambda address: shares.get(address, 0))]
    written_in = next((frame.function for frame in peak if frame.file == own_file), None)
    return HotLoop(
        function=written_in or short_name(hottest.name),
        is_loop=is_loop,
        share=sum(each.share for each in instructions),
        instructions=instructions,
    )


def choose_loop(code: Mapping[int, str], shares: Mapping[int, float]) -> tuple[list[int], bool]:
    """Returns the hottest part of a loop that is hot for its length, and whether one exists."""

    def weight(addresses: Sequence[int]) -> float:
        return sum(shares.get(address, 0) for address in addresses)

    loops = [
        [at for at in code if int(jump[1], 16) <= at <= address]
        for address, text in code.items()
        if (jump := _JUMP.match(text)) and min(code) <= int(jump[1], 16) <= address
    ]
    hottest = max(code, key=lambda address: shares.get(address, 0))
    heavy = [loop for loop in loops if hottest in loop and weight(loop) >= weight(list(code)) / 4]
    # An outer loop that is seven times as long is preferred only if it takes twice the time.
    chosen = max(heavy, key=lambda loop: weight(loop) / len(loop) ** 0.35, default=None)
    addresses = chosen or list(code)
    starts = range(max(len(addresses) - _LONGEST_LOOP, 0) + 1)
    stretches = (addresses[start : start + _LONGEST_LOOP] for start in starts)
    return max(stretches, key=weight), chosen is not None


def _tidy_instruction(text: str) -> str:
    text = re.sub(r" (#|//) .*", "", text).replace(" PTR ", " ")
    # The C library picks one of several versions of these at start-up, through a nameless stub.
    text = re.sub(r"[0-9a-f]+ <(_init\+|\*ABS\*).*", "(memcpy, strlen or the like)", text)
    if target := re.fullmatch(r"(.*?)([0-9a-f]+) <(.*?)(\+0x[0-9a-f]+)?>", text):
        return target[1] + (target[2] if target[4] else short_name(target[3]))
    return text
