"""Every operation on diagrams against the same on Python's sets."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from random_tasks import seeds

from goalward.support.budget import Budget, TimeLimitError, in_charge
from goalward.symbolic.bdd.diagrams import Manager

N_BITS = 4
STATES = list(product((0, 1), repeat=N_BITS))


def done(awaitable):
    try:
        next(awaitable)
    except StopIteration as end:
        return end.value
    raise AssertionError("it was paused")


def diagram(manager, members, levels):
    """Of a set of tuples, which have a bit for each level."""
    if not members or not levels:
        return manager.everything if members else manager.nothing
    halves = [{member[1:] for member in members if member[0] == bit} for bit in (0, 1)]
    return manager.branch(levels[0], *(diagram(manager, half, levels[1:]) for half in halves))


def states_of(manager, states):
    return diagram(manager, states, range(0, 2 * N_BITS, 2))


def random_states(rng):
    return set(rng.sample(STATES, rng.choice([0, 1, 5, 8, 12, 16])))


def random_relation(manager, rng):
    """As a diagram, and as pairs of states."""
    changed = [bit for bit in range(N_BITS) if rng.random() < 0.5]
    levels = sorted([*range(0, 2 * N_BITS, 2), *(2 * bit + 1 for bit in changed)])
    pairs = {
        (before, after)
        for before, after in product(random_states(rng), STATES)
        if all(bit in changed or before[bit] == after[bit] for bit in range(N_BITS))
        and rng.random() < 0.6
    }
    rows = {tuple(pair[level % 2][level // 2] for level in levels) for pair in pairs}
    ones = diagram(manager, {(1,) * len(changed)}, [2 * bit for bit in changed])
    return done(diagram(manager, rows, levels).as_relation(ones)), pairs


@given(seeds)
def test_sets(seed):
    rng, manager = random.Random(seed), Manager(Budget())
    one, other = random_states(rng), random_states(rng)
    left, right = states_of(manager, one), states_of(manager, other)
    assert (left == right, bool(left)) == (one == other, bool(one))
    assert done(left & right) == states_of(manager, one & other)
    manager.collect()
    assert done(left | right) == states_of(manager, one | other)
    assert done(left - right) == states_of(manager, one - other)
    assert ~left == states_of(manager, set(STATES) - one)
    if one:
        assert left.least() == {2 * bit for bit in range(N_BITS) if min(one)[bit]}


@settings(max_examples=2 * settings().max_examples)
@given(seeds)
def test_relations(seed):
    rng, manager = random.Random(seed), Manager(Budget())
    (one, pairs), (other, more) = random_relation(manager, rng), random_relation(manager, rng)
    relation, states = done(one.union(other)), random_states(rng)
    manager.collect()
    later = {after for before, after in pairs | more if before in states}
    earlier = {before for before, after in pairs | more if after in states}
    assert done(states_of(manager, states).image(relation)) == states_of(manager, later)
    assert done(states_of(manager, states).image(relation, True)) == states_of(manager, earlier)


def twins(manager, bits):
    """Each of these bits equals one far below it, which doubles the diagram."""
    result, yes, no = manager.everything, manager.everything, manager.nothing
    for bit in bits:
        twin = manager.branch(200 + 2 * bit, no, yes)
        result = done(result & manager.branch(2 * bit, ~twin, twin))
    return result


def test_a_paused_operation_loses_little_even_if_the_cache_is_emptied():
    budget = Budget()
    manager = Manager(budget)
    operation = twins(manager, range(7)) & twins(manager, range(7, 15))
    n_pauses = 0
    with pytest.raises(StopIteration) as end:
        while n_pauses < 100:
            manager.stop = budget.work + 1
            next(operation)
            manager.collect()
            n_pauses += 1
    manager.stop = 2**62
    assert n_pauses > 5
    assert end.value.value == twins(manager, range(15))
    assert end.value.value.size() == 3 * 2**15 - 3


def test_only_the_diagrams_in_use_are_kept():
    manager = Manager(Budget())
    kept, dropped = twins(manager, range(5)), twins(manager, range(3, 12))
    assert manager.n_nodes > dropped.size()
    del dropped
    manager.collect()
    assert manager.n_nodes == kept.size()


def test_an_operation_that_takes_too_much_work_is_given_up():
    budget = Budget()
    manager = Manager(budget)
    one, other = twins(manager, range(12)), twins(manager, range(12, 24))
    before = budget.work
    assert done((one & other).within(2_000_000)) is None
    assert budget.work - before < 4_000_000


@pytest.mark.parametrize(
    ("limits", "error"),
    [({"time_limit": 1e-9}, TimeLimitError), ({"memory_limit": 1}, MemoryError)],
)
def test_limits_strike_within_an_operation(limits, error):
    budget = Budget()
    manager = Manager(budget)
    endless = twins(manager, range(14)) & twins(manager, range(14, 28))
    budget.__init__(**limits)
    with in_charge(budget), pytest.raises(error):
        next(endless)
