import os
import shutil
import subprocess

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from classroom_support import Classroom
from perflab.course.course import load_course
from perflab.errors import UnfitMachineError
from perflab.grading.grader import Grader
from perflab.host.cpu import Host
from perflab.toolchain.container import ContainerToolchain
from perflab.toolchain.image import BOOTSTRAPPED_BASE, require_engine
from perflab.toolchain.native import NativeToolchain
from perflab.toolchain.process import run
from support import CLAMP, ROOT, copy_course

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """Shared, so that each judge is built once. Its path has awkward characters on purpose."""
    return load_course(copy_course(tmp_path_factory.mktemp("shared") / "[my] course, 2"))


@pytest.fixture(scope="session")
def native(course):
    return NativeToolchain(course.root, Host(), lambda _: None)


@pytest.fixture(scope="session")
def grader(native):
    return Grader(native)


@pytest.fixture(scope="session")
def lab(course):
    return course.lab(CLAMP)


@pytest.fixture
def student(course):
    """The shared course's folder, put back as it was afterwards."""
    kept = {p: p.read_bytes() for p in course.root.glob("labs/*/*.*")}
    kept[course.root / "course.toml"] = (course.root / "course.toml").read_bytes()
    yield course.root
    for path, data in kept.items():
        path.write_bytes(data)
    for folder in ("results", "runners"):
        shutil.rmtree(course.root / folder, ignore_errors=True)


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("pristine") / "course")


@pytest.fixture
def scratch(pristine, tmp_path):
    """A course of its own, for tests that break files and build nothing."""
    return shutil.copytree(pristine, tmp_path / "course")


@pytest.fixture(scope="session")
def contained(course):
    """The real Docker Engine, on a base that is bootstrapped from Debian's packages."""
    try:
        require_engine()
    except UnfitMachineError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    if run(["docker", "image", "inspect", BOOTSTRAPPED_BASE]).status != 0:
        subprocess.run([ROOT / "tools/bootstrap-base.sh"], check=True)
    toolchain = ContainerToolchain(course.root, Host(), lambda _: None)
    toolchain.environment()
    return toolchain


@pytest.fixture
def room(scratch):
    return Classroom(scratch)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    # A request to a third party is seen, and goes nowhere.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[offline])
