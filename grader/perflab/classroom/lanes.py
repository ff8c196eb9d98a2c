"""Grades several submissions at once. Each verdict leases its own cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

from perflab.host.cpu import Host
from perflab.toolchain.limits import LANE_MIB

Item = TypeVar("Item")
Value = TypeVar("Value")


def lanes_for(host: Host) -> int:
    return max(1, min(len(host.fit_cores), host.memory_mib // LANE_MIB))


def in_lanes(
    work: Callable[[Item], Value], items: Iterable[Item], lanes: int
) -> Iterator[tuple[Item, Value]]:
    """Yields results as they finish. No new work starts until the caller has taken a result."""
    waiting = iter(items)
    running: dict[Future[Value], Item] = {}
    while True:
        running |= {
            in_background(work, item): item for item in islice(waiting, lanes - len(running))
        }
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def in_background(work: Callable[[Item], Value], item: Item) -> Future[Value]:
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(work(item))
        except BaseException as error:
            future.set_exception(error)

    # A thread pool would delay Ctrl-C until the running gradings had finished.
    threading.Thread(target=run, daemon=True).start()
    return future
