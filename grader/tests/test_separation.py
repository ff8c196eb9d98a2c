"""A runner confirms a lab's thresholds before it grades a class with them."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from perflab.classroom.threshold_check import check_thresholds
from perflab.course.course import load_course
from perflab.grading.result import Finding
from perflab.grading.targets import criteria_for
from perflab.toolchain.environment import Environment
from support import CLAMP, edit


class Runner:
    """Gives each staff file what it should earn, unless it has been told otherwise."""

    toolchain = SimpleNamespace(status=lambda _: None)

    def __init__(self, compiler="GCC 14.2.0", **outcomes):
        self.compiler, self.outcomes, self.raced = compiler, outcomes, []

    def environment(self):
        return Environment(
            cpu="Arm", compiler=self.compiler, container=True, architecture="aarch64"
        )

    def criteria(self, lab):
        return criteria_for(lab, self.environment(), [])

    def measure(self, lab, source, criteria, checked):
        name = Path(source.name).stem
        self.raced.append(name)
        right = "pass" if name.startswith(("reference", "fair")) else "below-target"
        outcome = (self.outcomes.get(name) or [right]).pop(0)
        return Finding(outcome=outcome, message="", tier="pass" if outcome == "pass" else None)


@pytest.fixture
def confirm(scratch, tmp_path):
    def obstacle(runner, retry=False):
        lab = load_course(scratch).lab(CLAMP)
        return check_thresholds(runner, lab, tmp_path / "runners", retry=retry).obstacle

    return obstacle


def test_it_is_done_once_for_each_compiler_and_version_of_the_lab(confirm, scratch):
    first, again, upgraded, edited = Runner(), Runner(), Runner("GCC 15.1.0"), Runner()
    assert [confirm(first), confirm(again), confirm(upgraded)] == [None] * 3
    edit(
        scratch / f"labs/{CLAMP}/lab.toml", "[thresholds]\npass = ", "[thresholds]\npass = 0.123 #"
    )
    confirm(edited)
    assert {"baseline", "weak_table", "reference"} < set(first.raced)
    assert again.raced == []
    assert upgraded.raced == first.raced
    assert edited.raced == first.raced


@pytest.mark.parametrize(
    ("file", "outcome"), [("weak_table", "pass"), ("reference", "below-target")]
)
def test_a_lab_that_does_not_separate_is_unsupported_until_a_retry(confirm, file, outcome):
    assert f"staff/{file}.cpp should earn" in confirm(Runner(**{file: [outcome] * 2}))
    assert confirm(Runner()) is not None
    assert confirm(Runner(), retry=True) is None


def test_one_unlucky_race_is_outvoted(confirm):
    assert confirm(Runner(weak_table=["pass"])) is None


def test_noise_confirms_nothing_and_is_not_stored(confirm):
    assert "could not be confirmed" in confirm(Runner(reference=["inconclusive"] * 3))
    assert confirm(Runner()) is None
