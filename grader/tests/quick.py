"""A pytest plugin for `tools/test.sh --quick`: the tests with no compiler, Docker or browser."""

import os

import pytest

# Whatever uses these builds a lab, or opens a page.
SLOW_FIXTURES = {"course", "browser", "site"}
FORBIDDEN = ("g++", "cmake", "ninja", "docker", "chromium")


def pytest_collection_modifyitems(config, items):
    slow = [
        item
        for item in items
        if SLOW_FIXTURES & set(item.fixturenames) or item.get_closest_marker("slow")
    ]
    config.hook.pytest_deselected(items=slow)
    items[:] = [item for item in items if item not in slow]


@pytest.fixture(scope="session", autouse=True)
def _without_tools(tmp_path_factory):
    """So that a test which needs one fails here, instead of slowing everyone down unnoticed."""
    folder = tmp_path_factory.mktemp("forbidden")
    for tool in FORBIDDEN:
        (folder / tool).write_text("#!/bin/sh\necho 'Mark this test as slow.'\nexit 127\n")
        (folder / tool).chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        yield
