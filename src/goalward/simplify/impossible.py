"""Removes what the task's mutex groups show to be impossible or idle."""

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Row
from cython.cimports.goalward.support.native import i32, i32p
from cython.cimports.goalward.task.restriction import Restriction
from cython.cimports.goalward.task.task import Task

from goalward.simplify.simplification import simplification
from goalward.task.features import Features, Preserves

NO_MEMBER = cython.declare(i32, -1)


@cython.cfunc
@cython.exceptval(check=False)
def is_excluded(task: Task, fact: i32, required: i32p) -> cython.bint:
    """`required` gives, by group, the member that the action at hand needs."""
    groups = task.groups_of.of(fact)
    for group in groups.data[: groups.size]:
        if required[group] != NO_MEMBER and required[group] != fact:
            return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def any_excluded(task: Task, facts: Row, required: i32p) -> cython.bint:
    for fact in facts.data[: facts.size]:
        if is_excluded(task, fact, required):
            return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def set_required(task: Task, facts: Row, required: i32p, needed: cython.bint) -> cython.void:
    for fact in facts.data[: facts.size]:
        groups = task.groups_of.of(fact)
        for group in groups.data[: groups.size]:
            required[group] = fact if needed else NO_MEMBER


@simplification(Features.NUMERIC, Preserves.ALL_PLANS)
def without_impossible(task: Task, budget: Budget, in_place: bool = False) -> Task:
    """Drop actions and effects that need two facts of a group, and deletes of false facts."""
    restriction: Restriction = Restriction(task)
    required = restriction.pool.ints(task.groups.size, NO_MEMBER)
    deletes = task.delete.items.data
    for action in range(task.n_actions):
        budget.spend(20)
        pre = task.pre.of(action)
        set_required(task, pre, required, True)
        restriction.dropped_action[action] = any_excluded(task, pre, required)
        for place in range(task.delete.start(action), task.delete.end(action)):
            restriction.dropped_delete[place] = is_excluded(task, deletes[place], required)
        for effect in range(task.effects_start(action), task.effects_end(action)):
            condition = task.effect_condition.of(effect)
            restriction.dropped_effect[effect] = any_excluded(task, condition, required)
        set_required(task, pre, required, False)
    return restriction.apply_in_place(budget) if in_place else restriction.apply(budget)
