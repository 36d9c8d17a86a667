"""The rules that can give an atom of a pattern, each with a join that starts from the pattern.

A pattern has in each column an object, or ~n for any object of sort n.
"""

from typing import Any

import cython
from cython.cimports.goalward.grounding.datalog.relations import object_for
from cython.cimports.goalward.lifted.achievers import STEP_COST
from cython.cimports.goalward.lifted.joins import NO_SORT, Stage
from cython.cimports.goalward.lifted.rules import NO_SCHEMA, Literal, Rule, Source
from cython.cimports.goalward.lifted.state import State, fact_for, mix
from cython.cimports.goalward.support.buffers import Ints, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32p

from goalward.lifted.joins import plan_join


class Achiever:
    def __init__(self, task: Any, number: int, rule_number: int, effect: Literal, first: Stage):
        rule: Rule = task.rules[rule_number]
        self.threats = [e for e in rule.effects if (e.predicate, not e.positive) in task.goal_kinds]
        self.number, self.rule, self.effect, self.first = number, rule_number, effect, first
        self.n_variables = rule.n_variables
        demands = len(rule.conditions) + sum([not each.positive for each in rule.effects])
        self.cost = 1 if rule.schema == NO_SCHEMA else STEP_COST + min(demands, STEP_COST // 2)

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
            task, columns = self.state.task, [each for each in pattern.data[: pattern.size]]
            for number, effect in task.achievers(literal.predicate, literal.positive):
                rule = task.rules[number]
                for first in joins_for(self.state, rule, effect, columns):
                    self.all.append(Achiever(task, len(self.all), number, effect, first))
                    self.by_shape[shape].append(self.all[-1])
        return self.by_shape[shape]


def joins_for(state: State, rule: Rule, effect: Literal, pattern: list[int]) -> list[Stage]:
    """No join if the sorts show that the effect never fits the pattern, and two if it is a toss-up.

    A parcel can be loaded where it is or where the truck is. Each join looks at one of those first.
    """
    task = state.task
    sorts, conditions, given = task.sorts(rule), list(rule.conditions), []
    for term, wanted in zip(effect.terms, pattern, strict=True):
        if term >= 0 and wanted >= 0:
            given.append(term)
        elif term >= 0 and sorts[term] != ~wanted:
            if task.members(sorts[term]).isdisjoint(task.members(~wanted)):
                return []
            conditions.append(Literal(~wanted, [term], True, Source.STATIC))
            sorts[term] = min(sorts[term], ~wanted, key=task.n_members)
    achievable = {
        each
        for each in conditions
        if not each.is_fixed and task.achievers(each.predicate, each.positive)
    }
    first = plan_join(state, conditions, given, effect.variables, achievable)
    asked = give_sorts(first, achievable, sorts)
    second = plan_join(state, conditions, given, effect.variables, achievable, asked)
    return [first] if give_sorts(second, achievable, sorts) == asked else [first, second]


def give_sorts(first: Stage, achievable: set[Literal], sorts: dict[int, int]) -> set[Literal]:
    """Let the join's achievable stages ask for patterns. Gives the literals that are not ground."""
    asked = set()
    stage: Stage = first.following
    while stage is not None:
        if stage.literal in achievable and not stage.is_ground:
            columns = zip(stage.literal.terms, stage.is_known, strict=True)
            stage.sorts = Ints([NO_SORT if known else sorts[term] for term, known in columns])
            asked.add(stage.literal)
        stage = stage.following
    return asked
