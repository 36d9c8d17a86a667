"""Writes the reachable rule instances out as a Task."""

from typing import TYPE_CHECKING

import cython
from cython.cimports.goalward.grounding.conditions import Conditions
from cython.cimports.goalward.grounding.datalog.relations import (
    Index,
    IndexedRelation,
    Template,
    blank_key,
    object_for,
)
from cython.cimports.goalward.grounding.facts import FactNumbers
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists
from cython.cimports.goalward.support.native import i32, i32p
from cython.cimports.goalward.task.builder import TaskBuilder
from cython.cimports.goalward.task.task import Task

from goalward.grounding.costs import ActionCosts
from goalward.grounding.datalog.program import DatalogRule, Kind, Program
from goalward.grounding.names import Block, GroundNames
from goalward.grounding.packed_rows import packed
from goalward.task.costs import CostScale, rounded_down
from goalward.task.names import Call, GroundLiteral
from goalward.task.restriction import BETWEEN_DISCARDS

if TYPE_CHECKING:
    from goalward.grounding.numeric.tables import NumericTables


@cython.final
@cython.cclass
class Schema:
    """An action or one of its conditional effects, ready to be ground."""

    instances: IndexedRelation
    conditions: list[Template]
    adds: list[Template]
    deletes: list[Template]
    updates: list[Template]
    by_action: Index  # of an effect: its instances, by those of its action

    def __init__(self, rule: DatalogRule, conditions: Conditions) -> None:
        self.instances = conditions.relations[rule.instances.number]
        self.conditions = conditions.templates(rule.conditions)
        self.adds = conditions.templates(rule.heads)
        self.deletes = conditions.templates(rule.deletes)
        self.updates = conditions.templates(rule.updates)


@cython.final
@cython.cclass
class FunctionCost:
    """A cost that a static function gives. It is worked out once for each row of arguments."""

    function: str
    terms: Ints
    costs: ActionCosts
    arguments: Ints  # scratch space
    asked: IndexedRelation
    known: list[int]  # by row of `asked`

    def __init__(
        self, function: str, terms: tuple[int, ...], costs: ActionCosts, budget: Budget
    ) -> None:
        self.function, self.terms, self.costs = function, Ints(terms), costs
        self.arguments = blank_key(len(terms))
        self.asked, self.known = IndexedRelation(len(terms), (), budget), []

    @cython.cfunc
    def value(self, values: i32p) -> int:
        for column in range(self.terms.size):
            self.arguments.data[column] = object_for(self.terms.data[column], values)
        row = self.asked.insert(self.arguments.data)
        if row == len(self.known):
            self.known.append(self.costs.value(self.function, self.asked[row]))
        return self.known[row]


