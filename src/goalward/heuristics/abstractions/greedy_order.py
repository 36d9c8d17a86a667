"""The order in which abstractions take their costs, for one state (Seipp et al. 2020).

Those come first that give the state most for what they take from the others.
"""

import random

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import Abstraction
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool
from cython.cimports.goalward.support.native import i64


class RatedAbstraction:
    """An abstraction, with what it gives and takes when it has all the costs to itself."""

    def __init__(self, abstraction: Abstraction, costs: Longs) -> None:
        self.abstraction = abstraction
        self.distances, self.claims, self.sampled = Longs(), Longs(), Ints()
        abstraction.goal_distances(costs.data, self.distances)
        saturated = abstraction.saturated_costs(self.distances)
        for label in range(abstraction.n_labels):
            self.claims.push(max(saturated[label], 0))


def measure_stolen_costs(rated: list[RatedAbstraction], costs: Longs, budget: Budget) -> cython.int:
    """Set each one's `stolen`: its part in the claims that add up to more than an action costs."""
    pool: Pool = Pool()
    claimed = cython.cast(cython.p_double, pool.records(costs.size, cython.sizeof(cython.double)))
    each: RatedAbstraction
    for each in rated:
        actions, label_of = each.abstraction.actions, each.abstraction.label_of.data
        for index in range(actions.size):
            claimed[actions.data[index]] += each.claims.data[label_of[index]]
    for each in rated:
        actions, label_of = each.abstraction.actions, each.abstraction.label_of.data
        budget.spend(5 * actions.size)
        each.stolen = 0
        for index in range(actions.size):
            excess = claimed[actions.data[index]] - costs.data[actions.data[index]]
            each.stolen += max(0.0, min(excess, each.claims.data[label_of[index]]))
    return 0


def greedy_order(
    rated: list[RatedAbstraction], sample: i64, rng: random.Random
) -> list[RatedAbstraction]:
    """Ties are broken at random."""
    each: RatedAbstraction
    keys = []
    for each in rated:
        score = each.value(sample) / max(each.stolen, 1.0)
        keys.append((-score, rng.random()))
    return [rated[place] for place in sorted(range(len(rated)), key=keys.__getitem__)]
