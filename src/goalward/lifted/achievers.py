"""The rules that can give an atom of a pattern, each with a join that starts from the pattern.

A pattern has in each column an object, or ~n for any object of sort n.
"""

import cython
from cython.cimports.goalward.lifted.joins import NO_SORT, Stage
from cython.cimports.goalward.lifted.rules import NO_SCHEMA, Literal, Rule, Source
from cython.cimports.goalward.lifted.state import State, fact_for, mix, object_for
from cython.cimports.goalward.support.buffers import Ints, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, i32p

from goalward.lifted.joins import is_achievable, plan_join

# Each delete adds 1 to this, so that of two achievers the one that disturbs less is taken.
STEP_COST = cython.declare(i32, 32)


class Achiever:
    def __init__(self, state: State, number: int, rule_number: int, effect: Literal) -> None:
        rule: Rule = state.task.rules[rule_number]
        self.number, self.rule, self.effect = number, rule_number, effect
        self.n_variables = rule.n_variables
        deletes = sum([not each.positive for each in rule.effects])
        self.cost = 1 if rule.schema == NO_SCHEMA else STEP_COST + min(deletes, STEP_COST // 4)

    def plan(self, state: State, pattern: list[int]) -> bool:
        """Make the join. False if the sorts show that the effect never fits the pattern."""
        task = state.task
        rule: Rule = task.rules[self.rule]
        sorts, conditions, given = task.sorts(rule), list(rule.conditions), []
        for term, wanted in zip(self.effect.terms, pattern, strict=True):
            if term >= 0 and wanted >= 0:
                given.append(term)
            elif term >= 0 and sorts[term] != ~wanted:
                if task.members(sorts[term]).isdisjoint(task.members(~wanted)):
                    return False
                conditions.append(Literal(~wanted, [term], True, Source.STATIC))
                sorts[term] = min(sorts[term], ~wanted, key=task.n_members)
        self.first = plan_join(state, conditions, given, self.effect.variables, True)
        stage: Stage = self.first.following
        while stage is not None:
            if is_achievable(task, stage.literal):
                columns = zip(stage.literal.terms, stage.is_known, strict=True)
                stage.sorts = Ints([NO_SORT if known else sorts[term] for term, known in columns])
            stage = stage.following
        return True

    def unify(self, pattern: Row, values: i32p) -> cython.bint:
        """Give the effect's variables the pattern's objects, if they fit."""
        terms = self.effect.terms.data
        for column in range(pattern.size):
            if pattern.data[column] >= 0 and terms[column] >= 0:
                values[terms[column]] = pattern.data[column]
        for column in range(pattern.size):
            wanted = pattern.data[column]
            if wanted >= 0 and wanted != object_for(terms[column], values):
                return False
        return True


class Achievers:
    """Plans the joins for each shape of pattern when it is first met."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.all, self.by_shape = [], []
        self.shapes = KeyTable(1, 0, state.budget)

    def of(self, literal: Literal, pattern: Row) -> list:  # type: ignore[type-arg]
        code = mix(0, fact_for(literal.predicate, literal.positive))
        for wanted in pattern.data[: pattern.size]:
            code = mix(code, min(wanted, 0))
        shape = self.shapes.insert(cython.address(code))
        if shape == len(self.by_shape):
            self.by_shape.append([])
            for rule, effect in self.state.task.achievers(literal.predicate, literal.positive):
                achiever = Achiever(self.state, len(self.all), rule, effect)
                if achiever.plan(self.state, [each for each in pattern.data[: pattern.size]]):
                    self.all.append(achiever)
                    self.by_shape[shape].append(achiever)
        return self.by_shape[shape]
