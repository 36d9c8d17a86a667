"""Finds the facts whose supply is finite, and ranks them by how much is asked of them."""

import cython
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool, has
from cython.cimports.goalward.task.task import Task


@cython.cfunc
def finite_facts(task: Task) -> Ints:
    """Those that nothing adds, and those whose every adder uses up another of them."""
    adders, deleters = task.adders(), task.deleters()
    pool: Pool = Pool()
    is_finite = pool.flags(task.n_actions)
    sources = pool.ints(task.n_basic, 0)  # by fact: adders that are not known to be finite
    found: Ints = Ints()
    for fact in range(task.n_basic):
        sources[fact] = adders.length(fact) + task.effect_adders().length(fact)
        if not sources[fact]:
            found.push(fact)
    done = 0
    while done < found.size:
        fact = found.data[done]
        done += 1
        actions = deleters.of(fact)
        for action in actions.data[: actions.size]:
            if not is_finite[action] and has(task.pre.of(action), fact):
                is_finite[action] = True
                adds = task.add.of(action)
                for added in adds.data[: adds.size]:
                    sources[added] -= 1
                    if not sources[added]:
                        found.push(added)
    return found


def scarcities(transitions: Transitions) -> dict[int, float]:
    """For each finite fact a number from 0 to below 1, which is higher if more actions need it.

    To use up the others first is to choose the least constraining value.
    """
    task = transitions.task
    transitions.budget.spend(task.size)
    demands = {fact: task.users().length(fact) for fact in finite_facts(task)}
    ranks = {demand: rank for rank, demand in enumerate(sorted(set(demands.values())))}
    return {fact: ranks[demand] / len(ranks) for fact, demand in demands.items()}
