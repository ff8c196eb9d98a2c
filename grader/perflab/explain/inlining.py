"""Restores the inlined functions that GCC's debug information leaves out.

After vectorising an inlined loop, GCC often keeps its line numbers but not its function.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from perflab.workbench.binary import Frame

Frames = Mapping[int, list[Frame]]


def with_inlined_functions(
    sampled: Frames, nearby: Iterable[list[Frame]], files: Collection[str]
) -> dict[int, list[Frame]]:
    """Gives each line to the shortest function around it, going by the instructions `nearby`."""
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    for frame in (frame for frames in nearby for frame in frames):
        if frame.file in files and frame.line and frame.function != "operator()":
            lines[frame.file, frame.function].append(frame.line)
    spans = sorted((max(at) - min(at), min(at), *key) for key, at in lines.items())

    def restored(frames: list[Frame]) -> list[Frame]:
        for index, frame in enumerate(frames):
            if (frame.file, frame.function) in lines:
                around = (
                    function
                    for length, first, file, function in spans
                    if file == frame.file and first <= frame.line <= first + length
                )
                if (function := next(around, frame.function)) != frame.function:
                    return [*frames[:index], replace(frame, function=function), *frames[index:]]
                break
        return frames

    return {address: restored(frames) for address, frames in sampled.items()}
