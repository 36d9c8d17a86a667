"""Removes the part of a task that cannot influence the goal. No plan's cost or length changes.

A fact is relevant if the goal or a relevant effect reads it, or if it shares a mutex group with
a relevant fact: so a move into a dead end stays, as it would in a textbook's search tree.
"""

import cython
from cython.cimports.goalward.core.budget import Budget
from cython.cimports.goalward.core.buffers import Ints, Lists
from cython.cimports.goalward.core.native import i32, i64, u8p
from cython.cimports.goalward.core.selection import IGNORED, KEPT, Selection
from cython.cimports.goalward.core.task import Task
from cython.cimports.libc.string import memset


@cython.final
@cython.cclass
class Relevance:
    selection: Selection
    pending: Ints

    def __init__(self, task: Task) -> None:
        selection = self.selection = Selection(task)
        self.pending = Ints()
        memset(selection.fate, IGNORED, task.n_facts)
        memset(selection.dropped_action, True, task.n_actions)
        memset(selection.dropped_effect, True, task.effect_action.size)
        unseen_group: u8p = selection.pool.flags(task.groups.size)
        memset(unseen_group, True, task.groups.size)
        adders = task.add.inverted(task.n_facts)
        deleters = task.delete.inverted(task.n_facts)
        effect_adders = task.effect_add.inverted(task.n_facts)
        effect_deleters = task.effect_delete.inverted(task.n_facts)
        axioms_for = Lists([[head] for head in task.axiom_head]).inverted(task.n_facts)

        for fact in task.goal.data[: task.goal.size]:
            self.keep(fact)
        while self.pending.size:
            fact = self.pending.pop()
            if task.complement.data[fact] >= 0:
                self.keep(task.complement.data[fact])
            self.keep_rows(task.groups_of, fact, task.groups, unseen_group)
            self.keep_rows(adders, fact, task.pre, selection.dropped_action)
            self.keep_rows(deleters, fact, task.pre, selection.dropped_action)
            self.keep_effects(task, effect_adders, fact)
            self.keep_effects(task, effect_deleters, fact)
            for axiom in axioms_for.row(fact)[: axioms_for.length(fact)]:
                self.keep_row(task.axiom_body, axiom)

    @cython.cfunc
    def keep(self, fact: i32) -> cython.int:
        if self.selection.fate[fact] != KEPT:
            self.selection.fate[fact] = KEPT
            self.pending.push(fact)
        return 0

    @cython.cfunc
    def keep_row(self, lists: Lists, index: i64) -> cython.int:
        for fact in lists.row(index)[: lists.length(index)]:
            self.keep(fact)
        return 0

    @cython.cfunc
    def keep_rows(self, rows_of: Lists, fact: i32, lists: Lists, dropped: u8p) -> cython.int:
        for index in rows_of.row(fact)[: rows_of.length(fact)]:
            if dropped[index]:
                dropped[index] = False
                self.keep_row(lists, index)
        return 0

    @cython.cfunc
    def keep_effects(self, task: Task, effects_of: Lists, fact: i32) -> cython.int:
        self.keep_rows(effects_of, fact, task.effect_condition, self.selection.dropped_effect)
        for effect in effects_of.row(fact)[: effects_of.length(fact)]:
            action = task.effect_action.data[effect]
            if self.selection.dropped_action[action]:
                self.selection.dropped_action[action] = False
                self.keep_row(task.pre, action)
        return 0


def without_irrelevant(task: Task, budget: Budget) -> Task:
    relevance: Relevance = Relevance(task)
    budget.spend(4 * task.pre.items.size)
    return relevance.selection.apply(budget)
