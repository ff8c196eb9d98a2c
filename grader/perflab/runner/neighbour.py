"""A noisy neighbour for `audit`: it writes memory on one CPU until its input closes.

Usage: neighbour.py steady|bursty CPU
"""

import math
import os
import random
import select
import sys
import time

BURST_SECONDS = (0.2, 3.0)
_MEMORY_BYTES = 64 << 20
_PIECE_BYTES = 1 << 20


def _input_closed(wait: float) -> bool:
    return bool(select.select([sys.stdin], [], [], wait)[0])


def disturb(pattern: str) -> None:
    memory, piece = bytearray(_MEMORY_BYTES), os.urandom(_PIECE_BYTES)
    print("ready", flush=True)
    busy = pattern == "steady" or random.random() < 0.5
    offset = 0
    while not _input_closed(0 if busy else random.uniform(*BURST_SECONDS)):
        end = math.inf if pattern == "steady" else time.monotonic() + random.uniform(*BURST_SECONDS)
        while time.monotonic() < end and not _input_closed(0):
            memory[offset : offset + _PIECE_BYTES] = piece
            offset = (offset + _PIECE_BYTES) % _MEMORY_BYTES
        busy = False


if __name__ == "__main__":
    os.sched_setaffinity(0, {int(sys.argv[2])})
    disturb(sys.argv[1])
