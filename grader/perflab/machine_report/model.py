"""What `perflab machine` finds, as results/machine.json stores it."""

from datetime import UTC, datetime

from pydantic import AwareDatetime, Field

from perflab.records import Record, Versioned
from perflab.toolchain.environment import Environment


class CacheLevel(Record):
    """A step in the latency curve, and the cache that the system reports. Either may be absent."""

    name: str
    reported_bytes: int | None = None
    measured_bytes: int | None = None
    latency_ns: float | None = None
    agrees: bool | None = None  # None where there is nothing to check
    remark: str = ""


class Latency(Record):
    ns_by_bytes: list[tuple[int, float]]
    memory_ns: float  # in the largest working set
    small_pages_ns: float  # memory_ns without huge pages
    huge_pages: bool  # whether the kernel granted huge pages


class Bandwidth(Record):
    sequential_gb_per_s_by_bytes: list[tuple[int, float]]
    random_gb_per_s_by_bytes: list[tuple[int, float]]


class Branches(Record):
    ns_by_percent_true: list[tuple[int, float]]
    misprediction_ns: float


class Parallelism(Record):
    per_cycle_by_chains: list[tuple[int, float]]
    speedup: float  # of the best number of chains over a single chain
    chains_needed: int  # to come within 10% of the best rate


class PageFaults(Record):
    page_bytes: int
    first_touch_ns: float
    later_touch_ns: float
    fault_ns: float


class CoreToCore(Record):
    ns_by_cpu: list[tuple[int, float]]  # one way; empty with one core


class Roofline(Record):
    peak_gflops: float
    memory_gb_per_s: float
    ridge_flops_per_byte: float
    gflops_by_flops_per_byte: list[tuple[float, float]]


class Measurements(Record):
    pinned_cpu: int
    passes: int
    clock_ghz: float
    latency: Latency
    bandwidth: Bandwidth
    branches: Branches
    parallelism: Parallelism
    page_faults: PageFaults
    core_to_core: CoreToCore
    roofline: Roofline


class MachineReport(Versioned):
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    environment: Environment
    caches: list[CacheLevel]
    measurements: Measurements | None  # None if the probes cannot be built or run here
    notes: tuple[str, ...] = ()  # what is missing or doubtful, and what to do about it
