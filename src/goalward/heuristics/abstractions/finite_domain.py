"""The task in variables and values, from which abstractions are built."""

import math
from collections.abc import Iterable

import cython
from cython.cimports.goalward.heuristics.abstractions.boxes import Boxes
from cython.cimports.goalward.heuristics.abstractions.finite_domain import ANY, Change
from cython.cimports.goalward.heuristics.abstractions.three_valued import ThreeValued
from cython.cimports.goalward.simplify.h2 import H2Mutexes
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs, Pool, Records, Row
from cython.cimports.goalward.support.native import i32, u8p, u64p
from cython.cimports.goalward.support.queues import CostQueue
from cython.cimports.goalward.task.assignments import Assignment, Assignments
from cython.cimports.goalward.task.task import PLAIN

from goalward.task.costs import coarsening

# Distances are stored in 32 bits, so costs are rounded down to leave room for 500 dear steps.
DEAREST = 2**22
TYPICAL = 1000  # but the median cost keeps three digits


class FiniteDomain:
    def __init__(self, transitions: Transitions, mutexes: H2Mutexes | None) -> None:
        task = self.task = transitions.task
        variables = self.variables = transitions.layout.variables
        self.transitions, self.budget = transitions, transitions.budget
        self.mutexes: H2Mutexes = mutexes
        self.boxes, self.queue = (
            Boxes(variables, mutexes, self.budget),
            CostQueue(),
        )
        self.three_valued = None if transitions.axioms is None else ThreeValued(transitions.axioms)
        self.axioms_of = task.axioms_by_head()
        self.coarsening = coarsening(task.cost, DEAREST, TYPICAL)
        self.costs = Longs([cost // self.coarsening for cost in task.cost.data[: task.n_actions]])
        self.neighbours, self.supports = {}, {}
        self._list_assignments()
        self._list_changes()

    def _list_assignments(self) -> None:
        self.assignments, self.first_assignment = Records(cython.sizeof(Assignment)), Ints([0])
        view: Assignments = Assignments(self.variables)
        written: Lists = Lists()
        targets: Ints = Ints()
        for action in range(self.task.n_actions):
            self.budget.spend(40)
            row = view.of(action)
            stored = cython.cast(cython.pointer[Assignment], self.assignments.claim(row.size))
            targets.clear()
            for index in range(row.size):
                stored[index] = row.data[index]
                targets.push(row.data[index].variable)
            self.first_assignment.push(self.assignments.size)
            targets.sort_unique()
            written.append(targets)
        self.writers = written.inverted(self.variables.size)

    def _list_changes(self) -> None:
        self.changes = Records(cython.sizeof(Change))
        for variable in range(self.variables.size):
            writers = self.writers.of(variable)
            for action in writers.data[: writers.size]:
                pre, assignments = self.task.pre.of(action), self.assignments_of(action)
                self.budget.spend(10 + pre.size + assignments.size)
                change = cython.cast(cython.pointer[Change], self.changes.claim(1))
                change[0] = Change(action, ANY, ANY)
                for fact in pre.data[: pre.size]:
                    if self.variables.variable_of.data[fact] == variable:
                        change.before = self.variables.value_of.data[fact]
                for assignment in assignments.data[: assignments.size]:
                    if assignment.variable == variable:
                        change.after = assignment.value if assignment.effect == PLAIN else ANY

    def values_in(self, states: Longs) -> list[Ints]:
        """For each of the states, which lie end to end, the values of its variables."""
        layout = self.transitions.layout
        found = []
        for index in range(states.size // layout.words):
            self.budget.spend(200 + 3 * self.variables.size)
            state = cython.cast(u64p, states.data) + index * layout.words
            values: Ints = Ints()
            for variable in range(self.variables.size):
                values.push(layout.value(state, variable))
            found.append(values)
        return found

    def size_of(self, pattern: Iterable[int]) -> object:
        """How many combinations of values these variables have."""
        return math.prod([self.variables.domain_size(variable) for variable in pattern])

    def causal_neighbours(self, variable: i32) -> tuple[list[int], list[int]]:
        """The variables that changes to this one depend on, and those changed along with it."""
        if variable not in self.neighbours:
            task, n_variables = self.task, self.variables.size
            pool: Pool = Pool()
            is_cause, is_companion = pool.flags(n_variables), pool.flags(n_variables)
            writers = self.writers.of(variable)
            for action in writers.data[: writers.size]:
                assignments = self.assignments_of(action)
                self.budget.spend(5 + 3 * assignments.size)
                self.flag_variables(task.pre.of(action), is_cause)
                for assignment in assignments.data[: assignments.size]:
                    is_companion[assignment.variable] = True
                    if assignment.variable == variable and assignment.effect != PLAIN:
                        self.flag_variables(task.effect_condition.of(assignment.effect), is_cause)
            self.budget.spend(2 * task.n_facts)
            self.neighbours[variable] = (
                [other for other in range(n_variables) if is_cause[other]],
                [other for other in range(n_variables) if is_companion[other]],
            )
        return self.neighbours[variable]

    def flag_variables(self, facts: Row, flags: u8p) -> cython.int:
        """Flag those on which the facts depend."""
        for fact in facts.data[: facts.size]:
            if self.task.is_basic(fact):
                flags[self.variables.variable_of.data[fact]] = True
            else:
                support = self.support_of(fact)
                self.budget.spend(30 + support.size)
                for variable in support.data[: support.size]:
                    flags[variable] = True
        return 0

    def support_of(self, fact: i32) -> Ints:
        """The variables on which its truth depends."""
        if fact not in self.supports:
            pool: Pool = Pool()
            task, is_seen = self.task, pool.flags(self.task.n_facts)
            support: Ints = Ints()
            waiting: Ints = Ints([fact])
            while waiting.size:
                self.budget.spend(10)
                next_fact = waiting.pop()
                if next_fact < 0 or is_seen[next_fact]:
                    continue
                is_seen[next_fact] = True
                if task.is_basic(next_fact):
                    support.push(self.variables.variable_of.data[next_fact])
                elif task.negation.data[next_fact]:
                    waiting.push(task.complement.data[next_fact])
                axioms = self.axioms_of.of(next_fact)
                for axiom in axioms.data[: axioms.size]:
                    waiting.push_all(task.axiom_body.of(axiom))
            support.sort_unique()
            self.supports[fact] = support
        return self.supports[fact]

    def depends_on(self, effect: i32, variable: i32) -> cython.bint:
        """Whether the effect, which may be PLAIN, has a basic condition on the variable."""
        if effect != PLAIN:
            conditions = self.task.effect_condition.of(effect)
            for fact in conditions.data[: conditions.size]:
                if self.variables.variable_of.data[fact] == variable:
                    return True
        return False

    def are_mutex(self, fact: i32, other: i32) -> cython.bint:
        """Whether no plan's path holds both. Either may be -1, the value "none"."""
        if fact < 0 or other < 0:
            return False
        if self.mutexes is None:
            return self.task.are_mutex(fact, other)
        return not self.mutexes.possible.has(fact, other)
