"""The shipped projects, and the commands that work on a project."""

import json
import shutil
import subprocess
import sys

import pytest

from perflab.authoring.edition import write_edition
from perflab.course.course import load_course
from perflab.grading.verification import verify
from support import PROJECTS, ROOT, edit, environment, perflab, require_fit, results

SAMPLE = "spelling"
EXAMPLES = {
    "formula-engine": (
        ["examples/rules.txt", "examples/series.csv"],
        "first fires at sample 4; incidents: 1",
    ),
    "toll-zones": (["examples/map.csv", "examples/traces.csv"], "commuter               1160"),
    "log-query": (
        ["examples/access.jsonl", "where ms > 100 by service measure ms"],
        '2\t6002\t3004\t"checkout"',
    ),
}


@pytest.fixture
def sample(student):
    assert perflab(student, "new", SAMPLE, "--project").returncode == 0
    yield load_course(student).lab(SAMPLE)
    shutil.rmtree(student / "labs" / SAMPLE)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_has_its_teaching_files(name):
    lab = load_course(ROOT).lab(name)
    walkthrough = (lab.folder / "staff/walkthrough.md").read_text()
    stages = sorted(each.staff for each in lab.manifest.milestones if each.staff)
    assert 600 <= len(lab.starter().text.splitlines()) <= 1500
    assert "## Specification" in (lab.folder / "README.md").read_text()
    assert stages == sorted(path.name for path in lab.folder.glob("staff/stage_*"))
    assert len(stages) >= 5
    assert [p.name for p in lab.folder.glob("staff/*/") if f"`{p.name}`" not in walkthrough] == []


def test_the_edition_has_all_of_a_project_but_the_staffs_part(tmp_path):
    write_edition(ROOT, tmp_path)
    for name in PROJECTS:
        ours, theirs = (
            {path.relative_to(folder) for path in folder.rglob("*.*")}
            for folder in (ROOT / "labs" / name, tmp_path / "labs" / name)
        )
        given = {path for path in ours if path.parts[0] not in ("staff", "solution")}
        assert {path for path in theirs if path.parts[0] != "solution"} == given
        published = load_course(tmp_path).lab(name)
        assert published.is_starter(published.slot())


def test_list_gives_each_labs_kind_and_minutes(scratch):
    rows = json.loads(perflab(scratch, "list", "--json").stdout)["labs"]
    assert sorted(row["lab"] for row in rows if row["kind"] == "project") == PROJECTS
    assert min(row["minutes"] for row in rows if row["kind"] == "project") >= 600


def test_a_new_project_is_graded_tested_and_run(sample, tmp_path):
    shutil.copytree(sample.folder / "staff/expert", sample.folder / "solution", dirs_exist_ok=True)
    (sample.folder / "solution/checker.o").touch()
    (result,) = results(perflab(sample.root, "grade", SAMPLE, "--json"))
    assert result["kind"] == "project"
    assert "Left out of" in " ".join(result["notes"])
    if result["outcome"] != "inconclusive":
        assert [each["name"] for each in result["workloads"]] == ["small", "large", "long"]
        assert result["points"] == round(10 * result["credit"], 2)

    failing = perflab(
        sample.root, "test", SAMPLE, "--solution", sample.folder / "staff/wrong_prefix"
    )
    assert failing.returncode == 1
    assert "FAILS part_of_an_entry_is_no_word" in failing.stdout

    (tmp_path / "words").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    (tmp_path / "text").write_text("one too two")
    assert (
        perflab(sample.root, "run", SAMPLE, tmp_path / "words", tmp_path / "text").stdout
        == "1 misspelt\n"
    )


