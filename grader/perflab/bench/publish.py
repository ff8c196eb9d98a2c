"""Stores the reference's gain at each size, for the site."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from perflab.bench.comparison import SizeTiming
from perflab.errors import UsageError
from perflab.files import write_atomically
from perflab.host.cpu import Cache
from perflab.workbench.gains import Gain, Gains, gains_file
from perflab.workbench.programs import Subject


def publish_gains(reference: Subject, rows: Sequence[SizeTiming], caches: Sequence[Cache]) -> Path:
    points = [
        Gain(size=r.size, bytes=r.bytes, graded=r.graded, speedup=round(r.baseline / r.solution, 3))
        for r in rows
        if r.baseline and r.solution
    ]
    if len(points) < 2 or not any(point.graded for point in points):
        raise UsageError("Not published: a plot needs the graded size, and at least one more.")
    gains = Gains(
        day=datetime.now(UTC).date(),
        environment=reference.builder.toolchain.environment(),
        caches={cache.level: cache.size for cache in caches},
        lab_fingerprint=reference.lab.fingerprint,
        points=points,
    )
    file = gains_file(reference.lab.root, reference.lab.name)
    write_atomically(file, f"{gains.model_dump_json(indent=1)}\n".encode())
    return file
