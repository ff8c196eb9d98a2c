"""Helpers that several test files share."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from perflab.authoring.edition import write_edition
from perflab.course.submission import Submission
from perflab.errors import UnfitMachineError
from perflab.grading.checks import run_checks
from perflab.grading.grader import finding_for
from perflab.grading.judge import Times
from perflab.host.cpu import Host

ROOT = Path(__file__).resolve().parents[2]
CLAMP = "branchless-clamp"
LABS = sorted(path.parent.name for path in ROOT.glob("labs/*/lab.toml"))
PROJECTS = [name for name in LABS if (ROOT / "labs" / name / "staff/expert").is_dir()]
DIAGNOSES = [name for name in LABS if (ROOT / "labs" / name / "staff/variants.toml").exists()]
DRILLS = [name for name in LABS if name not in PROJECTS + DIAGNOSES]
CLAMP_LOOP = "for (auto& s : samples) s = s > limit ? limit : s;"

IS_TIMED = "samples.size() == 4 << 20"


def with_settings(lab, **settings):
    return replace(lab, manifest=lab.manifest.model_copy(update=settings))


def without_thresholds(lab):
    """As an instructor's older lab, whose opponent is the baseline."""
    return with_settings(lab, thresholds=None)


def require_fit(lab):
    try:
        Host().cpus_for(lab.manifest.needs)
    except UnfitMachineError as error:
        pytest.skip(str(error))


def copy_course(destination):
    """The staff's course with fresh slots, whatever the checkout's own slots hold."""
    write_edition(ROOT, destination, even_if_off=LABS)
    for published in destination.glob("labs/*/variants"):
        shutil.rmtree(published)
    for staff in ROOT.glob("labs/*/staff"):
        shutil.copytree(staff, destination / staff.relative_to(ROOT))
    return destination


def clamp(body=CLAMP_LOOP, prelude=""):
    """A solution whose body is on line 4 if the prelude is one line."""
    text = (
        f'#include "task.hpp"\n{prelude}\n'
        "void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {\n"
        f"{body}\n}}\n"
    )
    return Submission.of_file("mine.cpp", text.encode())


def play(races, count=1):
    """The rounds that decide a tier, which run however busy the machine is."""
    races.judge.probe = lambda: Times(wall_ns=1, cpu_ns=1, waited_ns=0)
    trials = races.against_staff() if races.opponents else races.against_baseline()
    return list(islice(trials, count))


def run_rounds(toolchain, lab, source, count=2):
    """The checks and a few timed rounds, whose times are ignored. None if all answers are right."""
    try:
        with run_checks(toolchain, lab, source) as accepted:
            play(accepted.races, count)
    except Exception as error:
        return finding_for(error)
    return None


def command(*arguments):
    return [sys.executable, "-P", "-m", "perflab", *map(str, arguments)]


def environment(**extra):
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PERFLAB_COURSE", "GITHUB_"))
    }
    return {**kept, "PYTHONPATH": str(ROOT / "grader"), "COLUMNS": "100", **extra}


def perflab(folder, *arguments, **extra):
    return subprocess.run(
        command(*arguments), cwd=folder, env=environment(**extra), capture_output=True, text=True
    )


def results(finished):
    return json.loads(finished.stdout)["results"]


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def switch_off(root, name):
    settings = root / "course.toml"
    text, count = re.subn(rf'"{name}".* }}', f'"{name}", status = "off" }}', settings.read_text())
    assert count == 1
    settings.write_text(text)


def processes_in(folder):
    """The names of the live processes whose working folder is under this one."""
    names = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                names.append((process / "comm").read_text().strip())
    return names


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
