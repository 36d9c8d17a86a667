"""Writes a Task, keeping its lists sorted and free of repeats and contradictions.

For an action: fill `pre` and call begin_action; for each effect fill `condition`, `add` and
`delete` and call end_effect; then call end_action. Facts and axioms may be added at any time.
"""

import cython
from cython.cimports.goalward.support.buffers import Ints, Lists, has
from cython.cimports.goalward.support.native import i32, i64
from cython.cimports.goalward.task.task import Task

from goalward.support.buffers import zeros
from goalward.task.costs import CostScale
from goalward.task.names import Names

# The flags in `marks`.
REQUIRED = cython.declare(i32, 1)  # by the action
CONDITION = cython.declare(i32, 2)  # of the effect or axiom
ADDED = cython.declare(i32, 4)
DELETED = cython.declare(i32, 8)


class TaskBuilder:
    def __init__(self, names: Names, scale: CostScale, has_numbers: bool = False) -> None:
        """A task with numbers gets their tables afterwards, by `with_numbers`."""
        self.task = Task(names, scale)
        self.has_numbers = has_numbers
        self.updates, self.plain_updates = Ints(), Ints()
        self.pre = Ints()
        self.condition = Ints()
        self.add = Ints()
        self.delete = Ints()
        self.plain_add = Ints()
        self.plain_delete = Ints()
        self.marks = Ints()

    def new_fact(self, label: i32, derived: cython.bint) -> i32:
        """All basic facts must come before the first derived one."""
        task = self.task
        assert derived or task.n_basic == task.n_facts
        task.fact_label.push(label)
        task.complement.push(-1)
        task.negation.push(0)
        task.stratum.push(0)
        if self.has_numbers:
            task.constraint.push(-1)
        self.marks.push(0)
        task.n_facts += 1
        if not derived:
            task.n_basic += 1
        return task.n_facts - 1

    def new_constraint(self, label: i32, constraint: i32) -> i32:
        """A derived fact that holds when this constraint does."""
        fact = self.new_fact(label, True)
        self.task.constraint.data[fact] = constraint
        return fact

    def pair(self, fact: i32, negation: i32, stratum: i32) -> cython.int:
        """Declare a negation. `fact` is -1 if the task has no use for the fact itself."""
        task = self.task
        task.negation.data[negation] = 1
        task.stratum.data[negation] = stratum
        task.complement.data[negation] = fact
        if fact >= 0:
            task.complement.data[fact] = negation
        return 0

    def begin_action(self) -> cython.bint:
        """False, with the action dropped, if its precondition contradicts itself."""
        self.pre.sort_unique()
        self.mark(self.pre, REQUIRED)
        if not self.contradicts(self.pre, REQUIRED):
            return True
        self.unmark(self.pre, REQUIRED)
        self.pre.clear()
        return False

    def end_effect(self) -> cython.int:
        """It joins the plain effect if the precondition implies its condition."""
        task = self.task
        self.condition.sort_unique()
        self.drop(self.condition, REQUIRED)
        if not self.condition.size:
            self.plain_add.push_all(self.add.all())
            self.plain_delete.push_all(self.delete.all())
            self.plain_updates.push_all(self.updates.all())
        elif self.add.size or self.delete.size or self.updates.size:
            self.mark(self.condition, CONDITION)
            if not self.contradicts(self.condition, REQUIRED | CONDITION):
                self.settle(self.add, self.delete)
                task.effect_action.push(task.n_actions)
                task.effect_condition.append(self.condition)
                task.effect_add.append(self.add)
                task.effect_delete.append(self.delete)
                if self.has_numbers:
                    task.effect_updates.append(self.updates)
            self.unmark(self.condition, CONDITION)
        self.condition.clear()
        self.add.clear()
        self.delete.clear()
        self.updates.clear()
        return 0

    def end_action(self, cost: i64, label: i32) -> cython.int:
        task = self.task
        self.settle(self.plain_add, self.plain_delete)
        if task.effect_action.size:  # until then it is all zeros, which `finish` has for nothing
            task.first_effect.resize(task.n_actions + 1, 0)
            task.first_effect.push(task.effect_action.size)
        # Adding what already holds matters only if a conditional effect might delete it.
        if not (task.effect_action.size and task.has_effects(task.n_actions)):
            self.drop(self.plain_add, REQUIRED)
        task.pre.append(self.pre)
        task.add.append(self.plain_add)
        task.delete.append(self.plain_delete)
        if self.has_numbers:
            task.updates.append(self.plain_updates)
            self.plain_updates.clear()
        task.cost.push(cost)
        task.action_label.push(label)
        task.n_actions += 1
        self.unmark(self.pre, REQUIRED)
        self.pre.clear()
        self.plain_add.clear()
        self.plain_delete.clear()
        return 0

    def add_axiom(self, head: i32, body: Ints) -> cython.int:
        """It is dropped if its body contradicts itself. The body is sorted in place."""
        assert not self.task.is_basic(head)
        body.sort_unique()
        self.mark(body, CONDITION)
        if not self.contradicts(body, CONDITION):
            self.task.axiom_head.push(head)
            self.task.axiom_body.append(body)
        self.unmark(body, CONDITION)
        return 0

    def finish(self, init: Ints, goal: Ints, groups: Lists) -> Task:
        init.sort_unique()
        goal.sort_unique()
        self.task.init = init
        self.task.goal = goal
        if not self.task.effect_action.size:
            self.task.first_effect = zeros(self.task.n_actions + 1)
        if not has(self.task.negation.all(), True):
            self.task.negation = zeros(self.task.n_facts)
            self.task.stratum = zeros(self.task.n_facts)
        return self.task.with_groups(groups)

    def mark(self, facts: Ints, flag: i32) -> cython.void:
        for fact in facts.data[: facts.size]:
            self.marks.data[fact] |= flag

    def unmark(self, facts: Ints, flag: i32) -> cython.void:
        for fact in facts.data[: facts.size]:
            self.marks.data[fact] &= ~flag

    def drop(self, facts: Ints, flag: i32) -> cython.void:
        """Remove those that have the flag."""
        kept: i64 = 0
        for fact in facts.data[: facts.size]:
            if not self.marks.data[fact] & flag:
                facts.data[kept] = fact
                kept += 1
        facts.truncate(kept)

    def contradicts(self, facts: Ints, flags: i32) -> cython.bint:
        """Whether the complement of one of the facts has one of the flags."""
        for fact in facts.data[: facts.size]:
            opposite = self.task.complement.data[fact]
            if opposite >= 0 and self.marks.data[opposite] & flags:
                return True
        return False

    def settle(self, add: Ints, delete: Ints) -> cython.int:
        """Sort both lists, and leave no fact in both: an atom stays added, a negation deleted."""
        add.sort_unique()
        delete.sort_unique()
        for fact in add.data[: add.size]:
            if not self.task.negation.data[fact]:
                self.marks.data[fact] |= ADDED
        self.drop(delete, ADDED)
        self.unmark(add, ADDED)
        self.mark(delete, DELETED)
        self.drop(add, DELETED)
        self.unmark(delete, DELETED)
        return 0
