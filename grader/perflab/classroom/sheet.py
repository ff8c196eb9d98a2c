"""The whole class's scores, as reports and exports need them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from perflab.classroom.scores import Scorer, Standing
from perflab.classroom.store import ClassStore, Dossier
from perflab.classroom.tables import new_csv


@dataclass(frozen=True)
class Line:
    dossier: Dossier
    standings: list[Standing]  # in course order

    @property
    def total(self) -> float:
        return round(sum(standing.score or 0 for standing in self.standings), 2)

    @property
    def incomplete(self) -> bool:
        return any(standing.incomplete for standing in self.standings)

    def attention(self) -> list[str]:
        """What staff should look at. A problem that several labs share is said once."""
        labs = defaultdict(list)
        for standing in self.standings:
            for flag in standing.flags:
                labs[flag].append(standing.lab.name)
        if (contact := self.dossier.contact) and contact.problem:
            labs[contact.problem] = []
        found = [
            f"{', '.join(names)}: {flag}" if 0 < len(names) < len(self.standings) else flag
            for flag, names in labs.items()
        ]
        if since := self.dossier.student.unlisted_since:
            found.append(f"not in the roster since {since:%Y-%m-%d}, and so not collected")
        found += [
            f"{damage.message} Restore that file from a backup. Deleting it loses what it held"
            for damage in self.dossier.damage
        ]
        return found + [f"{n.time:%Y-%m-%d}: {n.text}" for n in self.dossier.notices]


def class_sheet(store: ClassStore, scorer: Scorer) -> list[Line]:
    dossiers = map(store.dossier, store.students())
    return [Line(dossier, scorer.standings(dossier)) for dossier in dossiers]


def score_text(standing: Standing) -> str:
    if standing.state == "excused":
        return "EX"
    return "" if standing.score is None else f"{standing.score:g}"


def plain_csv(sheet: Sequence[Line]) -> bytes:
    labs = [standing.lab.name for standing in sheet[0].standings]
    rows = [["student_id", "name", *labs, "total", "attention"]]
    for line in sheet:
        student = line.dossier.student
        total = "" if line.incomplete and not line.total else f"{line.total:g}"
        scores = map(score_text, line.standings)
        rows.append([student.id, student.name, *scores, total, "; ".join(line.attention())])
    return new_csv(rows)
