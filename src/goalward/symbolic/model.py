"""A task's finite-domain view as plain Python values. A set of facts is the bits of an int."""

from typing import NamedTuple

import cython
from cython.cimports.goalward.simplify.h2 import H2Mutexes
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Row
from cython.cimports.goalward.support.native import i32, u64
from cython.cimports.goalward.task.assignments import Assignments
from cython.cimports.goalward.task.task import PLAIN, Task
from cython.cimports.goalward.task.variables import Variables

from goalward.symbolic.bits import as_bits

NONE = -1  # in place of a fact, for the value at which all of a variable's facts are false
MENTION_WORK = 100  # for each fact that becomes a Python object


class Write(NamedTuple):
    variable: int
    value: int
    condition: tuple[int, ...]


class Action(NamedTuple):
    pre: tuple[int, ...]
    writes: list[Write]  # of those to one variable whose condition holds, the last wins


@cython.cfunc
def as_tuple(facts: Row) -> tuple[int, ...]:
    return tuple([fact for fact in facts.data[: facts.size]])


@cython.final
@cython.cclass
class Model:
    task = cython.declare(Task, visibility="readonly")
    budget = cython.declare(Budget, visibility="readonly")
    domains = cython.declare(list, visibility="readonly")  # by variable and value: the fact
    variable_of = cython.declare(list, visibility="readonly")  # by basic fact
    known_rivals: list[int] | None
    known_full_groups: list[list[int]] | None
    assignments: Assignments
    mutexes: H2Mutexes

    def __init__(self, transitions: Transitions, mutexes: H2Mutexes | None) -> None:
        self.task, self.budget, self.mutexes = transitions.task, transitions.budget, mutexes
        variables: Variables = transitions.layout.variables
        self.assignments = Assignments(variables)
        self.domains = [
            [NONE] * variables.has_none[variable] + variables.facts[variable]
            for variable in range(variables.size)
        ]
        self.variable_of = list(variables.variable_of)[: self.task.n_basic]
        self.budget.spend(MENTION_WORK * self.task.n_facts)

    def action(self, action: i32) -> Action:
        assignments, writes = self.assignments.of(action), []
        for each in assignments.data[: assignments.size]:
            condition = ()
            if each.effect != PLAIN:
                condition = as_tuple(self.task.effect_condition.of(each.effect))
            writes.append(Write(each.variable, each.value, condition))
        self.budget.spend(MENTION_WORK * (5 + self.task.pre.length(action) + 5 * assignments.size))
        return Action(as_tuple(self.task.pre.of(action)), writes)

    def rivals(self) -> list[int]:
        """By basic fact, those that no state on a plan's path holds beside it."""
        self.known_rivals = self.known_rivals or self._find_rivals()
        return self.known_rivals

    def full_groups(self) -> list[list[int]]:
        """Sets of facts of which every reachable state holds one."""
        if self.known_full_groups is None:
            self.known_full_groups = self._find_full_groups() + self._opposites()
        return self.known_full_groups

    def _find_rivals(self) -> list[int]:
        task = self.task
        basic = as_bits([task.n_basic]) - 1
        groups = [as_bits(group) for group in task.groups]
        rivals: list[int] = []
        for fact in range(task.n_basic):
            self.budget.spend(MENTION_WORK * (5 + task.groups_of.length(fact)) + task.n_basic // 8)
            excluded = as_bits([task.complement[fact]] if task.complement[fact] >= 0 else [])
            for group in task.groups_of[fact]:
                excluded |= groups[group]
            excluded &= ~as_bits([fact])
            if self.mutexes is not None:
                row = cython.cast(cython.p_char, self.mutexes.possible.partners(fact))
                partners = row[: self.mutexes.possible.words * cython.sizeof(u64)]
                excluded |= ~int.from_bytes(partners, "little")
            rivals.append(excluded & basic)
        return rivals

    def _find_full_groups(self) -> list[list[int]]:
        """The mutex groups that start with a fact, and never lose one without gaining another."""
        task = self.task
        is_full = [False] * task.groups.size
        for fact in task.init:
            for group in task.groups_of[fact]:
                is_full[group] = True
        for action in range(task.n_actions):
            for index in range(task.n_effects(action)):
                effect = task.effect(action, index)
                self.budget.spend(MENTION_WORK * (1 + effect.add.size + effect.delete.size))
                # The add of a negation may be overruled.
                adds = [fact for fact in as_tuple(effect.add) if not task.negation[fact]]
                filled = {group for fact in adds for group in task.groups_of[fact]}
                for fact in as_tuple(effect.delete):
                    for group in task.groups_of[fact]:
                        is_full[group] &= group in filled
        return [task.groups[group] for group in range(task.groups.size) if is_full[group]]

    def _opposites(self) -> list[list[int]]:
        complement = self.task.complement
        return [[f, complement[f]] for f in range(self.task.n_basic) if complement[f] > f]
