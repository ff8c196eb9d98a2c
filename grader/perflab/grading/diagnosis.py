"""Matches a diagnosis lab's solution to its variant, and marks the causes that it names."""

from collections import Counter
from collections.abc import Sequence

from perflab.course.cause_lines import causes_wanted, read_cause_lines, variant_named_in
from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.course.variant_recipe import Suspect
from perflab.grading.result import Diagnosis, Finding, Mark, NamedCause, Outcome

# One function is often right by luck. A function that has no cause cancels one that has.
_LEAST_FOUND = 2


def variant_finding(lab: Lab, source: Submission) -> Finding | None:
    """Returns a finding if the solution is for no variant, or for another one than the lab's."""
    if not lab.is_diagnosis or source.defect():
        return None
    start, named = f"./perflab start {lab.name} --id ID", variant_named_in(source)
    if lab.variant is None and lab.is_starter(source):
        step = f"Run `{start}`, with your ID as the class's roster has it."
        return Finding(
            outcome=Outcome.NOT_STARTED, message="It has no program yet.", next_step=step
        )
    if lab.variant is None:
        return Finding(outcome=Outcome.BUILD_ERROR, message=lab.why_no_variant(source))
    if named is None or named == lab.variant.number:
        return None
    return Finding(
        outcome=Outcome.WRONG,
        message=f"This is a solution of variant {named}, and your ID on the roster has variant "
        f"{lab.variant.number}, whose rules differ. It was started with another ID, or copied. "
        f"Move it aside, and run `{start}` with your ID as the roster has it.",
    )


def read_diagnosis(lab: Lab, source: Submission, *, marked: bool) -> Diagnosis | None:
    """`marked` takes effect only where the staff's files are."""
    if lab.variant is None or variant_finding(lab, source):
        return None
    starter = lab.starter()
    lines, wanted = read_cause_lines(source, starter), causes_wanted(starter)
    named = [NamedCause(cause=cause, function=function) for cause, function in lines.named]
    unmarked = Diagnosis(wanted=wanted, named=named, problems=lines.problems)
    if not (marked and lab.variant.causes):
        return unmarked
    named = _marked(named, list(lab.variant.causes.values()))
    suspects = lab.variant.causes.values()
    found = sum(any(each.function in one.functions for each in named) for one in suspects)
    marks = Counter(each.mark for each in named)
    is_more_than_luck = found - marks["wrong function"] >= _LEAST_FOUND
    credit = marks["right"] / wanted if is_more_than_luck else 0
    return unmarked.with_fields(named=named, credit=credit)


def _marked(named: Sequence[NamedCause], causes: Sequence[Suspect]) -> list[NamedCause]:
    """Only the first line about a cause's function counts, so trying several names cannot pay."""
    left, marked = list(causes), []
    for each in named:
        mark: Mark = "wrong function"
        if suspect := next((one for one in causes if each.function in one.functions), None):
            mark = "right" if suspect in left and each.cause in suspect.causes else "wrong cause"
            left = [one for one in left if one is not suspect]
        marked.append(each.with_fields(mark=mark))
    return marked


def points_with_causes(lab: Lab, finding: Finding, diagnosis: Diagnosis | None) -> float:
    for_causes = lab.cause_points * (diagnosis.credit or 0) if diagnosis else 0
    return round(lab.points_for(finding.tier, finding.credit) + for_causes, 2)


def true_causes(lab: Lab) -> list[NamedCause]:
    suspects = lab.variant.causes.values() if lab.variant else []
    return [NamedCause(cause=each.causes[0], function=each.functions[0]) for each in suspects]
