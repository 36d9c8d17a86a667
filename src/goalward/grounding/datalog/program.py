"""A Datalog program whose rules remember the actions and axioms that they stand for."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from goalward.frontend.model import Action, Arguments, Number, Problem


class Kind(Enum):
    STATIC = 0
    FLUENT = 1
    DERIVED = 2
    AUXILIARY = 3  # stands for a disjunction or quantifier inside a condition
    INTERNAL = 4  # demands and rule instances, which no ground condition mentions
    COMPARISON = 5  # of numbers; a row has the arguments of all its function terms


class Predicate:
    __slots__ = ("arity", "initial", "kind", "name", "number")

    def __init__(self, number: int, name: str, arity: int, kind: Kind, rows: list[Arguments]):
        self.number = number
        self.name = name
        self.arity = arity
        self.kind = kind
        self.initial = rows


class LiftedLiteral(NamedTuple):
    predicate: Predicate
    terms: tuple[int, ...]  # a variable's number, or ~n for object n
    positive: bool = True


class StaticTest(NamedTuple):
    """A static literal whose truth is computed, once for each row that a join comes to."""

    literal: LiftedLiteral
    holds: Callable[[Sequence[int]], bool]


class DatalogRule:
    """Each way to satisfy `body` is an instance, which makes `heads` and `demands` reachable."""

    __slots__ = (
        "action",
        "body",
        "conditions",
        "costs",
        "deletes",
        "demands",
        "effects",
        "heads",
        "instances",
        "tests",
        "types",
        "updates",
    )
    instances: Predicate  # each row is the variables' values; see `Program.add_effect`

    def __init__(self, action: Action | None = None) -> None:
        self.action = action
        self.types: list[tuple[str, ...]] = []  # by variable
        self.body: list[LiftedLiteral] = []  # negative only for static predicates
        self.tests: list[StaticTest] = []  # which an instance must pass too
        self.conditions: list[LiftedLiteral] = []  # what remains to be tested in a state
        self.heads: list[LiftedLiteral] = []
        self.demands: list[LiftedLiteral] = []  # ask for rows of auxiliary relations
        self.deletes: list[LiftedLiteral] = []
        self.updates: list[LiftedLiteral] = []  # each row of these is one ground update
        self.costs: list[Number | tuple[str, tuple[int, ...]]] = []
        self.effects: list[DatalogRule] = []  # an action's conditional and universal effects


class Program:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.objects = list(problem.objects)
        self.object_numbers = {name: number for number, name in enumerate(self.objects)}
        self.predicates: list[Predicate] = []  # the domain's own come first
        self.rules: list[DatalogRule] = []  # all of them, those below included
        self.actions: list[DatalogRule] = []
        self.definitions: dict[int, list[DatalogRule]] = {}  # by derived or auxiliary predicate
        self.goal = DatalogRule()

    def new_predicate(self, name: str, arity: int, kind: Kind, rows: list[Arguments]) -> Predicate:
        self.predicates.append(Predicate(len(self.predicates), name, arity, kind, rows))
        return self.predicates[-1]

    def add_rule(self, rule: DatalogRule) -> None:
        """Its variables must be complete, as they give its relation of instances its arity."""
        rule.instances = self.new_predicate("", len(rule.types), Kind.INTERNAL, [])
        self.rules.append(rule)

    def add_effect(self, action: DatalogRule, effect: DatalogRule) -> None:
        """Its first literal is the action's instances, whose rows now end in their number."""
        action.instances.arity = len(action.types) + 1
        action.effects.append(effect)
        self.add_rule(effect)

    def add_definition(self, rule: DatalogRule) -> None:
        (head,) = rule.heads
        self.add_rule(rule)
        self.definitions.setdefault(head.predicate.number, []).append(rule)
