"""A pytest plugin that lets tools/test.sh keep two cores busy without disturbing a verdict.

The tests that use the shared course run in one process, so that each judge is built once. The
others run beside them in a second process, but pause while the first may be timing something.
"""

import fcntl
import tomllib
from pathlib import Path

import pytest

from support import LABS, ROOT

# These only read the shared course, or build in a folder of their own.
OWN_BUILD = {"test_arm64", "test_site"}
# These take perflab's turn without the shared course.
OWN_TURN = {"test_host", "test_quick_starts", "test_setup"}
# These build and check with the shared course, and need no verdict.
UNTIMED = {"test_build_errors", "test_cases", "test_debug", "test_labs"}


def in_first_lane(item):
    shared = "course" in item.fixturenames and item.path.stem not in OWN_BUILD
    return shared or item.path.stem in OWN_TURN


def needs_both_cores(item):
    """Even untimed, a threaded lab needs its threads to overlap, and Spectre quiet caches."""
    name = item.callspec.params.get("name") if hasattr(item, "callspec") else None
    if name not in LABS or "course" not in item.fixturenames:
        return False
    lab = tomllib.loads((ROOT / "labs" / name / "lab.toml").read_text())
    return lab.get("needs", {}).get("cores", 1) > 1 or lab.get("metric") == "accuracy"


def runs_alone(item):
    return needs_both_cores(item) or (in_first_lane(item) and item.path.stem not in UNTIMED)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group("first" if in_first_lane(item) else "second"))
    # The first lane starts with what can have company. The second keeps its modules together.
    items.sort(key=lambda item: in_first_lane(item) and runs_alone(item))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    # Linux lets new readers overtake a waiting writer, so everyone queues at a gate first.
    with (ROOT / "pyproject.toml").open() as gate, Path(__file__).open() as machine:
        fcntl.flock(gate, fcntl.LOCK_EX)
        fcntl.flock(machine, fcntl.LOCK_EX if runs_alone(item) else fcntl.LOCK_SH)
        fcntl.flock(gate, fcntl.LOCK_UN)
        return (yield)
