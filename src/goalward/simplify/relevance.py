"""Removes the part of a task that cannot help to reach the goal. A cheapest plan remains.

A fact is *wanted* if the goal or a useful action needs it, and *feared* if it can set off a
conditional effect or falsify a negation. An action is useful if it adds a wanted fact or deletes
a feared one. With numbers, it is also useful if it may lower the cost, or updates a variable that
a kept constraint or a cost depends on.
"""

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Row, row_at
from cython.cimports.goalward.support.native import i32, u8p
from cython.cimports.goalward.task.restriction import IGNORED, KEPT, Restriction
from cython.cimports.goalward.task.task import Task
from cython.cimports.libc.string import memset

from goalward.simplify.by_hand import is_small_enough_to_follow
from goalward.simplify.simplification import simplification
from goalward.task.features import Features, Preserves

# The roles of a fact, as bits.
NOTED = cython.declare(i32, 1)  # it stays, and is kept up to date
WANTED = cython.declare(i32, 2)
FEARED = cython.declare(i32, 4)


@cython.final
@cython.cclass
class Relevance:
    """Works back from the goal, and keeps whatever it meets."""

    task: Task
    restriction: Restriction
    by_hand: cython.bint  # keep the blind alleys, as a textbook's search tree does
    least_roles: i32  # of any fact that is kept
    roles: u8p  # by fact
    new_roles: u8p  # by fact: those whose consequences are still to be drawn
    pending: Ints  # the facts that have new roles
    changes_kept_fact: u8p  # by conditional effect; the cost and kept variables count too

    # Only with numbers.
    updates_of: Lists  # by variable
    updating_actions: Lists  # by update
    updating_effects: Lists  # by update
    is_cost: Ints  # by update
    is_followed: u8p  # by update: its amount's variables are kept
    is_kept: u8p  # by variable
    pending_variables: Ints

    def __init__(self, task: Task) -> None:
        self.task = task
        restriction = self.restriction = Restriction(task)
        memset(restriction.fate, IGNORED, task.n_facts)
        memset(restriction.dropped_action, True, task.n_actions)
        memset(restriction.dropped_effect, True, task.effect_action.size)
        self.by_hand = is_small_enough_to_follow(task)
        self.least_roles = NOTED | WANTED | FEARED if self.by_hand else NOTED
        self.roles = restriction.pool.flags(task.n_facts)
        self.new_roles = restriction.pool.flags(task.n_facts)
        self.pending, self.pending_variables = Ints(), Ints()
        self.changes_kept_fact = restriction.pool.flags(task.effect_action.size)

    @cython.cfunc
    def select(self) -> Restriction:
        task = self.task
        # Not the task's own indexes, which would outlive their use. Few tasks have feared facts.
        adders: Lists = task.add.inverted(task.n_facts)
        effect_adders: Lists = task.effect_add.inverted(task.n_facts)
        effect_deleters: Lists = task.effect_delete.inverted(task.n_facts)
        axioms_for: Lists = task.axioms_by_head()
        if task.numbers is not None:
            self.start_numbers()
        self.note_all(task.goal.all(), WANTED)
        while self.pending.size or self.pending_variables.size:
            if self.pending_variables.size:
                updates = self.updates_of.of(self.pending_variables.pop())
                for update in updates.data[: updates.size]:
                    self.keep_update(update)
                continue
            fact = self.pending.pop()
            if task.is_constraint(fact):
                self.keep_variables(task.numbers.constraints[task.constraint.data[fact]].variables)
            gained: i32 = self.new_roles[fact]
            self.new_roles[fact] = 0
            opposite = task.complement.data[fact]
            if opposite >= 0 and task.negation.data[fact]:
                self.note(opposite, NOTED if task.is_basic(fact) else WANTED | FEARED)
            if self.by_hand:
                groups = task.groups_of.of(fact)
                for group in groups.data[: groups.size]:
                    self.note_all(task.groups.of(group), NOTED)
            axioms = axioms_for.of(fact)
            for axiom in axioms.data[: axioms.size]:
                self.note_all(task.axiom_body.of(axiom), gained)
            self.follow(adders.of(fact), effect_adders.of(fact), gained & WANTED)
            deleters = task.deleters().of(fact) if gained & FEARED else row_at(cython.NULL, 0)
            self.follow(deleters, effect_deleters.of(fact), gained & FEARED)
        return self.restriction

    def start_numbers(self) -> None:
        """Keep what bears on the cost."""
        from goalward.task.numbers import COST
        from goalward.task.signs import cost_lowering

        task, numbers, pool = self.task, self.task.numbers, self.restriction.pool
        n_updates, n_variables = len(numbers.updates), len(numbers.names)
        targets = [[] if u.variable == COST else [u.variable] for u in numbers.updates]
        self.updates_of = Lists(targets).inverted(n_variables)
        self.updating_actions = task.updates.inverted(n_updates)
        self.updating_effects = task.effect_updates.inverted(n_updates)
        self.is_cost = Ints([update.variable == COST for update in numbers.updates])
        self.is_followed, self.is_kept = pool.flags(n_updates), pool.flags(n_variables)
        for update in range(n_updates):
            if self.is_cost.data[update]:
                self.follow(row_at(cython.NULL, 0), self.updating_effects.of(update), False)
        if numbers.objective is not None:
            self.keep_variables(numbers.objective.variables)
        for update in cost_lowering(numbers):
            self.keep_update(update)

    @cython.cfunc
    def keep_variables(self, variables: set[int]) -> cython.int:
        for variable in variables:
            if not self.is_kept[variable]:
                self.is_kept[variable] = True
                self.pending_variables.push(variable)
        return 0

    @cython.cfunc
    def keep_update(self, update: i32) -> cython.int:
        """Keep whatever makes it."""
        actions, effects = self.updating_actions.of(update), self.updating_effects.of(update)
        if actions.size or effects.size:
            self.keep_amount(update)
            self.follow(actions, effects, True)
        return 0

    @cython.cfunc
    def keep_amount(self, update: i32) -> cython.int:
        if not self.is_followed[update]:
            self.is_followed[update] = True
            self.keep_variables(self.task.numbers.updates[update].amount.variables)
        return 0

    @cython.cfunc
    def keep_costs(self, updates: Row) -> cython.int:
        for update in updates.data[: updates.size]:
            if self.is_cost.data[update]:
                self.keep_amount(update)
        return 0

    @cython.cfunc
    def note(self, fact: i32, roles: i32) -> cython.int:
        gained = (roles | self.least_roles) & ~self.roles[fact]
        if gained:
            if not self.new_roles[fact]:
                self.pending.push(fact)
            self.new_roles[fact] |= gained
            self.roles[fact] |= gained
            self.restriction.fate[fact] = KEPT
        return 0

    @cython.cfunc
    def note_all(self, facts: Row, roles: i32) -> cython.int:
        for fact in facts.data[: facts.size]:
            self.note(fact, roles)
        return 0

    @cython.cfunc
    def follow(self, actions: Row, effects: Row, helps: cython.bint) -> cython.int:
        """Visit the actions and effects that add a kept fact, or those that delete it."""
        if helps:
            for action in actions.data[: actions.size]:
                self.keep_action(action)
        for effect in effects.data[: effects.size]:
            action = self.task.effect_action.data[effect]
            self.changes_kept_fact[effect] = True
            if helps:
                self.keep_action(action)
            if not self.restriction.dropped_action[action]:
                self.keep_effect(effect)
        return 0

    @cython.cfunc
    def keep_action(self, action: i32) -> cython.int:
        task = self.task
        if self.restriction.dropped_action[action]:
            self.restriction.dropped_action[action] = False
            self.note_all(task.pre.of(action), WANTED)
            if task.numbers is not None:
                self.keep_costs(task.updates.of(action))
            for effect in range(task.effects_start(action), task.effects_end(action)):
                if self.changes_kept_fact[effect]:
                    self.keep_effect(effect)
        return 0

    @cython.cfunc
    def keep_effect(self, effect: i32) -> cython.int:
        if self.restriction.dropped_effect[effect]:
            self.restriction.dropped_effect[effect] = False
            self.note_all(self.task.effect_condition.of(effect), WANTED | FEARED)
            if self.task.numbers is not None:
                self.keep_costs(self.task.effect_updates.of(effect))
        return 0


@simplification(Features.NUMERIC, Preserves.A_CHEAPEST_PLAN)
def without_irrelevant(task: Task, budget: Budget, in_place: bool = False) -> Task:
    relevance: Relevance = Relevance(task)
    restriction = relevance.select()
    budget.spend(4 * task.pre.items.size)
    smaller = restriction.apply_in_place(budget) if in_place else restriction.apply(budget)
    if task.numbers is None:
        return smaller
    from goalward.simplify.unread import without_unread

    return without_unread(smaller, budget)
