"""A classical problem in normal form, as the lifted searches see it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from goalward.frontend.model import EQUALS, Action, Arguments, Problem
from goalward.grounding.classical import is_classical
from goalward.grounding.datalog.program import DatalogRule, Kind, LiftedLiteral, Program
from goalward.grounding.normal_form import normalise
from goalward.lifted.rules import NO_SCHEMA, Literal, Rule, Source
from goalward.task.names import Call

SOURCES = {
    Kind.STATIC: Source.STATIC,
    Kind.FLUENT: Source.FLUENT,
    Kind.DERIVED: Source.DERIVED,
    Kind.AUXILIARY: Source.DERIVED,
}

MOST_REFUTED = 50  # conditions of a definition, as its refutations grow with their square

Step = Sequence[int]  # a schema's number, and then its objects


class LiftedTask:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.predicates = [p for p in program.predicates if p.kind in SOURCES]
        self._numbers = {predicate: n for n, predicate in enumerate(self.predicates)}
        self.fluents = {n for n, p in enumerate(self.predicates) if p.kind is Kind.FLUENT}
        self._members: dict[int, frozenset[object]] = {}
        self._sorts_of: dict[str, list[int]] = defaultdict(list)
        for number, predicate in enumerate(self.predicates):
            if predicate.kind is Kind.STATIC and predicate.arity == 1:
                for (name,) in predicate.initial:
                    self._sorts_of[name].append(number)
        self.goals = self._literals(program.goal.conditions)
        self.goal_kinds = {(goal.predicate, goal.positive) for goal in self.goals}

        usable = [rule for rule in program.actions if self._can_hold(rule)]
        self.actions: list[Action] = [rule.action for rule in usable if rule.action]
        self.schemas = [self._rule(rule, number) for number, rule in enumerate(usable)]
        self.conditional_effects = [
            [self._rule(effect, number) for effect in rule.effects]
            for number, rule in enumerate(usable)
        ]
        self.definitions = {
            self._numbers[program.predicates[head]]: [self._rule(rule, NO_SCHEMA) for rule in rules]
            for head, rules in program.definitions.items()
        }

        # Whatever can make a literal true, each with all that it needs. The schemas come first.
        self.rules = list(self.schemas)
        for schema, effects in zip(self.schemas, self.conditional_effects, strict=True):
            self.rules += (
                Rule(own.n_variables, schema.conditions + own.conditions, own.effects, own.schema)
                for own in effects
            )
        for definition in chain.from_iterable(self.definitions.values()):
            self.rules += (definition, *_refutations(definition))
        self._achievers: dict[tuple[int, bool], list[tuple[int, Literal]]] = defaultdict(list)
        for number, rule in enumerate(self.rules):
            for effect in rule.effects:
                self._achievers[effect.predicate, effect.positive].append((number, effect))

    @property
    def is_strips(self) -> bool:
        """Negative conditions count as STRIPS."""
        return len(self.rules) == len(self.schemas) and not any(
            predicate.kind is Kind.DERIVED for predicate in self.predicates
        )

    def achievers(self, predicate: int, positive: bool) -> Sequence[tuple[int, Literal]]:
        """The number of each rule with such an effect, and that effect."""
        return self._achievers.get((predicate, positive), ())

    def sorts(self, rule: Rule) -> dict[int, int]:
        """For each variable, the smallest static set that it must be in, as a unary predicate."""
        unary = [
            literal
            for literal in rule.conditions
            if literal.source == Source.STATIC and literal.positive and len(literal.terms) == 1
        ]
        unary.sort(key=lambda literal: -self.n_members(literal.predicate))
        return {literal.terms[0]: literal.predicate for literal in unary}

    def initial(self, number: int) -> list[Arguments]:
        """A predicate's initial rows, those with the plainest objects first.

        Matches are tried in this order, which keeps an object of many sorts for special needs.
        """
        predicate = self.predicates[number]
        if predicate.kind is Kind.STATIC and predicate.arity != 1:
            return predicate.initial
        return sorted(predicate.initial, key=lambda row: sum(len(self._sorts_of[o]) for o in row))

    def kind_of(self, goal: Literal) -> object:
        """The same for goals that differ only in objects of the same sorts."""
        names = (self.program.objects[~term] for term in goal.terms)
        return goal.predicate, goal.positive, *(tuple(self._sorts_of[name]) for name in names)

    def n_members(self, sort: int) -> int:
        return len(self.predicates[sort].initial)

    def members(self, sort: int) -> frozenset[object]:
        if sort not in self._members:
            self._members[sort] = frozenset(self.predicates[sort].initial)
        return self._members[sort]

    def call(self, step: Step) -> Call:
        action, objects = self.actions[step[0]], self.program.objects
        shown = step[1 : len(step) - action.n_vars]
        return Call(action.name, tuple(objects[number] for number in shown))

    def has_recursion(self) -> bool:
        uses = {
            head: {literal.predicate for rule in rules for literal in rule.conditions}
            for head, rules in self.definitions.items()
        }
        try:
            TopologicalSorter(uses).prepare()
        except CycleError:
            return True
        return False

    @staticmethod
    def _can_hold(rule: DatalogRule) -> bool:
        return all(
            predicate.initial or predicate.kind is not Kind.STATIC or not positive
            for predicate, _, positive in rule.body
        )

    def _rule(self, rule: DatalogRule, schema: int) -> Rule:
        deletes = (literal._replace(positive=False) for literal in rule.deletes)
        conditions = self._literals([*rule.body, *rule.conditions])
        return Rule(len(rule.types), conditions, self._literals([*deletes, *rule.heads]), schema)

    def _literals(self, literals: Iterable[LiftedLiteral]) -> list[Literal]:
        """Without repeats, and without those that only steer the grounding."""
        return [
            Literal(
                self._numbers[predicate],
                terms,
                positive,
                Source.EQUALITY if predicate.name == EQUALS else SOURCES[predicate.kind],
            )
            for predicate, terms, positive in dict.fromkeys(literals)
            if predicate.kind in SOURCES
        ]


def _refutations(definition: Rule) -> Iterator[Rule]:
    """Rules that work towards the negation of the head, by breaking one of its derivations."""
    if len(definition.conditions) > MOST_REFUTED:
        return
    derivation = [condition.fixed() for condition in definition.conditions]
    effects = [head.negated() for head in definition.effects]
    for condition in definition.conditions:
        if not condition.is_fixed:
            yield Rule(
                definition.n_variables, [*derivation, condition.negated()], effects, NO_SCHEMA
            )


def lifted_task(problem: Problem, poll: Callable[[], object]) -> LiftedTask | None:
    """None if the problem has numbers, time or recursive derived predicates."""
    if problem.is_temporal or not is_classical(problem):
        return None
    task = LiftedTask(normalise(problem, poll))
    return None if task.has_recursion() else task
