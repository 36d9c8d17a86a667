"""Removes what can never happen or never change, judged with deletes ignored.

A constraint keeps its initial truth until one of its variables is updated, and may then have any.
"""

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Row, row_at
from cython.cimports.goalward.support.native import i32, i32p, i64, u8p
from cython.cimports.goalward.task.restriction import IGNORED, KEPT, NEVER_TRUE, Restriction
from cython.cimports.goalward.task.task import Task

from goalward.simplify.simplification import simplification
from goalward.task.features import Features, Preserves

SUPPORTS = Features.NUMERIC
MET = cython.declare(i32, -2)


@cython.final
@cython.cclass
class Waiting:
    """Conditions, each of which waits in a list for the first of its facts that is not reached."""

    conditions: Lists
    reached: u8p
    pool: Pool
    first: i32p  # by fact: a condition that waits for it, or -1. NULL if there are no conditions
    following: i32p  # by condition: the next in its list, or -1, or MET

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_met(self, index: i32) -> cython.bint:
        return self.following[index] == MET

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def advance(self, index: i32, place: i64) -> cython.bint:
        """Whether the condition is met, given that its facts before this place are reached."""
        facts = self.conditions.of(index)
        for fact in facts.data[place : facts.size]:
            if not self.reached[fact]:
                self.following[index], self.first[fact] = self.first[fact], index
                return False
        self.following[index] = MET
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def next_met(self, fact: i32) -> i32:
        """A condition that lacked only this fact, now reached. -1 if there is no more."""
        while self.first and self.first[fact] >= 0:
            index = self.first[fact]
            self.first[fact] = self.following[index]
            if self.advance(index, near_place_of(self.conditions.of(index), fact)):
                return index
        return -1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def near_place_of(facts: Row, fact: i32) -> i64:
    """At or a little before its place in the sorted row, so that no long row is scanned twice."""
    low: i64 = 0
    high: i64 = facts.size
    while high - low > 8:
        middle = (low + high) // 2
        low, high = (middle, high) if facts.data[middle] <= fact else (low, middle)
    return low


@cython.cfunc
def waiting_for(conditions: Lists, reached: u8p, n_facts: i32) -> Waiting:
    """No condition waits until it is first advanced."""
    waiting: Waiting = Waiting()
    waiting.conditions, waiting.reached, waiting.pool = conditions, reached, Pool()
    waiting.following = waiting.pool.ints(conditions.size, 0)
    if conditions.size:
        waiting.first = waiting.pool.ints(n_facts, -1)
    return waiting


@cython.final
@cython.cclass
class Consequences:
    """The facts that follow from some by the axioms and, if asked, by the actions."""

    task: Task
    pool: Pool
    reached: u8p  # by fact
    queue: Ints
    actions: Waiting
    effects: Waiting  # each from when its action is met
    axioms: Waiting
    target: Ints  # by update: its variable. None without numbers
    readers: Lists  # by variable: the facts whose constraints have it
    is_updated: u8p  # by variable
    true_at_first: Ints  # the facts whose constraints hold in the initial state

    def __init__(self, task: Task, facts: Ints, with_actions: cython.bint) -> None:
        self.task = task
        self.pool = Pool()
        reached = self.reached = self.pool.flags(task.n_facts)
        self.queue = Ints()
        self.axioms = waiting_for(task.axiom_body, reached, task.n_facts)
        self.actions = waiting_for(task.pre if with_actions else Lists(), reached, task.n_facts)
        conditions = task.effect_condition if with_actions else Lists()
        self.effects = waiting_for(conditions, reached, task.n_facts)
        self.reach(facts.all())
        if with_actions and task.numbers is not None:
            self.start_numbers()
        for axiom in range(task.axiom_body.size):
            if self.axioms.advance(axiom, 0):
                self.derive(axiom)
        for action in range(self.actions.conditions.size):
            if self.actions.advance(action, 0):
                self.apply_action(action)
                self.propagate()
        self.propagate()

    def start_numbers(self) -> None:
        numbers = self.task.numbers
        constraints = [None if c < 0 else numbers.constraints[c] for c in self.task.constraint]
        self.target = Ints([update.variable for update in numbers.updates])
        reads = Lists([c.variables if c else () for c in constraints])
        self.readers = reads.inverted(len(numbers.names))
        self.is_updated = self.pool.flags(self.readers.size)
        self.true_at_first = Ints(
            [fact for fact, c in enumerate(constraints) if c and c.holds(numbers.initial)]
        )
        self.reach(self.true_at_first.all())

    @cython.cfunc
    def propagate(self) -> cython.int:
        while self.queue.size:
            fact = self.queue.pop()
            while (action := self.actions.next_met(fact)) >= 0:
                self.apply_action(action)
            while (effect := self.effects.next_met(fact)) >= 0:
                self.apply_effect(effect)
            while (axiom := self.axioms.next_met(fact)) >= 0:
                self.derive(axiom)
        return 0

    @cython.cfunc
    def reach(self, facts: Row) -> cython.int:
        for fact in facts.data[: facts.size]:
            if not self.reached[fact]:
                self.reached[fact] = True
                self.queue.push(fact)
        return 0

    @cython.cfunc
    def make_updates(self, updates: Row) -> cython.int:
        for update in updates.data[: updates.size]:
            variable = self.target.data[update]
            if variable >= 0 and not self.is_updated[variable]:
                self.is_updated[variable] = True
                self.reach(self.readers.of(variable))
        return 0

    @cython.cfunc
    def apply_action(self, action: i32) -> cython.int:
        self.reach(self.task.add.of(action))
        if self.target is not None:
            self.make_updates(self.task.updates.of(action))
        for effect in range(self.task.effects_start(action), self.task.effects_end(action)):
            if self.effects.advance(effect, 0):
                self.apply_effect(effect)
        return 0

    @cython.cfunc
    def apply_effect(self, effect: i32) -> cython.int:
        self.reach(self.task.effect_add.of(effect))
        if self.target is not None:
            self.make_updates(self.task.effect_updates.of(effect))
        return 0

    @cython.cfunc
    def derive(self, axiom: i32) -> cython.int:
        return self.reach(row_at(self.task.axiom_head.data + axiom, 1))


