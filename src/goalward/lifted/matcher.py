"""Lifted successor generation (Corrêa et al. 2020): a precondition is a query on the state.

Of steps that differ only in variables that no effect reads, or in objects that are interchangeable
in the state, one is enough. The others are cut off as soon as they part from it.
"""

from collections.abc import Iterable

import cython
from cython.cimports.goalward.grounding.datalog.relations import object_for
from cython.cimports.goalward.lifted.joins import Stage
from cython.cimports.goalward.lifted.rules import Literal, Rule, Source
from cython.cimports.goalward.lifted.sparse_map import SparseMap
from cython.cimports.goalward.lifted.state import NO_ATOM, NO_CELL, State, atom_of, mix
from cython.cimports.goalward.support.buffers import Ints, Lists, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import INFINITE, i32p, i64, u64

from goalward.lifted.joins import plan_join

MOST_WORK = cython.declare(i64, 50_000_000)  # for the applicable steps of one state


def is_new(table: KeyTable, code: u64) -> cython.bint:
    """Whether the table lacked the code, which it now has."""
    known = table.size
    return table.insert(cython.address(code)) == known


def emptied(table: KeyTable) -> KeyTable:
    """Clearing takes time for every slot, so a table that has grown too roomy is replaced."""
    if table.table.size > 16 * table.size + 1024:
        return KeyTable(table.key_words, table.stride - table.key_words, table.budget)
    table.clear()
    return table


def variables_in(literals: Iterable[Literal]) -> set[int]:
    return {variable for literal in literals for variable in literal.variables}


class Query:
    """The conditions of a rule, whose first `n_given` variables get their values from outside."""

    def __init__(self, state: State, rule: Rule, n_given: int, wanted: Iterable[int]) -> None:
        self.rule = rule
        self.first = plan_join(state, rule.conditions, range(n_given), wanted)
        self.values = Ints([0] * rule.n_variables)
        self.solutions = Lists()
        self.most_solutions = INFINITE


class Matcher:
    """A step is a row of a schema's number and then its objects."""

    def __init__(self, state: State) -> None:
        query: Query
        task = state.task
        self.state, self.budget, self.schemas = state, state.budget, task.schemas
        self.preconditions, self.conditional_effects, self.definitions = [], [], {}
        for schema, effects in zip(task.schemas, task.conditional_effects, strict=True):
            wanted = variables_in(schema.effects)
            for effect in effects:
                wanted |= variables_in(effect.conditions + effect.effects)
            query = Query(state, schema, 0, wanted)
            query.skips_alike = True
            self.preconditions.append(query)
            self.conditional_effects.append(
                [Query(state, e, schema.n_variables, variables_in(e.effects)) for e in effects]
            )
        for head, rules in task.definitions.items():
            self.definitions[head] = [Query(state, rule, state.arity[head], ()) for rule in rules]
            for query in self.definitions[head]:
                query.most_solutions = 1
        self.derived_goals = [goal for goal in task.goals if goal.source == Source.DERIVED]
        self.tried = KeyTable(1, 0, self.budget)
        self.places, self.outcomes = SparseMap(), SparseMap()
        self.steps, self.changes = Lists(), Ints()

    def find_applicable(self, most: i64) -> cython.int:
        """Fill `steps`, with at most so many of each schema. If that is hard, it gives fewer."""
        query: Query
        self.steps.clear()
        self.tried = emptied(self.tried)
        for query in self.preconditions:
            self.stop = self.budget.work + MOST_WORK // len(self.preconditions)
            query.most_solutions = most
            for solution in range(self.solve(query)):
                self.steps.push(query.rule.schema)
                self.steps.items.push_all(query.solutions.of(solution))
                self.steps.end_row()
        return 0

    def find_changes(self, step: Row) -> cython.int:
        """Fill `changes` with the atoms that the step flips."""
        query: Query
        self.outcomes.clear()
        self.note_effects(self.schemas[step.data[0]], step.data + 1)
        for query in self.conditional_effects[step.data[0]]:
            for variable in range(step.size - 1):
                query.values.data[variable] = step.data[1 + variable]
            for solution in range(self.solve(query)):
                self.note_effects(query.rule, query.solutions.of(solution).data)
        self.changes.clear()
        for atom in self.outcomes.keys.data[: self.outcomes.keys.size]:
            if self.outcomes.get(atom) != self.state.status(atom).is_true:
                self.changes.push(atom)
        return 0

    def note_effects(self, rule: Rule, values: i32p) -> cython.int:
        effect: Literal
        for effect in rule.effects:
            if effect.positive:
                self.outcomes.set(atom_of(self.state.fact(effect, values)), True)
                continue
            atom = self.state.find(effect, values)
            if atom != NO_ATOM and not self.outcomes.has(atom):  # an add wins over a delete
                self.outcomes.set(atom, False)
        return self.budget.spend(25 * len(rule.effects))

    def allows(self, step: Row) -> cython.bint:
        schema: Rule = self.schemas[step.data[0]]
        return self.all_hold(schema.conditions, step.data + 1)

    def has_goal(self, goal: Literal) -> cython.bint:
        return self.holds(goal, cython.NULL)

    def is_goal(self) -> cython.bint:
        return not self.state.n_unmet and self.all_hold(self.derived_goals, cython.NULL)

    def all_hold(self, literals: list[Literal], values: i32p) -> cython.bint:
        literal: Literal
        for literal in literals:
            self.budget.spend(6)
            if not self.holds(literal, values):
                return False
        return True

    def holds(self, literal: Literal, values: i32p) -> cython.bint:
        if literal.source != Source.DERIVED:
            return self.state.holds(literal, values)
        return self.derives(literal, values) == literal.positive

    def derives(self, derived: Literal, values: i32p) -> cython.bint:
        """Whether a definition gives the literal's atom."""
        query: Query
        for query in self.definitions.get(derived.predicate, ()):
            for column in range(derived.terms.size):
                query.values.data[column] = object_for(derived.terms.data[column], values)
            if self.solve(query):
                return True
        return False

    def solve(self, query: Query) -> i64:
        """Fill the query's `solutions`, and give their number."""
        query.solutions.clear()
        if self.all_hold(query.first.tests, query.values.data):
            self.extend(query, query.first.following)
        return query.solutions.size

    def extend(self, query: Query, stage: Stage | None) -> cython.bint:
        """Record the ways to complete the values from this stage on. False ends the search."""
        if stage is None:
            query.solutions.append(query.values)
            return query.solutions.size < query.most_solutions
        if query.skips_alike and self.budget.work > self.stop:
            return False
        state, values = self.state, query.values.data
        place = stage.candidates(state, values)
        while place != NO_CELL:
            cell = state.cell(place)[0]
            place = cell.next
            self.budget.spend(10)
            if not stage.unify(state.objects(cell.atom).data, values):
                continue
            if not self.all_hold(stage.tests, values):
                continue
            is_repeat = query.skips_alike and not self.is_first_of_its_kind(stage, values)
            if not is_repeat and not self.extend(query, stage.following):
                return False
            if not stage.binds_live:
                break
        return True

    def is_first_of_its_kind(self, stage: Stage, values: i32p) -> cython.bint:
        """Assignments are alike if swapping interchangeable objects turns one into the other."""
        likeness = mix(0, stage.number)
        self.places.clear()
        for place in range(stage.live.size):
            value = values[stage.live.data[place]]
            likeness = mix(likeness + self.state.signatures[value], self.places.get(value))
            self.places.set(value, place)
        self.budget.spend(20 + 6 * stage.live.size)
        return is_new(self.tried, likeness)
