"""The part of a verdict that shows the causes which a diagnosis lab's solution names."""

from rich.console import Group, RenderableType
from rich.text import Text

from perflab.grading.result import Diagnosis, Mark
from perflab.ui.terminal import plain

MARK_TEXTS: dict[Mark | None, str] = {
    "right": "right",
    "wrong cause": "the right place, but this line earns nothing",
    "wrong function": "no cause is there",
    None: "",
}
_STYLES = {"right": "green", "wrong cause": "yellow", "wrong function": "red"}


def diagnosis_summary(diagnosis: Diagnosis) -> str:
    count = f"Cause lines filled in: {len(diagnosis.named)} of {diagnosis.wanted}"
    if diagnosis.credit is None:
        return f"{count}. They earn the rest of the points, once a class marks them."
    is_cancelled = not diagnosis.credit and any(each.mark == "right" for each in diagnosis.named)
    why = " Points take at least two right functions, and no wrong one." * is_cancelled
    return f"{count}. They earn {diagnosis.credit:.0%} of the points for causes.{why}"


def render_diagnosis(diagnosis: Diagnosis) -> RenderableType:
    lines = [
        Text.assemble(
            plain(f"  {each.cause} in {each.function}"),
            (f": {MARK_TEXTS[each.mark]}", _STYLES[each.mark]) if each.mark else "",
        )
        for each in diagnosis.named
    ]
    problems = (plain(problem, "yellow") for problem in diagnosis.problems)
    return Group(plain(diagnosis_summary(diagnosis), "bold"), *lines, *problems)