@pytest.mark.thorough
def test_a_failure_in_one_workload_names_it_and_is_replayed(sample):
    edit(
        sample.folder / "solution/checker.cpp",
        "return misspelt;",
        "return misspelt + (known.size() == 500 && dictionary.size() > 4000);",
    )
    (result,) = results(perflab(sample.root, "grade", SAMPLE, "--json"))
    assert result["outcome"] == "wrong"
    assert 'in the workload "long"' in result["message"]
    debugged = perflab(sample.root, "debug", SAMPLE, "--case", result["case"]["id"])
    assert debugged.returncode == 1
    assert (
        len((sample.root / f"build/debug/{SAMPLE}-inputs/dictionary.txt").read_text().split())
        == 500
    )


@pytest.mark.thorough
def test_the_other_commands_take_a_project(sample):
    assert perflab(sample.root, "verify", SAMPLE, "--untimed").returncode == 0
    table = perflab(sample.root, "bench", SAMPLE).stdout
    assert [line.split()[0] for line in table.splitlines() if line.rstrip().endswith("x")] == [
        "small",
        "large",
        "long",
    ]
    stage = ("--solution", sample.folder / "staff/stage_1")
    explained = json.loads(
        perflab(sample.root, "explain", SAMPLE, *stage, "--workload", "LONG", "--json").stdout
    )
    assert explained["workload"] == "long"
    assert {each["file"] for each in explained["solution"]["profile"]["own_functions"]} == {
        "checker.cpp",
        "words.hpp",
    }
    assert (
        "has small, large, long"
        in perflab(sample.root, "explain", SAMPLE, "--workload", "x").stderr
    )
    calibrated = json.loads(perflab(sample.root, "calibrate", SAMPLE, "--json").stdout)
    for targets in (each["targets"] for each in calibrated["labs"].values()):
        assert targets["expert"] / targets["pass"] == pytest.approx(
            sample.manifest.score.distance, rel=0.01
        )


def test_a_projects_best_solution_passes_the_checks(course, grader):
    lab = course.lab("toll-zones")  # the quickest; the thorough run verifies them all
    claim = verify(grader, lab, *lab.staff("expert"), "expert", timed=False)
    assert claim.holds, claim.message


@pytest.mark.thorough
@pytest.mark.parametrize("name", PROJECTS)
def test_a_starter_passes_its_visible_tests_and_its_program_does_the_job(course, name):
    tested = perflab(course.root, "test", name)
    assert tested.returncode == 0, tested.stdout + tested.stderr
    arguments, said = EXAMPLES[name]
    assert said in perflab(course.lab(name).folder, "run", name, *arguments).stdout
    missing = perflab(course.lab(name).folder, "run", name, "gone", arguments[1])
    assert missing.returncode == 2
    assert "cannot open gone" in missing.stderr


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("toll-zones", "\n", "\r", None),
        ("toll-zones", "-50000,", "-50,000,", "traces.csv:5: this row has more than 4 cells"),
        ("formula-engine", "\n", ",\r\n", None),
        ("formula-engine", "35.5", "#DIV/0!", 'series.csv:2: "#DIV/0!" is not a number'),
    ],
)
def test_a_table_as_a_spreadsheet_saves_it_is_read_or_refused(
    course, tmp_path, name, old, new, said
):
    folder, ((first, table), clean) = course.lab(name).folder, EXAMPLES[name]
    saved = tmp_path / (folder / table).name
    saved.write_bytes((folder / table).read_text().replace(old, new).encode())
    finished = perflab(folder, "run", name, first, saved)
    assert said in finished.stderr if said else clean in finished.stdout


@pytest.mark.thorough
@pytest.mark.parametrize("name", PROJECTS)
def test_the_library_agrees_with_the_starter_and_the_best_solution(course, name):
    require_fit(course.lab(name))
    command = [sys.executable, ROOT / "tools/compare_library.py", name, "--rounds", "0"]
    finished = subprocess.run(
        command, cwd=course.root, env=environment(), capture_output=True, text=True
    )
    if "This needs: apt-get" in finished.stderr:
        pytest.skip(finished.stderr.splitlines()[-1])
    assert finished.returncode == 0, finished.stdout + finished.stderr
