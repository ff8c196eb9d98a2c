"""A lab whose solutions are folders, with its own flags, libraries and limits."""

import json
import shutil
import subprocess

import pytest

from classroom_support import SLOT, Classroom, git
from perflab.authoring.edition import update_edition, write_edition
from perflab.authoring.scaffold import scaffold
from perflab.course.course import load_course
from perflab.course.submission import MAX_FILES, Submission
from perflab.errors import UsageError
from perflab.grading.grader import Grader
from perflab.grading.store import SourceStore
from support import CLAMP, edit, perflab, results

LAB = "several"
ENTRY = """#include "parts/inner.hpp"
static_assert(FROM_THE_LAB == 7);
void window_sums(std::span<const std::uint8_t> in, std::span<std::uint32_t> out) { inner(in, out); }
"""
HEADER = """#include "task.hpp"
void inner(std::span<const std::uint8_t>, std::span<std::uint32_t>);
"""
SETTINGS = """build.flags = ["-DFROM_THE_LAB=7"]
build.libraries = ["m"]
run = { seconds = 1, memory_mib = 200 }
"""


def add_folder_lab(root):
    """The sample lab, with each solution spread over three files."""
    scaffold(root, LAB, None, "x86_64")
    folder = root / "labs" / LAB
    for file in [folder / "baseline.cpp", folder / "solution.cpp", *folder.glob("staff/*.cpp")]:
        work = file.read_text().replace("window_sums", "inner").replace("task.hpp", "inner.hpp")
        texts = {"entry.cpp": ENTRY, "parts/inner.hpp": HEADER, "parts/work.cpp": work}
        Submission("", {n: text.encode() for n, text in texts.items()}).write(file.with_suffix(""))
        file.unlink()
    edit(folder / "lab.toml", "thresholds.pass = 0.4", f"{SETTINGS}thresholds.pass = 0.2")
    return load_course(root).lab(LAB)


@pytest.fixture
def several(student):
    yield add_folder_lab(student)
    shutil.rmtree(student / "labs" / LAB)


def changed(lab, file, old, new):
    (reference,) = lab.staff("reference")
    assert old.encode() in reference.files[file]
    edited = reference.files[file].replace(old.encode(), new.encode())
    return Submission(lab.slot_name, {**reference.files, file: edited})


def test_its_reference_passes_and_is_stored_whole(several):
    (reference,) = several.staff("reference")
    (several.folder / "staff/reference/notes.txt").write_text("No part of it.")
    shutil.copytree(several.folder / "baseline", several.folder / "staff/reference/.history")
    finished = perflab(several.root, "grade", "--solution", reference.name, "--json")
    (result,) = results(finished)
    assert result["outcome"] == "pass", result["message"]
    stored = SourceStore.of_course(several.root).get(result["source_sha256"])
    assert sorted(stored.files) == ["entry.cpp", "parts/inner.hpp", "parts/work.cpp"]


@pytest.mark.parametrize(
    ("file", "old", "new", "outcome", "line"),
    [
        ("parts/inner.hpp", "void inner", "oops inner", "build-error", 2),
        ("parts/work.cpp", "i < counts.size()", "i <= counts.size()", "crash", 7),
        ("parts/work.cpp", "sum = 0", "sum", "build-error", 7),
    ],
)
def test_a_failure_names_its_file_and_line(grader, several, file, old, new, outcome, line):
    finding = grader.check(several, changed(several, file, old, new))
    assert finding.outcome == outcome
    assert finding.location.file == f"labs/{LAB}/solution/{file}"
    assert finding.location.line == line


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("for (volatile unsigned n = 0;;) n = n + 1;", "limit of 1 s"),
        (
            "static void* volatile p; __builtin_memset(p = new char[1 << 26], 1, 1 << 26);",
            "200 MiB",
        ),
    ],
)
def test_the_labs_own_limits_hold(grader, several, code, said):
    source = changed(several, "entry.cpp", "inner(in, out);", f"{code} inner(in, out);")
    assert said in grader.check(several, source).message


@pytest.mark.thorough
def test_the_other_commands_and_the_container_take_it(several, contained):
    (reference,) = several.staff("reference")
    assert Grader(contained).check(several, reference) is None
    assert perflab(several.root, "verify", LAB, "--untimed").returncode == 0
    mutants = json.loads(perflab(several.root, "verify", LAB, "--mutants", "--json").stdout)
    assert mutants["killed"] > 5
    assert perflab(several.root, "bench", LAB, "--sizes", "1000").returncode == 0
    explained = json.loads(perflab(several.root, "explain", LAB, "--json").stdout)
    assert explained["solution"]["file"] == f"labs/{LAB}/solution/parts/work.cpp"
    (wrong,) = several.staff("wrong_first_stays")
    debugged = perflab(several.root, "debug", LAB, "--solution", wrong.name)
    assert "The unoptimised build says" in debugged.stdout


