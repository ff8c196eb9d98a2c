"""Which targets hold for a lab on this machine."""

from dataclasses import dataclass

from perflab.course.lab import Lab
from perflab.results.model import Targets


@dataclass(frozen=True)
class Goals:
    targets: Targets
    # False where they are borrowed from another architecture, so that a miss proves nothing.
    measured: bool


def default_goals(lab: Lab, architecture: str) -> Goals:
    table = {str(name): targets for name, targets in lab.manifest.targets.items()}
    chosen = table.get(architecture) or next(iter(table.values()))
    return Goals(Targets(pass_=chosen.pass_, expert=chosen.expert), architecture in table)
