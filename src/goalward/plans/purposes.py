"""What each step of a path is for, by its causal links.

A step often gives several facts to later steps. Unloading puts a parcel somewhere, and also makes
room. Its *purpose* is a goal if it can be, and otherwise the fact that the fewest actions achieve.
"""

import cython
from cython.cimports.goalward.plans.purposes import Role
from cython.cimports.goalward.plans.repair import NO_PURPOSE, Repair, Step, push_step, steps_in
from cython.cimports.goalward.states.packing import all_hold
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Records, Row, has
from cython.cimports.goalward.support.native import INFINITE, copy_words, i64


class Purposes:
    def __init__(self, repair: Repair) -> None:
        self.repair = repair
        task = self.task = repair.task
        self.steps, self.roles = Records(cython.sizeof(Step)), Records(cython.sizeof(Role))
        self.needs, self.givers = Lists(), Ints()
        self.sees_all = task.n_basic == task.n_facts and task.numbers is None
        pool = self.pool = Pool()
        self.giver, self.facts = pool.ints(task.n_facts, -1), pool.ints(task.n_facts + 1, 0)
        self.state, self.successor = (
            pool.words(repair.layout.words),
            pool.words(repair.layout.words),
        )

    def read(self, steps: Records) -> cython.int:
        """Take the actions of a path from the origin. It need not reach all the goals."""
        self.steps.clear()
        self.roles.clear()
        for step in steps_in(steps)[: steps.size]:
            push_step(self.steps, Step(step.action, NO_PURPOSE))
            role = Role(INFINITE, 0, not self.sees_all, False, False, False)
            cython.cast(cython.pointer[Role], self.roles.claim(1))[0] = role
        self.link()
        self.assign()
        work = steps.size * (70 + 2 * self.repair.layout.words) + 15 * self.givers.size
        return self.repair.transitions.budget.spend(work + self.task.n_facts // 8)

    def link(self) -> cython.int:
        task, layout, steps = self.task, self.repair.layout, steps_in(self.steps)
        state, successor = self.state, self.successor
        copy_words(state, self.repair.origin, layout.words)
        for fact in range(task.n_facts):
            self.giver[fact] = -1
        self.needs.clear()
        self.givers.clear()
        for place in range(self.steps.size):
            action = steps[place].action
            self.need(task.pre.of(action))
            for effect in range(task.effects_start(action), task.effects_end(action)):
                if all_hold(layout, state, task.effect_condition.of(effect)):
                    self.need(task.effect_condition.of(effect))
            self.needs.end_row()
            self.repair.transitions.apply(state, action, successor)
            for fact in self.facts[: layout.difference(successor, state, self.facts)]:
                self.giver[fact] = place if task.is_basic(fact) else -1
            state, successor = successor, state
        for fact in self.repair.goal.data[: self.repair.goal.size]:
            if layout.holds(state, fact):
                self.need(Row(cython.address(fact), 1))
        return self.needs.end_row()

    def need(self, facts: Row) -> cython.int:
        for fact in facts.data[: facts.size]:
            if self.giver[fact] >= 0:
                self.needs.push(fact)
                self.givers.push(self.giver[fact])
        return 0

    def assign(self) -> cython.int:
        """Go backwards, so that only steps which are needed give a purpose to others."""
        steps, end = steps_in(self.steps), self.steps.size
        for place in range(end, -1, -1):
            if place < end and not self.role(place).is_needed:
                continue
            for link in range(self.needs.start(place), self.needs.end(place)):
                fact, giver = self.needs.items.data[link], self.givers.data[link]
                role = self.role(giver)
                rarity: i64 = 0 if place == end else self.repair.routes.n_achievers(fact)
                role.is_needed = True
                role.is_final |= place == end
                if rarity < role.rarity:
                    steps[giver].purpose = fact
                    role.rarity, role.n_users, role.is_shared = rarity, 0, False
                if place < end:
                    stays = not has(self.task.delete.of(steps[place].action), fact)
                    self.role(place).is_bound |= stays
                    if fact == steps[giver].purpose:
                        role.n_users += 1
                        role.is_shared |= stays
        return 0
