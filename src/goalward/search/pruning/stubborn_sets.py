"""Stubborn sets (Röger et al. 2020): of actions that commute, try only one order.

The set holds all achievers of an unmet goal. With an action that does not apply, it holds the
achievers of one missing precondition; with one that does, all that it could disable and all that
could undo it. Any plan's first action from the set can then be moved to the front.

A *rule* is an action or a conditional effect. An effect in the set cannot fire before some action
of the set is taken. An action is moved only past those that leave its effects' conditions as they
are, and whose own conditions it leaves alone.
"""

import cython
from cython.cimports.goalward.search.pruning.stubborn_sets import FactStamps, RuleStamps
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Row
from cython.cimports.goalward.support.native import i32, i64, i64p, u64p
from cython.cimports.goalward.task.task import EffectView, Task

from goalward.task.features import Features

SUPPORTS = Features.CONDITIONAL_EFFECTS
# The sets must prune a fifth to pay for themselves, as in Scorpion's recommended configuration.
LEAST_PRUNED_PERCENT = cython.declare(i64, 20)
WORK_BETWEEN_CHECKS = cython.declare(i64, 3_000_000)  # not tuned: enough states for a fair sample
LEAST_CALLS = cython.declare(i64, 20)


@cython.cfunc
def by_rule(plain: Lists, conditional: Lists) -> Lists:
    """The rows of the actions, and then those of the conditional effects."""
    rows: Lists = Lists()
    part: Lists
    for part in (plain, conditional):
        for index in range(part.size):
            rows.items.push_all(part.of(index))
            rows.end_row()
    return rows


def _indexes(transitions: Transitions) -> tuple[Lists, Lists, Lists]:
    """By fact: the rules that add it, those that delete it, and the actions that read it."""
    task: Task = transitions.task
    read: Lists = Lists()
    for action in range(task.n_actions):
        first, end = task.effects_start(action), task.effects_end(action)
        read.items.push_all(task.effect_condition.span(first, end))
        read.end_row()
    readers = read.inverted(task.n_facts)
    if not task.effect_action.size:
        return task.adders(), task.deleters(), readers
    adds, deletes = by_rule(task.add, task.effect_add), by_rule(task.delete, task.effect_delete)
    return adds.inverted(task.n_facts), deletes.inverted(task.n_facts), readers


class StubbornSets:
    def __init__(self, transitions: Transitions) -> None:
        task = transitions.task
        self.transitions = transitions
        self.active = task.features in SUPPORTS
        if not self.active:
            return
        self.adders, self.deleters, self.readers = transitions.shared(_indexes)
        self.users = task.users()
        pool = self.pool = Pool()
        self.fact_stamps = cython.cast(
            cython.pointer[FactStamps], pool.records(task.n_facts, cython.sizeof(FactStamps))
        )
        n_rules = task.n_actions + task.effect_action.size
        self.rule_stamps = cython.cast(
            cython.pointer[RuleStamps], pool.records(n_rules, cython.sizeof(RuleStamps))
        )
        self.queue = Ints()
        self.calls = self.n_offered = self.n_kept = self.unchecked_work = 0

    def prune(self, state: u64p, actions: Ints) -> cython.int:
        """Keep those of the applicable actions that are in the set. The state is not a goal."""
        assert self.active and not self.transitions.is_goal(state)
        if actions.size <= 1:
            return 0
        stamps, work_before = self.rule_stamps, self.transitions.budget.work
        self.calls += 1
        for action in actions.data[: actions.size]:
            stamps[action].applicable = self.calls
        self.grow(state, actions.size)

        n_kept: i64 = 0
        for action in actions.data[: actions.size]:
            if stamps[action].included == self.calls:
                actions.data[n_kept] = action
                n_kept += 1
        self.n_offered += actions.size
        self.n_kept += n_kept
        actions.truncate(n_kept)
        self.unchecked_work += self.transitions.budget.work - work_before
        if self.unchecked_work > WORK_BETWEEN_CHECKS and self.calls >= LEAST_CALLS:
            n_pruned, self.unchecked_work = self.n_offered - self.n_kept, 0
            self.active = 100 * n_pruned >= LEAST_PRUNED_PERCENT * self.n_offered
        return 0

    def grow(self, state: u64p, n_applicable: i64) -> cython.int:
        """Until the set is closed, or holds all applicable actions."""
        task = self.transitions.task
        self.queue.clear()
        self.include_enablers(state, task.goal.all())
        n_outside = n_applicable
        while self.queue.size and n_outside:
            rule = self.queue.pop()
            if rule >= task.n_actions:
                effect = rule - task.n_actions
                if not self.include_enablers(state, task.effect_condition.of(effect)):
                    self.admit(task.effect_action.data[effect])
            elif self.rule_stamps[rule].applicable == self.calls:
                n_outside -= 1
                for index in range(task.n_effects(rule)):
                    self.include_interfering(state, task.effect(rule, index))
            else:
                self.include_enablers(state, task.pre.of(rule))
        return 0

    def include_enablers(self, state: u64p, conditions: Row) -> cython.bint:
        """Include the achievers of the first false condition, unless another's are in already.

        False if all conditions hold.
        """
        chosen: i32 = -1
        for fact in conditions.data[: conditions.size]:
            if not self.transitions.layout.holds(state, fact):
                if self.fact_stamps[fact].adders == self.calls:
                    return True
                if chosen < 0:
                    chosen = fact
        if chosen >= 0:
            self.include_all(
                self.adders.of(chosen), cython.address(self.fact_stamps[chosen].adders)
            )
        return chosen >= 0

    def include_interfering(self, state: u64p, effect: EffectView) -> cython.int:
        """Include all that could change whether it fires, that it could disturb, or that undoes it.

        A fact too many does no harm, unless some effect reads it.
        """
        if self.include_enablers(state, effect.condition):
            return 0
        stamps = self.fact_stamps
        for fact in effect.condition.data[: effect.condition.size]:
            self.include_all(self.deleters.of(fact), cython.address(stamps[fact].deleters))
        for fact in effect.delete.data[: effect.delete.size]:
            self.include_all(self.users.of(fact), cython.address(stamps[fact].users))
            if self.readers.length(fact):
                self.include_all(self.readers.of(fact), cython.address(stamps[fact].readers))
                self.include_all(self.adders.of(fact), cython.address(stamps[fact].adders))
        for fact in effect.add.data[: effect.add.size]:
            self.include_all(self.deleters.of(fact), cython.address(stamps[fact].deleters))
            if self.readers.length(fact):
                self.include_all(self.readers.of(fact), cython.address(stamps[fact].readers))
        return 0

    def include_all(self, rules: Row, stamp: i64p) -> cython.int:
        """The stamp is that of the whole list, which is then visited only once."""
        if stamp[0] != self.calls:
            stamp[0] = self.calls
            self.transitions.budget.spend(5 + 6 * rules.size)
            for rule in rules.data[: rules.size]:
                self.admit(rule)
        return 0

    def admit(self, rule: i32) -> cython.int:
        if self.rule_stamps[rule].included != self.calls:
            self.rule_stamps[rule].included = self.calls
            self.queue.push(rule)
        return 0
