import itertools

import pytest

from perflab.runner import audit
from perflab.stats.error_rates import simulated_pass_rate, upper_bound
from perflab.stats.stopping import Dropped, Sample
from support import processes_in


@pytest.mark.parametrize(
    ("errors", "trials", "bound"), [(0, 600, 1 - 0.05 ** (1 / 600)), (1, 10, 0.39416), (3, 3, 1)]
)
def test_the_bound_is_clopper_and_pearsons(errors, trials, bound):
    assert upper_bound(errors, trials) == pytest.approx(bound, rel=1e-4)


def test_the_simulated_error_is_within_its_promise_only_for_independent_rounds():
    independent, correlated = (simulated_pass_rate(1, 0.1, rho, 10_000) for rho in (0, 0.5))
    assert independent <= 0.001 < 0.01 < correlated
    assert simulated_pass_rate(1.25, 0.1, 0.5, 500) == 1


def test_a_biased_clock_is_counted_as_the_error_that_it_causes(course):
    def reading(value):
        return itertools.repeat(Sample(value, {"pass": (value,)}))

    runs = [reading(10), reading(19), reading(3), itertools.repeat(Dropped("busy", 1))]
    subject = audit.gauge_subjects(course.root)[1]
    cell = audit.summarise(subject, "idle", [audit.judge_both_ways(run, 10) for run in runs])
    assert cell.under == {"below-target": 2, "pass": 1, "inconclusive": 1}
    assert cell.over == {"pass": 2, "below-target": 1, "inconclusive": 1}


def test_the_gauge_runs_beside_a_neighbour_that_then_goes(native, course, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    alone = len(processes_in(tmp_path))

    def one_round(trials, speedup):
        next(iter(trials))
        return speedup, len(processes_in(tmp_path))

    monkeypatch.setattr(audit, "judge_both_ways", one_round)
    subject = audit.gauge_subjects(course.root)[2]
    assert audit.audit_once(native, subject, "steady") == (100, alone + 1)
    assert len(processes_in(tmp_path)) == alone
