"""The successor function: which actions apply in a state, and what they lead to."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

import cython
from cython.cimports.goalward.states.axioms import Axioms
from cython.cimports.goalward.states.packing import MaskedBits, all_hold, matches, write
from cython.cimports.goalward.states.successor_tables import GuardedWrites, SuccessorTables
from cython.cimports.goalward.states.uncompiled import SmallWatcher, write_effects
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Row, row_at
from cython.cimports.goalward.support.native import copy_words, i32, i32p, i64, u64p
from cython.cimports.goalward.task.task import Task


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def passes(state: u64p, code: cython.pointer[MaskedBits], entry: GuardedWrites) -> cython.bint:
    for place in range(entry.first_test, entry.first_write):
        if not matches(state, code + place):
            return False
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def write_all(state: u64p, code: cython.pointer[MaskedBits], entry: GuardedWrites) -> cython.void:
    for place in range(entry.first_write, entry.end):
        write(state, code + place)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def list_on_match(state: u64p, watcher: cython.pointer[MaskedBits], tags: i32p, count: i64) -> i64:
    """Give the new count. To avoid a branch it always writes, so `tags` needs a spare place."""
    tags[count] = watcher.tag
    return count + matches(state, watcher)


@cython.cfunc
def list_uncompiled(tables: SuccessorTables, state: u64p, true: Row, actions: Ints) -> i64:
    """As `Transitions.applicable`, given the facts that hold. Gives the work done."""
    layout, first_watcher = tables.layout, tables.first_watcher
    watchers = cython.cast(cython.pointer[SmallWatcher], tables.watchers)
    actions.clear()
    work: i64 = 20 + true.size
    for fact in true.data[: true.size]:
        work += 2 * (first_watcher[fact + 1] - first_watcher[fact])
        for watcher in watchers[first_watcher[fact] : first_watcher[fact + 1]]:
            if watcher.fact >= 0 and not layout.holds(state, watcher.fact):
                continue
            if watcher.tag >= 0:
                actions.push(watcher.tag)
            elif all_hold(layout, state, layout.task.pre.of(~watcher.tag)):
                actions.push(~watcher.tag)
    return work + actions.size


class Transitions:
    """A task's SuccessorTables, with a budget and scratch space. It serves one search at a time."""

    def __init__(self, task: Task, budget: Budget, tables: SuccessorTables | None = None) -> None:
        if tables is None:
            tables = SuccessorTables(task, budget)
        assert tables.layout.task is task
        self.task = task
        self.layout = tables.layout
        self.tables = tables
        self.initial = tables.initial
        self.arithmetic = tables.arithmetic
        self.is_exact = tables.arithmetic is None or tables.arithmetic.is_exact
        self.built = {}
        self.budget = budget
        self.axioms = Axioms(tables.axioms, budget) if tables.axioms is not None else None
        self.true_facts = Ints()
        self.true_facts.reserve(task.n_facts + 1)

    def fork(self, budget: Budget) -> "Transitions":
        """The same tables, with another budget and scratch space of its own."""
        twin: Transitions = Transitions(self.task, budget, self.tables)
        twin.built = self.built
        return twin

    def fit_to(self, states: list[bytes]) -> None:
        """Make this fork quicker on states like these. It may list actions in another order."""
        self.tables = self.tables.fitted_to(states, self.budget)

    def shared(self, build: Callable[..., Any], *options: Hashable) -> Any:
        """`build(self, *options)`, made once for all forks.

        It must never change, and must not keep these Transitions or their budget. The work is not
        counted: who asks first depends on the number of cores, and nobody's count may.
        """
        if (build, options) not in self.built:
            self.built[build, options] = build(self.fork(self.budget.aside()), *options)
        return self.built[build, options]

    def cost_of(self, actions: list[int]) -> Fraction | None:
        """The exact cost of a path from s0. None if it is a path only because of rounding."""
        numbers = self.task.numbers
        if numbers is None or (self.is_exact and not numbers.has_varying_costs):
            return self.task.cost_of(actions)
        from goalward.states.exact_run import exact_cost

        return exact_cost(self, actions)

    def applicable(self, state: u64p, actions: Ints) -> cython.int:
        """Replace the contents of `actions` with those that apply."""
        watchers, first_watcher = self.tables.watchers, self.tables.first_watcher
        true_facts = self.true_facts.data
        n_true = self.layout.unpack_part(state, self.tables.watched, true_facts)
        true_facts[n_true] = self.task.n_facts  # watched by actions with no precondition
        if not self.tables.actions:
            true = row_at(true_facts, n_true + 1)
            return self.budget.spend(list_uncompiled(self.tables, state, true, actions))
        actions.reserve(self.task.n_actions + 1)
        found = actions.data
        n_found: i64 = 0
        n_tested: i64 = 0
        for fact in true_facts[: n_true + 1]:
            first, end = first_watcher[fact], first_watcher[fact + 1]
            n_tested += end - first
            for place in range(first, end):
                n_found = list_on_match(state, watchers + place, found, n_found)
        kept: i64 = 0
        for tag in found[:n_found]:
            is_certain: cython.bint = tag >= 0
            if is_certain or passes(state, self.tables.code, self.tables.actions[~tag]):
                found[kept] = tag if is_certain else ~tag
                kept += 1
        actions.size = kept
        return self.budget.spend(20 + n_true + n_tested + n_found)

    def allows(self, state: u64p, action: i32) -> cython.bint:
        if not self.tables.actions:
            return all_hold(self.layout, state, self.task.pre.of(action))
        return passes(state, self.tables.code, self.tables.actions[action])

    def apply_basic(self, state: u64p, action: i32, successor: u64p) -> cython.void:
        """Write the successor's key words. It must not overlap `state`."""
        assert successor != state
        code, compiled = self.tables.code, self.tables.actions
        copy_words(successor, state, self.layout.key_words)
        if not compiled:
            write_effects(self.layout, successor, action)
        elif (
            compiled[action].first_write < compiled[action].end
        ):  # so it has no conditional effects
            write_all(successor, code, compiled[action])
        else:
            first_effect = self.tables.first_effect
            # Callers count a flat amount, and look at the limits when they do.
            self.budget.work += 2 * (first_effect[action + 1] - first_effect[action])
            for effect in self.tables.effects[first_effect[action] : first_effect[action + 1]]:
                if passes(state, code, effect):
                    write_all(successor, code, effect)
        if self.arithmetic is not None:  # last, so that no registers are saved before it
            self.is_exact &= self.arithmetic.update(state, action, successor)

    def retest(self, state: u64p, successor: u64p) -> cython.int:
        """Give a successor of the state its constraints. The task must have numbers."""
        n_tested = self.arithmetic.retest(state, successor)
        return self.budget.spend(self.layout.words + 6 * n_tested)

    def apply(self, state: u64p, action: i32, successor: u64p) -> cython.int:
        """Write the whole successor, derived facts included."""
        self.apply_basic(state, action, successor)
        if self.arithmetic is not None:
            self.retest(state, successor)
        if self.axioms is not None:
            self.axioms.derive(successor, 0, 1)
        return 0

    def is_goal(self, state: u64p) -> cython.bint:
        return passes(state, self.tables.code, self.tables.goal)
