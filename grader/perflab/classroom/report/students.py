"""The staff's page for each student, and one for each submission that it opens."""

import hashlib

from perflab.classroom import aliases
from perflab.classroom.cause_scores import own_variant
from perflab.classroom.records import SubmissionRecord
from perflab.classroom.report.code import diff_from, lines_of
from perflab.classroom.report.pages import Report
from perflab.classroom.student_screen import describe_accommodation, describe_decision
from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.ui.terminal import printable


def write_student_pages(report: Report) -> None:
    written: set[str] = set()
    starters: dict[str, tuple[Submission, str]] = {}
    timezone = report.scorer.course.manifest.timezone

    def code_page(lab: Lab, submission: SubmissionRecord) -> str | None:
        """Its name says all that it depends on, so it is written only once."""
        if lab.key not in starters:
            starters[lab.key] = (starter := lab.starter()), starter.text_digest
        starter, digest = starters[lab.key]
        version = hashlib.sha256(f"{digest} {submission.sha256}".encode()).hexdigest()[:20]
        name = f"staff/code/{lab.key}-{version}.html"
        if not (report.folder / name).exists():
            if (source := report.store.sources.get(submission.sha256)) is None:
                return None
            files = {file: lines_of(data) for file, data in sorted(source.files.items())}
            diff = list(diff_from(starter, source))
            report.write(
                name, "code.html", caption="For staff only", lab=lab, files=files, diff=diff
            )
        written.add(name)
        return name.removeprefix("staff/")

    for line in report.sheet:
        record = line.record
        written.add(name := f"staff/{record.student.key}.html")
        report.write(
            name,
            "student.html",
            line=line,
            student=record.student,
            feedback=aliases.feedback_page(report.secret, record.student),
            slip_days=report.scorer.slip_days(record),
            accommodations=[describe_accommodation(a, timezone) for a in record.accommodations],
            decisions=[(each.lab, describe_decision(each, timezone)) for each in record.decisions],
            code_pages={
                (each.lab.name, entry.submission.sha256): code_page(
                    own_variant(record, each.lab, entry.submission), entry.submission
                )
                for each in line.lab_scores
                for entry in each.entries
            },
            printable=printable,
        )
    report.remove_others(f"staff/*-{'[0-9a-f]' * 12}.html", written)
    report.remove_others("staff/code/*.html", written)
