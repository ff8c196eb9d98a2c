"""Grades a class's backlog in the container, for the labs that this runner can judge."""

import errno
from collections import Counter
from collections.abc import Sequence

from perflab.classroom.cause_marking import why_held_back
from perflab.classroom.lanes import lanes_for
from perflab.classroom.queue import Backlog, Job, run_jobs
from perflab.classroom.scores import Scorer
from perflab.classroom.store import ClassStore
from perflab.classroom.threshold_check import check_thresholds
from perflab.course.lab import Lab
from perflab.errors import GraderError
from perflab.grading.grader import Grader
from perflab.grading.readiness import readiness
from perflab.grading.result import Outcome, Result
from perflab.grading.targets import lacks_its_calibration
from perflab.ui.context import open_grader
from perflab.ui.terminal import say, status, style_of, warn

# This many failures in a row point to the runner, so the rest of the queue would fail too.
FAULTS_IN_A_ROW = 5


def why_unfit(grader: Grader, lab: Lab, store: ClassStore, *, retry: bool) -> str | None:
    """Builds the lab, and confirms its thresholds if this runner has not done so yet."""
    ready = readiness(grader, lab, build=True)
    obstacle = None if ready.gradable else ready.remark
    if ready.gradable and lacks_its_calibration(lab, grader.environment(), grader.profiles):
        obstacle = (
            "Its calibration is for another version of the lab, or another runner, and the "
            f"default targets would demand something else. Run `perflab calibrate "
            f"{lab.name} --container`. Until then its submissions wait with no score."
        )
    elif ready.gradable and lab.opponents:
        obstacle = check_thresholds(grader, lab, store.runners, retry=retry).obstacle
    return obstacle and (
        f"This runner cannot judge the {lab.entry.status} lab {lab.label}, which is "
        f"unsupported here. {obstacle}"
    )


def is_estimated(lab: Lab) -> bool:
    return bool(lab.manifest.thresholds or lab.is_project) and not lab.opponents


def verdict_line(job: Job, result: Result) -> str:
    who = ", ".join(student.id for student in (job.student, *job.teammates))
    credit = f", {result.credit:.1%} of the points" if result.credit else ""
    return f"{who}  {job.lab.name}  {result.tier or result.outcome}{credit}"


def _unfit_labs(labs: Sequence[Lab], grader: Grader, store: ClassStore, *, retry: bool) -> set[str]:
    unfit, uncalibrated, estimated = set(), [], []
    for lab in labs:
        with status.about(lab.label):
            obstacle = why_unfit(grader, lab, store, retry=retry)
        by_targets = lab.manifest.metric == "speedup" and not lab.opponents
        if obstacle:
            unfit.add(lab.key)
            warn(obstacle)
        elif is_estimated(lab):
            estimated.append(lab.name)
        elif by_targets and not grader.criteria(lab).calibrated:
            uncalibrated.append(lab.name)
    if estimated:
        warn(
            f"The staff's solutions of {', '.join(dict.fromkeys(estimated))} are missing, so "
            "those verdicts are only estimates. Grade from the staff's copy of the course."
        )
    if uncalibrated:
        warn(
            f"No runner is calibrated for {', '.join(uncalibrated)}, so the default "
            "targets apply. Give the lab thresholds, or run `perflab calibrate --container`."
        )
    return unfit


def grade_backlog(
    scorer: "Scorer",
    store: "ClassStore",
    work: "Backlog",
    chosen: Sequence["Lab"],
    lanes: int | None = None,
    *,
    retry: bool = False,
) -> int:
    """Prints each verdict, and returns the command's exit status."""
    grader = open_grader(scorer.course, container=True)
    grader.toolchain.warns_of_missing_includes = False
    with status.about():
        grader.toolchain.environment()  # raises if there is no container engine
    for path in dict.fromkeys(work.lost_sources):
        warn(f"{path} is lost or altered, and so is not graded. Restore it from a backup.")
    jobs = work.jobs
    # If nothing has been graded yet, check every lab: before term, one can still be switched off.
    held = {lab.name: why for lab in chosen if (why := why_held_back(store, lab))}
    waiting = {job.lab.key for job in jobs}
    to_try = [
        each
        for lab in chosen
        for each in lab.variants
        if lab.name not in held
        and (each.key in waiting or (each is lab.variants[0] and not work.anything_graded))
    ]
    for name in sorted(held.keys() & {job.lab.name for job in jobs}):
        warn(f"The submissions to {name} wait with no score. {held[name]}")
    fit = {lab.key for lab in to_try} - _unfit_labs(to_try, grader, store, retry=retry)
    possible = [job for job in jobs if job.lab.key in fit]
    lanes = min(lanes or lanes_for(grader.toolchain.host), len(possible))
    if lanes > 1:
        grader.toolchain.cores_per_verdict = 1
    outcomes: Counter[Outcome] = Counter()
    faults = undecided = 0
    status.subject = ""
    try:
        for job, result, last in run_jobs(store, grader, possible, lanes):
            outcomes[result.outcome] += last
            undecided += last and result.undecided is not None
            line = f"[{outcomes.total()}/{len(possible)}] {verdict_line(job, result)}"
            say(line if last else f"{line}, to be tried again", style_of(result.outcome))
            faults = faults + 1 if result.outcome in (Outcome.ERROR, Outcome.UNSUPPORTED) else 0
            if faults == FAULTS_IN_A_ROW:
                raise GraderError(f"Stopped after {faults} failures in a row. {result.message}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise GraderError(
            "The disk is full. Nothing is lost: make room, and run this again."
        ) from error
    counts = [f"{count} {outcome}" for outcome, count in (+outcomes).most_common()]
    unjudged = len(jobs) - sum(count for outcome, count in outcomes.items() if outcome.is_verdict)
    unjudged += work.left_to_staff + undecided + len(work.lost_sources)
    say(
        f"Graded {len(possible)}: {', '.join(counts)}." if possible else "Nothing is left to grade."
    )
    regraded = {(job.student, job.lab.name) for job in possible if job.judged}
    if changed := sum(
        scorer.lab_score(store.record(student), scorer.course.lab(lab)).proposal is not None
        for student, lab in regraded
    ):
        warn(
            f"Scores that the regrade would change: {changed}. They stand until `perflab class "
            "confirm`, and `perflab class report` lists them."
        )
    if unjudged:
        warn(
            f"Without a verdict, or with a tier undecided: {unjudged}. "
            "`perflab class report` lists them."
        )
    return 4 if outcomes[Outcome.ERROR] else 3 if unjudged else 0