@cython.cfunc
def possible_facts(task: Task) -> Consequences:
    """Those that may ever hold. Any derived negation is assumed to."""
    start: Ints = Ints(task.init)
    for fact in range(task.n_basic, task.n_facts):
        if task.negation.data[fact]:
            start.push(fact)
    return Consequences(task, start, True)


@cython.cfunc
def certain_facts(task: Task, possible: Consequences) -> Consequences:
    """Those that hold in every reachable state."""
    pool: Pool = Pool()
    deleted = pool.flags(task.n_facts)
    flag_facts(deleted, task.delete, possible.actions)
    flag_facts(deleted, task.effect_delete, possible.effects)
    lasting: Ints = Ints([fact for fact in task.init.data[: task.init.size] if not deleted[fact]])
    for fact in range(task.n_basic, task.n_facts):
        opposite = task.complement.data[fact]
        if task.negation.data[fact] and (opposite < 0 or not possible.reached[opposite]):
            lasting.push(fact)
    if task.numbers is not None:
        for variable in range(possible.readers.size):
            if possible.is_updated[variable]:
                constraints = possible.readers.of(variable)
                for fact in constraints.data[: constraints.size]:
                    deleted[fact] = True
        for fact in possible.true_at_first.data[: possible.true_at_first.size]:
            if not deleted[fact]:
                lasting.push(fact)
    return Consequences(task, lasting, False)


@cython.cfunc
def flag_read(is_read: u8p, possible: Consequences, certain: Consequences) -> cython.int:
    """Flag the facts that the goal or a possible condition reads, if only through axioms."""
    task = possible.task
    flag_facts(is_read, task.pre, possible.actions)
    flag_facts(is_read, task.effect_condition, possible.effects)
    pending: Ints = Ints(task.goal)
    for fact in range(task.n_basic, task.n_facts):
        if is_read[fact]:
            is_read[fact] = False  # until what it is derived from is pending too
            pending.push(fact)
    axioms_for: Lists = task.axioms_by_head()
    while pending.size:
        fact = pending.pop()
        if not (is_read[fact] or task.is_basic(fact) or certain.reached[fact]):
            if task.negation.data[fact]:
                pending.push(task.complement.data[fact])
            axioms = axioms_for.of(fact)
            for axiom in axioms.data[: axioms.size]:
                if possible.axioms.is_met(axiom):
                    pending.push_all(task.axiom_body.of(axiom))
        is_read[fact] = True
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def flag_facts(flags: u8p, rows: Lists, waiting: Waiting) -> cython.void:
    """Flag the facts in the rows of the actions or effects whose conditions are met."""
    for index in range(rows.size):
        if waiting.is_met(index):
            facts = rows.of(index)
            for fact in facts.data[: facts.size]:
                flags[fact] = True


def unreachable_goals(task: Task) -> list[int]:
    if task.features not in SUPPORTS:
        return []
    possible = possible_facts(task)
    return [goal for goal in task.goal.data[: task.goal.size] if not possible.reached[goal]]


@simplification(SUPPORTS, Preserves.ALL_PLANS)
def without_unreachable(task: Task, budget: Budget, in_place: bool = False) -> Task:
    """Also drops facts that always hold, and negations and derived facts that nothing reads."""
    restriction = reachable_part(task)
    budget.spend(4 * task.pre.items.size)
    return restriction.apply_in_place(budget) if in_place else restriction.apply(budget)


@cython.cfunc
def reachable_part(task: Task) -> Restriction:
    possible = possible_facts(task)
    certain = certain_facts(task, possible)
    restriction: Restriction = Restriction(task)
    is_read = restriction.pool.flags(task.n_facts)
    flag_read(is_read, possible, certain)
    for fact in range(task.n_facts):
        opposite = task.complement.data[fact]
        if not possible.reached[fact] or (opposite >= 0 and certain.reached[opposite]):
            restriction.fate[fact] = NEVER_TRUE
        elif certain.reached[fact]:
            restriction.fate[fact] = IGNORED
        elif not task.is_basic(fact) or task.negation.data[fact]:
            restriction.fate[fact] = KEPT if is_read[fact] else IGNORED
    return restriction
