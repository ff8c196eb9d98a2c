"""The lines that `verify` prints."""

from collections.abc import Sequence

from rich.text import Text

from perflab import figures
from perflab.authoring.variant_proof import VariantProof
from perflab.grading.verification import Claim
from perflab.ui.terminal import plain

_MARKS = {True: ("holds  ", "green"), False: ("FAILS  ", "bold red"), None: ("unknown", "magenta")}


def render_claim(claim: Claim) -> Text:
    found = claim.tier or claim.outcome or "correct"
    measured = ""
    if claim.of_staff:
        measured = f" at {figures.share(claim.of_staff.median)}"
        if claim.credit is not None:
            measured += f", for {claim.credit:.0%} of the points"
        elif claim.of_expert and claim.tier:
            measured += f", {figures.share(claim.of_expert.median)} of the expert"
    elif claim.metric:
        measured = f" at {figures.level(claim.metric.median, claim.metric.kind)}"
    line = Text.assemble(
        "  ", _MARKS[claim.holds], plain(f" {claim.file:<35} {claim.expected:<9} ")
    )
    line.append(f"{found}{measured}", style="dim")
    if not claim.holds:
        line.append(plain(f"\n          {claim.message}"))
    return line


def render_proof(proof: VariantProof) -> Text:
    line = Text.assemble("  ", _MARKS[proof.holds], f" variant {proof.variant:<3}")
    if proof.holds is not None:
        causes = ", ".join(f"{name} {effect:.1f}x" for name, effect in proof.causes.items())
        line.append(f"gains {proof.gain:.0f}x: {causes}; the rest {proof.rest:.2f}x", style="dim")
    line.append(plain("".join(f"\n          {problem}." for problem in proof.problems)))
    return line


def render_claim_totals(claims: Sequence[bool | None]) -> Text:
    """Takes whether each claim holds."""
    count = {state: claims.count(state) for state in _MARKS}
    if count[True] == len(claims):
        return Text(f"All {len(claims)} claims hold.", "bold green")
    return Text(
        f"Of {len(claims)} claims, {count[False]} fail and {count[None]} could not be judged here.",
        "bold red" if count[False] else "bold magenta",
    )
