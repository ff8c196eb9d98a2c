"""Measures what a student waits for. Run it on an idle machine:

    .venv/bin/python tools/benchmark.py [LAB...] [--runs N] [--file staff/reference.cpp]

In a new student edition it saves a file into each slot, as an edit would, and times the whole of
`./perflab grade`. Memory is sampled in one extra run, since sampling disturbs the timing.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def timed(command: list[str]) -> tuple[float, Any]:
    start = time.monotonic()
    finished = subprocess.run(command, capture_output=True, check=False)
    return time.monotonic() - start, json.loads(finished.stdout)


def tree_bytes(process: int) -> int:
    """The resident memory of a process and its descendants, with shared pages counted each time."""
    total = 0
    with suppress(OSError):
        total = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * 4096
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(tree_bytes(int(child)) for child in children.read_text().split())
    return total


def peak_megabytes(command: list[str]) -> float:
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, tree_bytes(process.pid))
            time.sleep(0.01)
    return peak / 1e6


def measure(edition: Path, lab: str, source: Path, runs: int, options: list[str]) -> str:
    command = [str(edition / "perflab"), "grade", lab, "--json", *options]
    slot = edition / "labs" / lab / "solution.cpp"
    slot.write_bytes(source.read_bytes())
    timed(command)  # builds the judge
    seconds, results = [], []
    for run in range(runs):
        slot.write_bytes(source.read_bytes() + f"// edit {run}\n".encode())
        elapsed, report = timed(command)
        seconds.append(elapsed)
        results += report["results"]
    outcomes = Counter(result["tier"] or result["outcome"] for result in results)
    line = f"{lab:<18} {source.name:<24} {statistics.median(seconds):5.2f} s"
    line += f" (longest {max(seconds):.1f})"
    if not options:
        line += f"  {peak_megabytes(command):4.0f} MB"
    if levels := [result["metric"]["median"] for result in results if result["metric"]]:
        line += f"  median {statistics.median(levels):.3g} ({min(levels):.3g}-{max(levels):.3g})"
    return f"{line}  {dict(outcomes)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--file", action="append", help="in the lab's folder; may be repeated")
    parser.add_argument("--container", action="store_true")
    arguments = parser.parse_args()
    options = ["--container"] if arguments.container else []
    with tempfile.TemporaryDirectory() as folder:
        edition = Path(folder)
        subprocess.run([ROOT / "perflab", "init", edition], check=True, stdout=subprocess.DEVNULL)
        (edition / ".venv").symlink_to(ROOT / ".venv")
        listing = [str(edition / "perflab"), "list", "--json"]
        for lab in arguments.labs or [row["lab"] for row in timed(listing)[1]["labs"]]:
            for file in arguments.file or ["staff/reference.cpp"]:
                source = ROOT / "labs" / lab / file
                print(measure(edition, lab, source, arguments.runs, options), flush=True)
        seconds = []
        for _ in range(21):
            start = time.monotonic()
            subprocess.run(listing[:2], check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.monotonic() - start)
        print(f"list: {statistics.median(seconds):.3f} s")


if __name__ == "__main__":
    main()
