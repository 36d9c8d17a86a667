"""Projects actions onto a pattern, a set of variables. Those that then look alike share a label."""

from collections.abc import Sequence

import cython
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.labels import (
    Conditions,
    Exclusion,
    Label,
    LabelEffect,
    PatternFact,
    Span,
)
from cython.cimports.goalward.support.buffers import Ints, Pool, Records, Row, row_at
from cython.cimports.goalward.support.interning import Interner
from cython.cimports.goalward.support.native import i32, u64
from cython.cimports.goalward.task.task import PLAIN

OUTSIDE = cython.declare(i32, -1)
# In a key, where they can be no place.
END_OF_LIST = cython.declare(i32, -1)
DERIVED = cython.declare(i32, -2)


class Labels:
    """Those of one pattern."""

    def __init__(self) -> None:
        self.labels = Records(cython.sizeof(Label))
        self.effects = Records(cython.sizeof(LabelEffect))
        self.conditions = Records(cython.sizeof(PatternFact))
        self.exclusions = Records(cython.sizeof(Exclusion))
        self.derived, self.actions, self.label_of = Ints(), Ints(), Ints()


class LabelFinder:
    """It keeps its arrays between patterns, so that each costs only as much as its actions."""

    def __init__(self, domain: FiniteDomain) -> None:
        self.domain = domain
        self.pool = Pool()
        self.place_of = self.pool.ints(domain.variables.size, OUTSIDE)
        self.calls = 0
        self.seen_in = self.pool.longs(domain.task.n_actions, 0)
        self.key = Ints()

    def find(self, pattern: Sequence[int]) -> Labels:
        found: Labels = Labels()
        keys: Interner = Interner(self.domain.budget)
        self.calls += 1
        self.pattern = Ints(pattern)
        variable: i32
        try:
            for place, variable in enumerate(pattern):
                self.place_of[variable] = place
            for variable in pattern:
                writers = self.domain.writers.of(variable)
                for action in writers.data[: writers.size]:
                    if self.seen_in[action] != self.calls:
                        self.seen_in[action] = self.calls
                        self.add_action(action, found, keys)
        finally:
            for variable in pattern:
                self.place_of[variable] = OUTSIDE
        return found

    def add_action(self, action: i32, found: Labels, keys: Interner) -> cython.int:
        """Write its label down, and take that back if an earlier one has the same key."""
        domain = self.domain
        self.key.clear()
        first_effect, first_exclusion = found.effects.size, found.exclusions.size
        preconditions = self.add_conditions(domain.task.pre.of(action), found)
        self.add_exclusions(action, found)
        self.add_effects(action, found)
        domain.budget.spend(
            20
            + 4 * self.pattern.size
            + domain.assignments_of(action).size
            + 2 * self.key.size
            + domain.task.pre.length(action)
        )
        number = keys.intern(self.key, 0)
        if number == found.labels.size:
            found.labels.claim(1)
            found.label(number)[0] = Label(
                preconditions,
                Span(first_exclusion, found.exclusions.size),
                Span(first_effect, found.effects.size),
            )
        else:
            found.conditions.truncate(preconditions.basic.first)
            found.derived.truncate(preconditions.derived.first)
            found.exclusions.truncate(first_exclusion)
            found.effects.truncate(first_effect)
        found.actions.push(action)
        return found.label_of.push(number)

    def add_conditions(self, facts: Row, found: Labels) -> Conditions:
        """Those of the facts that are about the pattern, and those that axioms derive."""
        variables = self.domain.variables
        first_basic, first_derived = found.conditions.size, found.derived.size
        for fact in facts.data[: facts.size]:
            variable = variables.variable_of.data[fact]
            if variable >= 0 and self.place_of[variable] != OUTSIDE:
                condition = cython.cast(cython.pointer[PatternFact], found.conditions.claim(1))
                condition[0] = PatternFact(self.place_of[variable], variables.value_of.data[fact])
                self.key.push(condition.place)
                self.key.push(condition.value)
            elif variable < 0 and self.may_settle(fact):
                found.derived.push(fact)
                self.key.push(DERIVED)
                self.key.push(fact)
        self.key.push(END_OF_LIST)
        return Conditions(
            Span(first_basic, found.conditions.size), Span(first_derived, found.derived.size)
        )

    def may_settle(self, derived: i32) -> cython.bint:
        """Whether the fact depends on a variable of the pattern."""
        if self.domain.three_valued is None or self.domain.task.is_constraint(derived):
            return False
        support = self.domain.support_of(derived)
        self.domain.budget.spend(30 + support.size // 2)
        for variable in support.data[: support.size]:
            if self.place_of[variable] != OUTSIDE:
                return True
        return False

    def add_exclusions(self, action: i32, found: Labels) -> cython.int:
        """The values that the action's box lacks, where no precondition says as much."""
        boxes, variables = self.domain.boxes, self.domain.variables
        pre = self.domain.task.pre.of(action)
        for place in range(self.pattern.size):
            variable = self.pattern.data[place]
            extent = boxes.extents[variable]
            lacking = boxes.everything[extent.first_word] & ~boxes.allowed(
                action, extent.first_word
            )
            values: u64 = (lacking & extent.mask) >> extent.first_bit % 64
            if not values:
                continue
            for fact in pre.data[: pre.size]:
                if variables.variable_of.data[fact] == variable:
                    break
            else:
                exclusion = cython.cast(cython.pointer[Exclusion], found.exclusions.claim(1))
                exclusion[0] = Exclusion(values, place)
                self.key.push(place)
                self.key.push(cython.cast(i32, values))
                self.key.push(cython.cast(i32, values >> 32))
        return self.key.push(END_OF_LIST)

    def add_effects(self, action: i32, found: Labels) -> cython.int:
        """Those of the action's assignments that are to the pattern."""
        assignments = self.domain.assignments_of(action)
        for assignment in assignments.data[: assignments.size]:
            place = self.place_of[assignment.variable]
            if place == OUTSIDE:
                continue
            conditions = row_at(cython.NULL, 0)
            if assignment.effect != PLAIN:
                conditions = self.domain.task.effect_condition.of(assignment.effect)
            shown = self.add_conditions(conditions, found)
            n_shown = shown.basic.end - shown.basic.first + found.derived_in(shown).size
            effect = cython.cast(cython.pointer[LabelEffect], found.effects.claim(1))
            fact = PatternFact(place, assignment.value)
            effect[0] = LabelEffect(fact, shown, n_shown == conditions.size)
            self.key.push(place)
            self.key.push(assignment.value)
            self.key.push(effect.is_shown)
        return 0