@cython.final
@cython.cclass
class Instantiator:
    program: Program
    costs: ActionCosts
    wide_costs: list[int] | None  # by action, if they may not fit the task's words
    names: GroundNames
    relations: list[IndexedRelation]
    may_discard: cython.bint  # not those of a numeric task, which may be written out again
    budget: Budget
    builder: TaskBuilder
    facts: FactNumbers
    conditions: Conditions
    updates_of: dict[int, Lists]  # by the predicate of a lifted update, and then by row
    pre: Ints  # scratch space
    condition: Ints  # likewise

    def __init__(
        self,
        program: Program,
        relations: list[IndexedRelation],
        numeric: "NumericTables | None",
        budget: Budget,
    ) -> None:
        self.program = program
        self.relations, self.may_discard = relations, numeric is None
        self.budget = budget
        self.costs = ActionCosts(program)
        self.names = GroundNames(program.objects)
        self.builder = TaskBuilder(self.names, CostScale(self.costs.unit), numeric is not None)
        self.wide_costs = [] if self.costs.may_be_wide else None
        self.facts = FactNumbers(program, relations, self.builder)
        comparisons = None
        if numeric is not None:
            comparisons = numeric.comparisons(self.facts, self.names)
            self.write_updates(numeric)
        self.conditions = Conditions(
            program, relations, self.facts, self.builder, comparisons, budget
        )
        self.names.fact_blocks, self.names.n_atoms = self.facts.blocks, self.facts.n_atoms
        self.names.disjunctions = self.conditions.disjunctions
        self.pre = Ints()
        self.condition = Ints()

    def write_updates(self, numeric: "NumericTables") -> None:
        rows: Lists
        self.updates_of = {}
        for predicate in numeric.updates.lifted:
            rows = self.updates_of[predicate] = Lists()
            for arguments in self.relations[predicate]:
                self.budget.spend(2000)
                for update in numeric.updates.ground(predicate, arguments):
                    rows.push(update)
                rows.end_row()

    def build(self) -> Task:
        label = 0
        for rule in self.program.actions:
            instances = self.relations[rule.instances.number]
            if rule.action and len(instances):
                self.budget.busy_with = rule
                rows = packed(instances, len(rule.types))
                self.write_actions(rule, label)
                self.names.action_blocks.append(
                    Block(label, rule.action.name, len(rule.types), rows)
                )
                label += len(instances)
            for written in (rule, *rule.effects):
                self.relations[written.instances.number] = None
        self.budget.busy_with = None
        task: Task = self.builder.finish(self.facts.initial_state(), self.goal(), Lists())
        if self.wide_costs is not None:
            return task.with_costs(
                *rounded_down(self.wide_costs, task.action_label, self.costs.unit)
            )
        return task

    def goal(self) -> Ints:
        """A part that cannot hold becomes a fact that nothing derives."""
        facts: Ints = Ints()
        for literal in self.program.goal.conditions:
            if not self.conditions.ground(self.conditions.templates([literal]), cython.NULL, facts):
                fact = self.facts.new_compound()
                facts.push(fact)
                if literal.predicate.kind is Kind.COMPARISON:
                    self.names.comparisons[fact] = self.conditions.comparisons.wording(
                        literal.predicate.number, [~term for term in literal.terms]
                    )
                elif literal.predicate.kind is not Kind.AUXILIARY:
                    arguments = tuple([self.program.objects[~term] for term in literal.terms])
                    name = literal.predicate.name
                    self.names.impossible_goals[fact] = GroundLiteral(
                        Call(name, arguments), literal.positive
                    )
        return facts

    @cython.cfunc
    def write_actions(self, rule: DatalogRule, first_label: i32) -> cython.int:
        schema: Schema = Schema(rule, self.conditions)
        effect: Schema
        effects = []
        for effect_rule in rule.effects:
            effect = Schema(effect_rule, self.conditions)
            if effect.instances.size():
                effect.by_action = effect.instances.index((schema.instances.arity - 1,))
                effects.append(effect)
        function: FunctionCost
        functions = [
            FunctionCost(*term, self.costs, self.budget)
            for term in rule.costs
            if isinstance(term, tuple)
        ]
        between_discards: i32 = BETWEEN_DISCARDS
        constant = sum([self.costs.constant(c) for c in rule.costs if not isinstance(c, tuple)])
        for row in range(schema.instances.size()):
            self.budget.spend(100)
            if self.may_discard and (row + 1) % between_discards == 0:
                schema.instances.discard_before(row)
            values = schema.instances.row(row)
            self.pre.clear()
            if not self.conditions.ground(schema.conditions, values, self.pre):
                continue
            cost = constant
            for function in functions:
                cost += function.value(values)
            if not self.conditions.has_disjunction(self.pre.all()):
                self.builder.pre.assign(self.pre.all())
                self.write_action(schema, effects, row, cost, first_label + row)
                continue
            for option in self.conditions.split(tuple(self.pre)):
                for fact in option:
                    self.builder.pre.push(fact)
                self.write_action(schema, effects, row, cost, first_label + row)
        return 0

    @cython.cfunc
    def write_action(
        self, schema: Schema, effects: list[Schema], row: i32, cost: int, label: i32
    ) -> cython.int:
        if not self.builder.begin_action():
            return 0
        self.write_effect(schema, schema.instances.row(row))
        effect: Schema
        for effect in effects:
            number = effect.by_action.newest_with(row)
            while number >= 0:
                self.write_conditional(effect, effect.instances.row(number))
                number = effect.by_action.next_older(number)
        if self.wide_costs is None:
            return self.builder.end_action(cost, label)
        self.wide_costs.append(cost)
        return self.builder.end_action(0, label)

    @cython.cfunc
    def write_conditional(self, effect: Schema, values: i32p) -> cython.int:
        self.budget.spend(50)
        self.condition.clear()
        if not self.conditions.ground(effect.conditions, values, self.condition):
            return 0
        # Split in two, an effect could make its updates twice.
        if effect.updates or not self.conditions.has_disjunction(self.condition.all()):
            self.builder.condition.assign(self.condition.all())
            return self.write_effect(effect, values)
        for option in self.conditions.split(tuple(self.condition)):
            for fact in option:
                self.builder.condition.push(fact)
            self.write_effect(effect, values)
        return 0

    @cython.cfunc
    def write_effect(self, schema: Schema, values: i32p) -> cython.int:
        self.write_literals(schema.adds, values, self.builder.add, self.builder.delete)
        self.write_literals(schema.deletes, values, self.builder.delete, self.builder.add)
        template: Template
        rows: Lists
        for template in schema.updates:
            rows = self.updates_of[template.predicate]
            self.builder.updates.push_all(rows.of(template.find(values)))
        return self.builder.end_effect()

    @cython.cfunc
    def write_literals(
        self, templates: list[Template], values: i32p, facts: Ints, negations: Ints
    ) -> cython.int:
        """Append the reachable atoms to `facts`, and their negations to `negations`."""
        template: Template
        for template in templates:
            row = template.find(values)
            if row >= 0:
                facts.push(self.facts.fact(template.predicate, row, True))
                if self.facts.has_facts(template.predicate, False):
                    negations.push(self.facts.fact(template.predicate, row, False))
        return 0


def instantiate(
    program: Program,
    relations: list[IndexedRelation],
    numeric: "NumericTables | None",
    budget: Budget,
) -> tuple[Task, list[Block]]:
    """The task, and the atoms that the labels of its facts stand for. It empties `relations`."""
    instantiator: Instantiator = Instantiator(program, relations, numeric, budget)
    task = instantiator.build()
    relations.clear()
    if numeric is not None:
        task = task.with_numbers(numeric.numbers())
    return task, instantiator.facts.blocks