def test_a_class_collects_and_stores_the_whole_folder(scratch):
    room = Classroom(scratch)
    lab = add_folder_lab(scratch)
    (reference,) = lab.staff("reference")
    for student, place in {"a": "solution", "b": "baseline"}.items():
        room.push(student, None)
        lab.starter().write(room.repository(student) / lab.slot_name)
        reference.write(room.repository(student) / "labs" / LAB / place)
        (room.repository(student) / lab.slot_name / "compile_commands.json").symlink_to("gone")
        (room.repository(student) / lab.slot_name / "CMakeFiles").mkdir()
        (room.repository(student) / lab.slot_name / "CMakeFiles/Id.cpp").write_text("int main() {}")
        room.commit(student)
    room.collect()
    (job,) = room.jobs()
    assert job.student.id == "a"
    assert room.store.sources.get(job.submission.sha256).files == reference.files
    assert "there is work in baseline/" in room.attention("b")


def test_a_symlink_is_refused_in_a_class_as_it_is_at_home(scratch):
    room = Classroom(scratch)
    lab = add_folder_lab(scratch)
    room.push("a", None)
    slot = room.repository("a") / lab.slot_name
    lab.staff("reference")[0].write(slot)
    (slot / "my-name.hpp").symlink_to("../task.hpp")
    room.commit("a")
    assert "has a symlink" in room.collect()["a"]
    assert room.jobs() == []
    assert "has a symlink" in room.page("a")
    assert "my-name" not in room.page("a")
    assert (
        "symlink in the place of a C++ file: 'my-name.hpp'" in Submission.read(slot, "s/").defect()
    )


def test_build_output_is_left_out_and_named(tmp_path):
    kept = ["a.cpp", "parts/b.cpp"]
    stray = ["a.out", "build/CMakeFiles/3.25/Id.cpp", "build/x.o", "c.cc", "parts/b.o"]
    Submission("", dict.fromkeys([*kept, *stray, "notes.md", ".git/HEAD"], b"x")).write(tmp_path)
    source = Submission.read(tmp_path, "mine/")
    assert sorted(source.files) == kept
    assert source.defect() is None
    assert "Left out of mine/: 'a.out', 'build/', 'c.cc', 'parts/b.o'. " in source.notes[0]


def test_a_tree_that_stands_for_billions_of_files_is_refused(scratch):
    room = Classroom(scratch)
    add_folder_lab(scratch)
    room.push("a", None)
    repository = room.repository("a")

    def tree(*entries):
        command = ["git", "-C", repository, "mktree"]
        return subprocess.check_output(command, input="\n".join(entries), text=True).strip()

    top = tree(f"100644 blob {git(repository, 'rev-parse', f'HEAD:{SLOT}')}\ta.cpp")
    for _ in range(10):
        top = tree(*(f"040000 tree {top}\t{n}" for n in range(10)))
    for name in ("solution", LAB, "labs"):
        top = tree(f"040000 tree {top}\t{name}")
    git(repository, "update-ref", "HEAD", git(repository, "commit-tree", top, "-m", "Many"))
    assert "too many files" in room.collect()["a"]


def test_an_edition_has_a_slot_that_updates_leave_alone(scratch, tmp_path):
    lab, edition = add_folder_lab(scratch), tmp_path / "edition"
    write_edition(scratch, edition)
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "First")):
        git(edition, *arguments)
    assert load_course(edition).lab(LAB).fingerprint == lab.fingerprint
    (lab.folder / "baseline/more.cpp").write_text("int more;\n")
    update_edition(load_course(scratch), edition)
    published = load_course(edition).lab(LAB)
    assert "more.cpp" in published.starter().files
    assert "more.cpp" not in published.slot().files
    assert published.is_starter(published.slot())


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({f"{n}.cpp": b"x" for n in range(MAX_FILES + 1)}, "100 files"),
        ({"a.cpp": b"x" * 200_000, "b.cpp": b"x" * 200_000}, "256 KiB"),
        ({"a b.cpp": b"x"}, "other characters"),
        ({"a.cpp": b"x", "b\x1b copy.cpp": b"x"}, r"'b\x1b copy.cpp'. Rename it"),
        ({"a.cpp": b"x", "b.hpp": "x".encode("utf-16")}, "b.hpp, that is not UTF-8"),
        ({"/tmp/a.cpp": b"x"}, "other characters"),
        ({"../a.cpp": b"x"}, "other characters"),
        ({"a.cpp": b"x", "a.cpp/b.cpp": b"x"}, "same name"),
        ({"a.hpp": b"x"}, "no .cpp file"),
    ],
)
def test_a_folder_that_cannot_be_compiled_says_why(files, said):
    assert said in Submission("mine/", files).defect()


@pytest.mark.parametrize("flag", ["-march=native", "-O2 -g", '-DA="b"', "@file"])
def test_a_flag_is_one_plain_option_that_means_the_same_everywhere(scratch, flag):
    with (scratch / f"labs/{CLAMP}/lab.toml").open("a") as manifest:
        manifest.write(f"[build]\nflags = ['{flag}']\n")
    with pytest.raises(UsageError, match=r"build\.flags"):
        load_course(scratch)
