"""Generating a diagnosis lab's variants, publishing them, and starting one."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from classroom_support import git
from perflab.authoring.variant_proof import VariantProof, problems_of, with_outliers_marked
from perflab.course.cause_lines import CAUSES, causes_wanted, variant_named_in
from perflab.course.course import load_course
from perflab.course.variant_generator import SEED_FILE
from perflab.course.variant_template import render
from perflab.errors import UsageError
from perflab.files import write_atomically
from support import DIAGNOSES, ROOT, edit, perflab

BELT = "belt-inspection"
SLOT = f"labs/{BELT}/solution.cpp"


def seeded(root, seed="a seed for the tests"):
    write_atomically(root / SEED_FILE, seed.encode())
    return load_course(root)


@pytest.mark.parametrize("name", DIAGNOSES)
def test_an_edition_has_24_variants_of_a_real_program_with_two_or_three_causes(scratch, name):
    lab = seeded(scratch).lab(name)
    suspects = lab.variants[0].variant.generator.recipe.suspects
    assert len({each.starter().code_digest for each in lab.variants}) == 24
    assert any(
        "algorithm" in each.causes or "hash-collisions" in each.causes for each in suspects.values()
    )
    walkthrough = (lab.folder / "staff/walkthrough.md").read_text()
    assert [each for each in suspects if f"`{each}`" not in walkthrough] == []
    for each in lab.variants:
        starter = each.starter().text.decode()
        assert 300 <= len(starter.splitlines()) <= 600
        assert causes_wanted(each.starter()) == len(each.variant.causes) in (2, 3)
        assert variant_named_in(each.starter()) == each.variant_number
        functions = (function for suspect in suspects.values() for function in suspect.functions)
        assert [
            f for f in functions if not re.search(rf"\b{f}\(|(class|struct) {f}\b", starter)
        ] == []
    used = Counter(cause for each in lab.variants for cause in each.variant.causes)
    assert used.keys() == suspects.keys()


def test_the_manual_lists_every_cause():
    manual = (ROOT / "docs/diagnosis.md").read_text().partition("### The causes")[2]
    assert tuple(re.findall(r"^\| `([\w-]+)`", manual, re.MULTILINE)) == CAUSES


def test_the_seed_decides_the_variants_however_it_was_saved(scratch):
    def starters(seed):
        return [each.starter().text for each in seeded(scratch, seed).lab(BELT).variants]

    first = starters("one seed for the tests")
    assert starters("\ufeffone seed for the tests\r\n") == first
    assert not set(starters("another seed for the tests")) & set(first)
    with pytest.raises(UsageError, match="too short"):
        starters("")


def test_editing_one_range_changes_no_other_value(scratch):
    before = seeded(scratch).lab(BELT).variants[4].variant
    values = before.generator.values(5)
    edit(scratch / f"labs/{BELT}/staff/variants.toml", "speckle = [", "speckle = 1 # [")
    after = load_course(scratch).lab(BELT).variants[4].variant
    assert after.generator.values(5) == values | {"speckle": 1}
    assert after.causes == before.causes


def test_init_publishes_private_variants_that_name_no_cause(scratch, tmp_path):
    public = {each.starter().text for each in load_course(scratch).lab(BELT).variants}
    edition = tmp_path / "edition"
    assert f"Wrote {SEED_FILE}" in perflab(scratch, "init", edition).stderr
    assert not list(edition.rglob("staff"))
    for name in DIAGNOSES:
        ours, theirs = (load_course(root).lab(name) for root in (scratch, edition))
        assert [each.fingerprint for each in theirs.variants] == [
            v.fingerprint for v in ours.variants
        ]
        assert {each.starter().text for each in theirs.variants}.isdisjoint(public)
        assert [each.variant.causes for each in theirs.variants] == [{}] * 24
        text = "".join(path.read_text() for path in theirs.folder.glob("variants/*/*"))
        assert not re.search(r"FIX_|VARIANT_|Cause: \w|timed_|\b(major|minor|harmless)\b", text)


def test_an_update_never_changes_published_variants(scratch, tmp_path):
    edition = tmp_path / "edition"
    perflab(scratch, "init", edition)
    git(edition, "init", "-q")
    git(edition, "add", "-A")
    git(edition, "commit", "-qm", "Publish")
    assert "up to date" in perflab(scratch, "init", edition, "--update").stdout
    edit(scratch / f"labs/{BELT}/staff/variants.toml", "difficulty = [3, 5]", "difficulty = [3, 6]")
    assert "would alter the variants" in perflab(scratch, "init", edition, "--update").stderr
    (scratch / SEED_FILE).unlink()
    assert "add --update" in perflab(scratch, "init", edition).stderr
    assert "Restore it" in perflab(scratch, "init", edition, "--update").stderr
    assert not (scratch / SEED_FILE).exists()
    seeded(scratch)
    assert "would alter the variants" in perflab(scratch, "init", edition, "--update").stderr
    assert git(edition, "status", "--short") == ""


def test_an_ids_variant_ignores_case_and_leading_zeros_and_differs_between_labs(scratch):
    labs = [load_course(scratch).lab(name) for name in DIAGNOSES]
    assert labs[0].variant_for(" AB12 ") is labs[0].variant_for("ab12")
    assert labs[0].variant_for("000417") is labs[0].variant_for("417")
    dealt = [tuple(lab.variant_for(f"s{n}").variant_number for lab in labs) for n in range(300)]
    assert len({numbers[0] for numbers in dealt}) == 24
    assert len(set(dealt)) == 300


def test_start_writes_a_variant_and_never_overwrites_work(scratch):
    lab = load_course(scratch).lab(BELT)
    (result,) = json.loads(perflab(scratch, "grade", BELT, "--json").stdout)["results"]
    assert result["outcome"] == "not-started"
    assert f"./perflab start {BELT} --id ID" in result["next_step"]
    assert "has no program yet" in perflab(scratch, "explain", BELT).stderr

    for student in ("s1", "s2"):
        assert perflab(scratch, "start", BELT, "--id", student).returncode == 0
        assert (scratch / SLOT).read_bytes() == lab.variant_for(student).starter().text
    edit(scratch / SLOT, "// Cause:\n", "// Cause: division in grade_surface\n")
    work = (scratch / SLOT).read_bytes()
    for student in ("s1", "s2"):
        refused = perflab(scratch, "start", BELT, "--id", student)
        assert refused.returncode == 2
        assert "holds your work" in refused.stderr
    assert (scratch / SLOT).read_bytes() == work
    assert "has no variants" in perflab(scratch, "start", "division", "--id", "s1").stderr
    assert "--id is empty" in perflab(scratch, "start", BELT, "--id", " ").stderr


def test_a_template_keeps_the_programs_own_conditions():
    text = (
        "#if FIX_a\n#ifdef X\nVARIANT_n\n#else\nb\n#endif\n#else\nc\n#endif\n#if !FIX_a\nd\n#endif"
    )
    assert (
        render(Path("t"), text, {"FIX_a": 1, "VARIANT_n": 7}) == "#ifdef X\n7\n#else\nb\n#endif\n"
    )
    assert render(Path("t"), text, {"FIX_a": 0, "VARIANT_n": 7}) == "c\nd\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nFIX_b", "t:2: FIX_b has no value. Did you mean FIX_a?"),
        ("#if FIX_a", "an #endif is missing"),
        ("#else", "has no #if"),
        ("#if FIX_a && 1\n#endif", "a template has only"),
        ("#if FIX_a\n#elif X\n#endif", "a template has only"),
    ],
)
def test_a_bad_template_is_refused(text, said):
    with pytest.raises(UsageError, match=re.escape(said)):
        render(Path("t"), text, {"FIX_a": 1})


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('["aliasing"]', '["bad luck"]', "bad luck is not on the list"),
        ('["grade_surface"]', '["find_streak"]', "two of them are in find_streak"),
        ("difficulty = [3, 5]", "difficulty = [10, 11]", "no major cause"),
        ("schema = 1", "schema = 1\ncount = 5", "count"),
    ],
)
def test_a_bad_recipe_is_refused(scratch, old, new, said):
    edit(scratch / f"labs/{BELT}/staff/variants.toml", old, new)
    assert said in perflab(scratch, "start", BELT, "--id", "a").stderr


@pytest.mark.parametrize(
    ("effects", "rest", "said"),
    [
        ({"a": 9, "b": 2, "c": 2}, 1.1, None),
        ({"a": 9, "b": 1.25}, 1.1, "b costs under"),
        ({"a": 9, "b": 1.35}, 1.1, "b costs under"),  # it matters, but would pass
        ({"a": 3, "b": 2, "c": 2}, 1.1, "a does not hide"),
        ({"a": 9, "b": 2}, 1.3, "should be harmless"),
    ],
)
def test_a_proof_fails_for_each_kind_of_flaw(effects, rest, said):
    problems = problems_of(effects, rest, load_course(ROOT).lab(BELT))
    assert [said in problem for problem in problems] == ([True] if said else [])


def test_a_variant_whose_gain_is_far_from_the_others_fails():
    proofs = [
        VariantProof(lab=BELT, variant=1, holds=True, gain=gain, problems=[])
        for gain in (4, 9, 10, 11, 25)
    ]
    assert [each.holds for each in with_outliers_marked(proofs)] == [False, True, True, True, False]
