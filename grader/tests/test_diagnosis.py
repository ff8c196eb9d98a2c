"""Reading and marking the causes that a solution names, and grading a variant."""

import json
from dataclasses import replace

import pytest

from perflab.course.cause_lines import CAUSES, read_cause_lines
from perflab.course.course import load_course
from perflab.course.submission import Submission
from perflab.grading.diagnosis import read_diagnosis
from perflab.grading.verification import verify
from support import DIAGNOSES, ROOT, perflab, require_fit, results

BELT = "belt-inspection"


@pytest.fixture(scope="module")
def variant():
    """One with three causes."""
    return next(v for v in load_course(ROOT).lab(BELT).variants if len(v.variant.causes) == 3)


def naming(*lines):
    return Submission.of_file("mine.cpp", "".join(f"// Cause: {x}\n" for x in lines).encode())


@pytest.mark.parametrize(
    "text",
    [
        "// Cause: indirect-calls in apply_curve",
        "\ufeff// Cause: indirect-calls in apply_curve\r\n",
        "int a;\r//CAUSE : Indirect Calls in WorkBuffer::Apply_Curve(), at line 9\r",
        "  /* cause 2: `indirect_call` in the function `apply_curve` */",
        "/*\n * Cause:\tindirect-calls,  in apply_curve.\n */",
        "// Cause: indirect-calls in apply_curve\n" * 2 + "// Cause:",
    ],
)
def test_a_cause_is_read_however_it_is_written(variant, text):
    lines = read_cause_lines(Submission.of_file("mine.cpp", text.encode()), variant.starter())
    assert lines.named == [("indirect-calls", "apply_curve")]
    assert lines.problems == []


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("it is slow", "NAME in FUNCTION"),
        ("aliassing in total", "Did you mean aliasing?"),
        ("aliasing in my_new_loop", "has no such function"),
    ],
)
def test_a_line_that_cannot_be_read_says_why(variant, line, said):
    lines = read_cause_lines(naming(line), variant.starter())
    assert lines.named == []
    assert said in lines.problems[0]


def test_guessing_does_not_pay(variant):
    causes = list(variant.variant.causes.values())
    right = [f"{each.causes[-1]} in {each.functions[-1]}" for each in causes]
    misnamed = f"exceptions in {causes[2].functions[0]}"

    def credit(*lines):
        return read_diagnosis(variant, naming(*lines), marked=True).credit

    assert credit(*right) == 1
    assert credit(*right[:2]) == credit(*right[:2], misnamed) == 2 / 3
    assert credit(right[0], misnamed) == 1 / 3
    assert credit(right[0]) == credit(*right[:2], "division in total") == 0
    assert credit(right[0], misnamed, right[2]) == 1 / 3
    assert credit(misnamed, right[2]) == 0
    assert credit(*(f"{cause} in total" for cause in CAUSES[:3]), *right) == 0
    assert credit() == 0


def test_causes_are_not_marked_unless_that_is_asked_for(variant):
    diagnosis = read_diagnosis(variant, *variant.staff("reference"), marked=False)
    assert diagnosis.credit is None
    assert [each.mark for each in diagnosis.named] == [None] * 3


def test_a_solution_must_be_for_the_variant_that_grades_it(course, grader):
    lab = course.lab(BELT)
    other = grader.grade(lab.variants[0], *lab.variants[1].staff("reference"))
    assert (other.outcome, other.points, other.diagnosis) == ("wrong", 0, None)
    assert "solution of variant 2, and your ID on the roster has variant 1" in other.message
    for text in (b"int a;", b"// Variant: 25\nint a;"):
        unnamed = grader.grade(lab, Submission.of_file("mine.cpp", text))
        assert unnamed.outcome == "build-error"
        assert "needs the line `// Variant: N`" in unnamed.message


def test_someone_with_the_staffs_files_is_told_at_once(student):
    lab = load_course(student).lab(BELT).variants[0]
    (student / lab.slot_name).write_bytes(lab.staff("reference")[0].text)
    (result,) = results(perflab(student, "grade", BELT, "--json"))
    assert (result["kind"], result["variant"], result["diagnosis"]["credit"]) == ("diagnosis", 1, 1)
    assert result["outcome"] in ("pass", "inconclusive")
    assert result["points"] == (20 if result["outcome"] == "pass" else 8)
    major = next(iter(lab.variant.causes.values()))
    said = f"Variant 1 has {major.causes[0]} in {major.functions[0]}, then"
    assert said in " ".join(perflab(student, "hint", BELT, "--walkthrough").stdout.split())


def test_a_classmates_answer_is_wrong_even_with_its_number_changed(course, grader):
    lab = course.lab(BELT)
    theirs = lab.variants[1].staff("reference")[0]
    text = theirs.text.replace(b"// Variant: 2", b"// Variant: 1")
    result = grader.grade(lab.variants[0], replace(theirs, files={"solution.cpp": text}))
    assert result.outcome == "wrong"
    assert result.case is not None


@pytest.mark.thorough
@pytest.mark.parametrize("name", DIAGNOSES)
def test_every_rule_shows_in_the_checks(course, grader, name):
    """Otherwise two variants that differ only in that rule would accept each other's answers."""
    lab = course.lab(name).variants[0]
    require_fit(lab)
    generator = lab.variant.generator
    for rule in generator.recipe.rules:
        other = next(
            rules[rule] for rules in generator.rules if rules[rule] != generator.rules[0][rule]
        )
        changed = replace(generator)
        changed.rules[0][rule] = other
        source = Submission.of_file(
            f"{rule}.cpp", changed.staff_files(1)["staff/fair_all_fixed.cpp"]
        )
        assert verify(grader, lab, source, "rejected", timed=False).holds, rule


@pytest.mark.thorough
@pytest.mark.parametrize("name", DIAGNOSES)
def test_every_variant_of_an_edition_holds(course, contained, name):
    require_fit(course.lab(name))
    finished = perflab(course.root, "verify", name, "--variants", "24", "--container", "--json")
    report = json.loads(finished.stdout)
    print(json.dumps(report))  # for docs/measurements.md, with pytest -s
    assert len(report["variants"]) == 24
    assert [each for each in report["claims"] + report["variants"] if each["holds"] is False] == []


@pytest.mark.thorough
def test_the_workbench_measures_a_variant_and_draws_no_conclusions(student):
    perflab(student, "start", BELT, "--id", "s1")
    major = next(iter(load_course(student).lab(BELT).variant_for("s1").variant.causes.values()))
    explained = json.loads(perflab(student, "explain", BELT, "--json").stdout)
    assert explained["baseline_causes"] == explained["new_causes"] == []
    assert explained["solution"]["profile"]["own_functions"][0]["name"].endswith(major.functions)
    assert "What stands out" not in (student / f"results/explain/{BELT}.html").read_text()
    assert "shift" in perflab(student, "bench", BELT).stdout
    slot = student / f"labs/{BELT}/solution.cpp"
    slot.write_text(slot.read_text().replace("return brightest - darkest;", "return brightest;"))
    assert "The unoptimised build says" in perflab(student, "debug", BELT).stdout
