"""Turns the stopping rule's decision into an outcome, a message and a next step."""

from collections import Counter

from perflab import figures
from perflab.course.lab import Lab
from perflab.grading.result import Finding, Outcome, Rounds, Targets
from perflab.grading.targets import Criteria
from perflab.stats.interval import Interval
from perflab.stats.stopping import Conclusion, Tally, TierDecision

QUIETER = "Close other programs, plug a laptop in, and grade again. No grade was given."
_PUSH = "Commit and push it."

Wording = tuple[Outcome, str, str]  # the outcome, a message and a next step


def verdict(decision: TierDecision, lab: Lab, criteria: Criteria) -> Finding:
    if decision.conclusion is Conclusion.TOO_FEW or decision.interval is None:
        outcome, message, next_step = too_few(decision.tally)
    elif criteria.thresholds:
        outcome, message, next_step = _threshold_wording(decision, criteria.thresholds)
    else:
        outcome, message, next_step = _target_wording(decision, decision.interval, lab, criteria)
    if decision.undecided:
        next_step = f"{_PUSH} The machine was too busy to decide expert, so grade it again."
    return Finding(
        outcome=outcome,
        message=message,
        next_step=next_step,
        tier=decision.tier,
        undecided=decision.undecided,
        rounds=Rounds(counted=len(decision.tally.values), dropped=len(decision.tally.dropped)),
    )


def _threshold_wording(decision: TierDecision, thresholds: Targets) -> Wording:
    interval, wanted = decision.intervals["pass"], figures.share(thresholds.pass_)
    correct = f"Correct, at {figures.share(interval.median)} of the reference's speed"
    match decision.conclusion:
        case Conclusion.EARNED:
            message = f"{correct}; {wanted} passes."
            step = f"{_PUSH} `./perflab list` shows what comes next."
            if thresholds.expert:
                reached = figures.share(decision.intervals["expert"].median)
                needed = figures.share(thresholds.expert)
                if decision.tier == "expert":
                    message = (
                        f"Correct, at {reached} of the expert solution's speed; {needed} earns "
                        "expert."
                    )
                else:
                    step = f"{_PUSH} If you want more, expert is {needed} of the expert's speed."
            return Outcome.PASS, message, step
        case Conclusion.BELOW if interval.high >= thresholds.pass_:
            message = f"{correct}, too close to the {wanted} that passes to be clearly above it."
            return Outcome.BELOW_TARGET, message, "A little more will do it."
        case Conclusion.BELOW:
            return Outcome.BELOW_TARGET, f"{correct}; {wanted} passes.", ""
    return _inconclusive_wording(decision, f"{wanted} of the reference's speed")


def _target_wording(
    decision: TierDecision, interval: Interval, lab: Lab, criteria: Criteria
) -> Wording:
    kind = lab.manifest.metric
    level = figures.level(interval.median, kind)
    correct = f"Correct, and {level} as fast as the baseline"
    if kind == "accuracy":
        correct = f"It gets {level} right in a typical trial"
    wanted = figures.target(criteria.targets.pass_, kind)
    match decision.conclusion:
        case Conclusion.EARNED:
            step = f"{_PUSH} `./perflab list` shows what comes next."
            if decision.tier == "pass" and criteria.targets.expert:
                expert = figures.target(criteria.targets.expert, kind)
                expert += ", within the budget of calls" if kind == "accuracy" else ""
                step = f"{_PUSH} If you want more, expert is at {expert}."
            earns = "should earn" if criteria.estimate else "earns"
            return Outcome.PASS, f"{correct}: that {earns} {decision.tier}.", step
        case Conclusion.BELOW if not criteria.measured:
            message = f"{correct}. The target of {wanted} was measured on another architecture."
            return Outcome.INCONCLUSIVE, message, "Grade it on the course's kind of machine."
        case Conclusion.BELOW if interval.high >= criteria.targets.pass_:
            message = f"{correct}, too close to the target of {wanted} to be clearly above it."
            return Outcome.BELOW_TARGET, message, "A little more will do it."
        case Conclusion.BELOW:
            about = "about " if criteria.estimate else ""
            return Outcome.BELOW_TARGET, f"{correct}; pass needs {about}{wanted}.", ""
    return _inconclusive_wording(decision, wanted)


def _inconclusive_wording(decision: TierDecision, wanted: str) -> Wording:
    message = (
        f"It passes the checks, but the rounds vary too much to tell whether it reaches {wanted}."
    )
    if decision.conclusion is Conclusion.READINGS_DISAGREE:
        message = f"Correct, but wall-clock and CPU time fall on different sides of {wanted}."
    return Outcome.INCONCLUSIVE, message, QUIETER


def too_few(tally: Tally) -> Wording:
    causes = Counter((trial.reason, trial.by_control) for trial in tally.dropped)
    (reason, by_control), _ = causes.most_common(1)[0]
    if by_control and not tally.values:
        return Outcome.UNSUPPORTED, f"This machine cannot show the lab's effect: {reason}.", ""
    total = len(tally.values) + len(tally.dropped)
    message = (
        f"It passes the checks, but only {len(tally.values)} of {total} rounds count: {reason}."
    )
    return Outcome.INCONCLUSIVE, message, QUIETER
