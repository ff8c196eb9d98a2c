"""Writes a class's whole report."""

from collections.abc import Sequence
from pathlib import Path

from perflab.classroom.report.overview import write_overview
from perflab.classroom.report.pages import Report
from perflab.classroom.report.pairs import write_pair_pages
from perflab.classroom.report.public import write_public_pages
from perflab.classroom.report.students import write_student_pages
from perflab.classroom.scores import Scorer
from perflab.classroom.sheet import StudentScores, class_sheet
from perflab.classroom.store import ClassStore


def write_report(
    store: ClassStore, scorer: Scorer, folder: Path, base_url: str
) -> Sequence[StudentScores]:
    store.class_list()  # refuses a folder without a class, before the lock would create it
    with store.lock("report", on_wait=lambda: None):
        report = Report(store, scorer, class_sheet(store, scorer), folder)
        write_public_pages(report, base_url)
        write_student_pages(report)
        write_overview(report, write_pair_pages(report))
    return report.sheet
