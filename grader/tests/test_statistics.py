import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perflab.grading.judge import Race, Reply, Times
from perflab.grading.trials import Trials, race_trial
from perflab.stats.interval import median_interval, rank
from perflab.stats.sequential import ERROR_PER_LOOK, LOOKS, TOTAL_ERROR
from perflab.stats.stopping import Conclusion, Dropped, Sample, decide


def sample(wall, cpu=None):
    readings = (wall,) if cpu is None else (wall, cpu)
    return Sample(wall, {"pass": readings, "expert": readings})


def cycling(*values):
    return itertools.cycle(map(sample, values))


def test_ranks_are_those_of_the_binomial_table():
    assert [rank(look, ERROR_PER_LOOK) for look in LOOKS] == [1, 4, 12]


def test_all_looks_together_stay_within_the_error():
    spent = sum(
        sum(math.comb(look, k) for k in range(rank(look, ERROR_PER_LOOK))) / 2**look
        for look in LOOKS
    )
    assert spent <= TOTAL_ERROR


def test_too_few_samples_give_no_interval():
    with pytest.raises(ValueError, match="cannot bound"):
        median_interval([1.0] * 11, ERROR_PER_LOOK)


@given(st.lists(st.floats(0.01, 1e4), min_size=12, max_size=48), st.randoms())
def test_the_interval_holds_the_median_in_any_order(values, random):
    interval = median_interval(values, ERROR_PER_LOOK)
    random.shuffle(values)
    assert interval.low <= interval.median <= interval.high
    assert interval == median_interval(values, ERROR_PER_LOOK)


@pytest.mark.parametrize(
    ("values", "conclusion", "tier", "rounds"),
    [
        ((20, 21), Conclusion.EARNED, "pass", 12),
        ((60, 70), Conclusion.EARNED, "expert", 12),
        ((5, 9), Conclusion.BELOW, None, 12),
        ((3, *[20] * 11), Conclusion.EARNED, "pass", 24),
        ((9.8, 10.2), Conclusion.BELOW, None, 48),
        ((7, 14), Conclusion.TOO_WIDE, None, 48),
        ((40, 60), Conclusion.EARNED, "pass", 48),
    ],
)
def test_the_rule_stops_at_the_first_look_that_decides(values, conclusion, tier, rounds):
    decision = decide(cycling(*values), {"pass": 10, "expert": 50})
    assert decision.conclusion == conclusion
    assert decision.tier == tier
    assert len(decision.tally.values) == rounds


def test_an_earned_tier_stands_when_later_rounds_are_worse():
    trials = itertools.chain(map(sample, [40, 60] * 6), cycling(2))
    decision = decide(trials, {"pass": 10, "expert": 50})
    assert decision.tier == "pass"
    assert decision.interval.low >= 10


def test_an_earned_tier_stands_when_noise_ends_the_run():
    trials = itertools.chain(map(sample, [40, 60] * 6), itertools.repeat(Dropped("busy", 0.1)))
    assert decide(trials, {"pass": 10, "expert": 50}).tier == "pass"


@pytest.mark.parametrize(("wall", "cpu"), [(20, 8), (8, 20)])
def test_clocks_that_disagree_give_no_verdict(wall, cpu):
    decision = decide(itertools.repeat(sample(wall, cpu)), {"pass": 10})
    assert decision.conclusion == Conclusion.READINGS_DISAGREE
    assert decision.tier is None


def test_steady_noise_ends_the_run_early():
    decision = decide(itertools.repeat(Dropped("busy", 1.0)), {"pass": 10})
    assert decision.conclusion == Conclusion.TOO_FEW
    assert len(decision.tally.dropped) == 6


def test_frequent_noise_ends_the_run_too():
    decision = decide(itertools.cycle([sample(20), Dropped("busy", 4.0)]), {"pass": 10})
    assert decision.conclusion == Conclusion.TOO_FEW
    assert len(decision.tally.values) == 5


def times(wall, cpu, waited):
    return Times(wall_ns=wall * 20_000, cpu_ns=cpu * 20_000, waited_ns=waited * 20_000)


def race(*opponents, solution=(10, 10, 0)):
    """In units of 20 microseconds."""
    opponents = [times(*each) for each in opponents or [(1000, 1000, 0)]]
    return [Race(items=200_000, opponents=opponents, solution=times(*solution))]


@pytest.mark.parametrize(
    ("opponent", "threaded", "counts"),
    [
        ((1000, 960, 40), False, True),
        ((1000, 1000, 60), False, False),
        ((1000, 900, 0), False, False),
        ((1000, 900, 0), True, True),
        ((1000, 2000, 60), True, False),
        ((10, 9, 1), False, True),
        ((110, 10, 100), False, False),
    ],
)
def test_a_round_is_dropped_when_an_opponent_waited(opponent, threaded, counts):
    trial = race_trial(race((10, 10, 0), opponent), threaded=threaded, seconds=0)
    assert isinstance(trial, Sample) == counts


@given(st.tuples(st.integers(1, 10**9), st.integers(0, 10**9), st.integers(0, 10**9)))
def test_nothing_that_the_solution_does_drops_a_round(solution):
    assert isinstance(race_trial(race(solution=solution), threaded=False, seconds=0), Sample)


def test_time_per_item_comes_from_the_rounds_that_count():
    replies = iter([Reply(races=race((9000, 1000, 8000))), Reply(unfit="no"), Reply(races=race())])
    clock = itertools.count()
    trials = Trials(
        replies.__next__, probe=None, threaded=False, status=print, clock=clock.__next__
    )
    taken = list(itertools.islice(trials, 3))
    assert taken[1] == Dropped("no", 1, by_control=True)
    assert trials.nanoseconds_per_item() == (1, 100)
