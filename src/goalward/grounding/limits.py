"""The sizes past which grounding is refused."""

import math
from typing import NamedTuple

from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.grounding.datalog.program import DatalogRule, Kind, Program

MOST_INSTANCES = 30_000_000  # ground actions, conditional effects and axioms together
UNLIMITED = 2**61  # two counts up to this still sum within a machine word
MOST_TERMS = 10_000  # in the product of two sums, before like terms are collected


def about(rule: DatalogRule, message: str) -> Diagnostic:
    """An error at the rule's action, if it has one. `{}` in the message names the rule."""
    if rule.action is not None:
        subject = f"action {rule.action.name}"
        return Diagnostic("error", message.format(subject), *rule.action.position)
    name = rule.heads[0].predicate.name if rule.heads else None
    return Diagnostic(
        "error", message.format(f"derived predicate {name}" if name else "a condition")
    )


class Census(NamedTuple):
    """How large grounding is, before simplification. Counts are exact, or else lower bounds."""

    actions: dict[str, int]  # by the name of their schema
    instances: int  # of actions, conditional effects and axioms together
    is_exact: bool
    largest: tuple[DatalogRule, int]  # the rule with the most instances, and their number


def census_from(program: Program, counts: list[int], is_exact: bool) -> Census:
    """`counts` has the instances of each of the program's rules."""
    by_rule = dict(zip(program.rules, counts, strict=True))
    actions: dict[str, int] = {}
    for rule in program.actions:
        assert rule.action is not None
        actions[rule.action.name] = actions.get(rule.action.name, 0) + by_rule[rule]
    return Census(actions, sum(counts), is_exact, max(by_rule.items(), key=lambda pair: pair[1]))


def bound_from_types(program: Program) -> int:
    """No fewer than the instances, from the sizes of the types and of static unary predicates."""
    total = 0
    actions = {effect: action for action in program.actions for effect in action.effects}
    for rule in program.rules:
        sizes = [len(program.objects) if types else 1 for types in rule.types]
        for predicate, terms, positive in rule.body + (
            actions[rule].body if rule in actions else []
        ):
            if positive and predicate.kind is Kind.STATIC and len(terms) == 1 and terms[0] >= 0:
                sizes[terms[0]] = min(sizes[terms[0]], len(predicate.initial))
        total += math.prod(sizes)
    return total


class TooLargeError(UnsupportedError):
    """The task has more instances than it may."""

    def __init__(self, census: Census, most_instances: int) -> None:
        rule, count = census.largest
        message = (
            f"{{}} has at least {count:,} ground instances, which takes the task past the limit of "
            f"{most_instances:,}; give it fewer parameters or split it in two"
        )
        super().__init__(about(rule, message))
        self.census = census

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the message, and not the program that the census refers to."""
        return UnsupportedError, self.diagnostics
