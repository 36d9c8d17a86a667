"""The least model of the program: a rule runs again whenever a relation that it reads has grown."""

from collections import deque

from cython.cimports.goalward.grounding.datalog.join import Join, Tally
from cython.cimports.goalward.grounding.datalog.relations import IndexedRelation, Template
from cython.cimports.goalward.support.budget import Budget

from goalward.grounding.datalog.join import ListingJoin
from goalward.grounding.datalog.program import DatalogRule, Kind, Predicate, Program
from goalward.grounding.datalog.relations import FEW_CELLS
from goalward.grounding.limits import UNLIMITED, TooLargeError, bound_from_types, census_from

# The instances are counted once the joins have tried this many rows, in about 50 ms. A task that
# is done by then pays nothing for the count, and one that is refused has wasted little.
TRIED_BEFORE_COUNTING = 1_000_000


def least_model(
    program: Program, budget: Budget, most_instances: int, most_work: int = UNLIMITED
) -> list[IndexedRelation]:
    """Each predicate's reachable rows, by its number. TooLargeError if the instances are more."""
    relations = [initial_relation(program, predicate, budget) for predicate in program.predicates]

    def look_ahead() -> None:
        if bound_from_types(program) > most_instances:
            from goalward.grounding.datalog.census import refuse_if_more

            refuse_if_more(program, relations, most_instances, most_work, budget)

    tally = Tally(most_instances, TRIED_BEFORE_COUNTING, look_ahead)
    joins: list[Join] = []
    for rule in program.rules:
        budget.spend(2000)
        joins.append(ListingJoin(rule, relations, tally, budget))
    try:
        saturate(program.rules, joins, budget)
    except OverflowError:
        census = census_from(program, [join.found for join in joins], is_exact=False)
        raise TooLargeError(census, most_instances) from None
    return relations


def initial_relation(
    program: Program, predicate: Predicate, budget: Budget, few_cells: int = FEW_CELLS
) -> IndexedRelation:
    numbers = program.object_numbers
    rows = (
        ([numbers[name] for name in row] for row in predicate.initial) if predicate.initial else ()
    )
    return IndexedRelation(predicate.arity, rows, budget, len(numbers), few_cells)


def saturate(rules: list[DatalogRule], joins: list[Join], budget: Budget) -> None:
    """Run the rules' joins until none finds more."""
    join: Join
    head: Template
    readers = readers_of(rules)
    queue = deque(range(len(joins)))
    is_queued = [True] * len(joins)
    outer = budget.busy_with
    while queue:
        number = queue.popleft()
        is_queued[number] = False
        join = joins[number]
        rule = budget.busy_with = rules[number]
        sizes = [head.relation.size() for head in join.heads]
        if not join.run():
            continue
        grown = [rule.instances.number]
        for position, head in enumerate(join.heads):
            if head.relation.size() > sizes[position]:
                grown.append(head.predicate)
        for predicate in grown:
            waking = readers.get(predicate, ())
            budget.spend(len(waking))
            for reader in waking:
                if not is_queued[reader]:
                    is_queued[reader] = True
                    queue.append(reader)
    budget.busy_with = outer


def readers_of(rules: list[DatalogRule]) -> dict[int, list[int]]:
    """By predicate, the rules that may find more if its relation grows."""
    readers: dict[int, list[int]] = {}
    for number, rule in enumerate(rules):
        for predicate in {literal.predicate for literal in rule.body}:
            if predicate.kind is not Kind.STATIC:
                readers.setdefault(predicate.number, []).append(number)
    return readers
