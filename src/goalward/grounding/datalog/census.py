"""Counts the instances of a program's rules, and lists only the atoms that some rule reads."""

from copy import copy
from typing import Any

from goalward.grounding.datalog.counting import CountingJoin
from goalward.grounding.datalog.fixpoint import initial_relation, readers_of, saturate
from goalward.grounding.datalog.join import Tally
from goalward.grounding.datalog.program import DatalogRule, Kind, Program
from goalward.grounding.limits import UNLIMITED, Census, TooLargeError, census_from
from goalward.support.budget import Budget, WorkLimitError

# A census keeps its relations only for a moment, so it can afford 64 MiB for a quicker one.
FEW_CELLS = 1 << 24


def take_census(
    program: Program, most: int, work: int, budget: Budget, given: list[Any] | None = None
) -> Census:
    """It stops once it has counted more than `most`, or done this much work.

    It shares the static relations among those `given`, and leaves the others alone.
    """
    own = budget if work >= UNLIMITED else budget.branch(work)
    rules, tally = _standing_alone(program), Tally(min(most, UNLIMITED))
    relations = [
        given[p.number]
        if given and p.kind is Kind.STATIC
        else initial_relation(program, p, budget, FEW_CELLS)
        for p in program.predicates
    ]
    joins = [CountingJoin(rule, relations, tally, own) for rule in rules]
    is_exact = False
    try:
        saturate(rules, joins, own)
        is_exact = True
    except OverflowError:
        pass
    except WorkLimitError:
        if own is budget or own.work <= work:  # the limit is a caller's
            raise
    finally:
        own.pass_on()
    return census_from(program, [join.found for join in joins], is_exact)


def refuse_if_more(
    program: Program, relations: list[Any], most: int, work: int, budget: Budget
) -> None:
    census = take_census(program, most, work, budget, relations)
    if census.instances > most or not census.is_exact:
        raise TooLargeError(census, most)


def _standing_alone(program: Program) -> list[DatalogRule]:
    """The rules, with its action's body in each effect, and without heads that nothing reads."""
    rules = {rule: copy(rule) for rule in program.rules}
    for action in program.actions:
        for effect in action.effects:
            rules[effect].body = action.body + effect.body[1:]
            rules[effect].tests = action.tests + effect.tests
    read = readers_of(list(rules.values()))
    for rule in rules.values():
        rule.heads = [head for head in rule.heads if head.predicate.number in read]
        rule.demands = [head for head in rule.demands if head.predicate.number in read]
    return list(rules.values())
