"""Formats numbers for reports."""

import math


def significant(value: float, digits: int = 3) -> str:
    value = float(f"{value:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:,.{decimals}f}"


def level(value: float, kind: str) -> str:
    """Formats a measured speed-up, accuracy or share."""
    if kind == "share":
        return share(value)
    return f"{value:.0%}" if kind == "accuracy" else f"{significant(value)}x"


def target(value: float, kind: str) -> str:
    return f"{value:g}x" if kind == "speedup" else f"{value:.0%}"


def share(value: float) -> str:
    """Formats a fraction of a staff solution's speed as a percentage."""
    return f"{value:,.0%}" if value >= 0.1 else f"{significant(100 * value, 2)}%"


def duration(nanoseconds: float, digits: int = 3) -> str:
    for unit, size in (("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= size:
            return f"{significant(nanoseconds / size, digits)} {unit}"
    return f"{significant(nanoseconds, digits)} ns"


def effort(minutes: int, *, short: bool = False) -> str:
    """Formats a lab's time estimate."""
    if minutes >= 180:
        return f"{minutes / 60:.0f} {'h' if short else 'hours'}"
    return f"{minutes} {'min' if short else 'minutes'}"


def size(count: float) -> str:
    """Formats a number of bytes."""
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count >= scale:
            return f"{float(f'{count / scale:.3g}'):g} {unit}"
    return f"{count:g} B"
