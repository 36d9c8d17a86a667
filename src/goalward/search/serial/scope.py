"""The part of a task that a sketch concerns: what it changes, and the other values of that.

If one robot fetches one parcel, that is the robot's places and charges, and the parcel's way.
"""

from enum import Enum, auto
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.goalward.search.serial.draft import Draft
from cython.cimports.goalward.search.serial.flags import all_flagged, any_flagged
from cython.cimports.goalward.search.serial.scope import is_axiomatic
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Row
from cython.cimports.goalward.support.native import i32, u8p, u64p

from goalward.search.serial.amounts import Amounts

if TYPE_CHECKING:
    from goalward.search.serial.guide import Sketch


class Width(Enum):
    """Which variables may take values that the sketch does without. A variable is a mutex group."""

    NONE = auto()
    MEANS = auto()  # all but those of the aims
    ALL = auto()


def _facts_of_jobs(transitions: Transitions) -> frozenset[int]:
    """The values of the variables whose goal does not hold in s0, and their negations."""
    task = transitions.task
    jobs = Draft(transitions).unmet(list(task.goal))
    groups = {group for goal in jobs for group in task.groups_of[goal]}
    values = [fact for group in groups for fact in task.groups[group]]
    transitions.budget.spend(100 * len(values))
    return frozenset(values + [task.complement.data[fact] for fact in values])


class Scope:
    def __init__(
        self, transitions: Transitions, sketch: "Sketch", aims: list[int], width: Width
    ) -> None:
        task = self.task = transitions.task
        pool = self.pool = Pool()
        self.transitions = transitions
        self.facts, self.stages = Ints(), Ints()
        self.has_fact, self.is_barred = pool.flags(task.n_facts), pool.flags(task.n_facts)
        wanted: Ints = Ints(sketch.subgoals + aims)
        self.admit(wanted.all())
        for action in sketch.actions:
            self.admit(task.add.of(action))
            self.admit(task.delete.of(action))
        if width is not Width.NONE:
            # A condition such as carrying nothing else would bring in all the other parcels.
            foreign = transitions.shared(_facts_of_jobs) if width is Width.MEANS else ()
            read: Ints = Ints(f for a in sketch.actions for f in task.pre[a] if f not in foreign)
            self.admit(read.all())
        of_aims = {group for aim in aims for group in task.groups_of[aim]}
        groups = {group for fact in self.facts for group in task.groups_of[fact]}
        free = {Width.NONE: set(), Width.MEANS: groups - of_aims, Width.ALL: groups}[width]
        for group in sorted(free):
            self.admit(task.groups.of(group))
        for group in of_aims:
            values = task.groups.of(group)
            for value in values.data[: values.size]:
                self.is_barred[value] = not self.has_fact[value]
        added = (fact for action in sketch.actions for fact in task.add[action])
        on_the_way = [fact for fact in added if not of_aims.isdisjoint(task.groups_of[fact])]
        self.aims = Ints([aim for aim in aims if not is_axiomatic(task, aim)])
        self.stages = Ints(dict.fromkeys([*on_the_way, *self.aims]))
        self._admit_numbers(sketch.actions)
        transitions.budget.spend(5000 + task.n_facts // 8 + 1000 * len(sketch.actions))

    def _admit_numbers(self, actions: list[int]) -> None:
        self.amounts: Any = None
        self.variables: set[int] = set()
        if self.task.numbers is not None:
            amounts = self.amounts = self.transitions.shared(Amounts)
            self.variables = {v for action in actions for v in amounts.updated_by(action)}
            self.has_update = self.pool.flags(len(self.task.numbers.updates))
            for update in amounts.updates_of(self.variables):
                self.has_update[update] = True

    def admit(self, facts: Row) -> cython.int:
        for fact in facts.data[: facts.size]:
            for side in (fact, self.task.complement.data[fact]):
                if side >= 0 and not self.has_fact[side]:
                    self.has_fact[side] = True
                    self.facts.push(side)
        return self.transitions.budget.spend(4 * facts.size)

    def __contains__(self, fact: i32) -> bool:
        return self.has_fact[fact]

    def is_changed_by(self, action: i32) -> bool:
        """Conditional effects on facts are not counted."""
        self.transitions.budget.spend(100)
        adds, deletes = self.task.add.of(action), self.task.delete.of(action)
        if any_flagged(self.has_fact, adds) or any_flagged(self.has_fact, deletes):
            return True
        return bool(self.variables and self.variables & self.amounts.updated_by(action))

    def actions(self, draft: Draft, kept: list[int], has_side_effects: bool) -> Ints:
        """Those that change the scope, and for which all that they need outside it holds.

        Even with side effects, none deletes a kept goal that could not be restored.
        """
        task, candidates = self.task, self.changers()
        pool: Pool = Pool()
        is_seen, is_beyond_repair = pool.flags(task.n_actions), pool.flags(task.n_facts)
        for goal in kept:
            is_beyond_repair[goal] = not self.has_fact[goal]
        chosen: Ints = Ints()
        is_loose: cython.bint = has_side_effects
        for action in candidates.data[: candidates.size]:
            if not is_seen[action]:
                is_seen[action] = True
                if is_loose:
                    fits = self.is_harmless(action, is_beyond_repair)
                else:
                    fits = self.is_confined(action)
                if fits and self.is_possible(action, draft.state):
                    chosen.push(action)
        self.transitions.budget.spend(task.n_actions // 16 + 4 * candidates.size + 10 * len(kept))
        return chosen

    def changers(self) -> Ints:
        """The actions that add one of its facts or update one of its variables, with repeats."""
        task = self.task
        actions: Ints = Ints()
        for fact in self.facts.data[: self.facts.size]:
            actions.push_all(task.adders().of(fact))
            effects = task.effect_adders().of(fact)
            for effect in effects.data[: effects.size]:
                actions.push(task.effect_action.data[effect])
        for variable in sorted(self.variables):
            updaters: Lists = self.amounts.updaters
            actions.push_all(updaters.of(variable))
        return actions

    def is_possible(self, action: i32, state: u64p) -> cython.bint:
        pre, layout = self.task.pre.of(action), self.transitions.layout
        for fact in pre.data[: pre.size]:
            if self.task.is_basic(fact) and not (self.has_fact[fact] or layout.holds(state, fact)):
                return False
        return True

    def is_confined(self, action: i32) -> cython.bint:
        """Whether its plain effect changes nothing else."""
        task = self.task
        return (
            all_flagged(self.has_fact, task.add.of(action))
            and all_flagged(self.has_fact, task.delete.of(action))
            and (task.numbers is None or all_flagged(self.has_update, task.updates.of(action)))
        )

    def is_harmless(self, action: i32, is_beyond_repair: u8p) -> cython.bint:
        adds, deletes = self.task.add.of(action), self.task.delete.of(action)
        return not (any_flagged(self.is_barred, adds) or any_flagged(is_beyond_repair, deletes))
