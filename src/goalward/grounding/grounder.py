"""Grounding from end to end."""

from typing import TYPE_CHECKING, Any, cast

from goalward.frontend.model import Arguments, Problem
from goalward.grounding.classical import is_classical
from goalward.grounding.datalog.fixpoint import least_model
from goalward.grounding.datalog.program import Program
from goalward.grounding.instantiate import instantiate
from goalward.grounding.invariants import mutex_groups
from goalward.grounding.limits import MOST_INSTANCES, UNLIMITED, Census
from goalward.grounding.normal_form import normalise
from goalward.simplify.impossible import without_impossible
from goalward.simplify.reachability import without_unreachable
from goalward.support.budget import Budget
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.grounding.numeric.normal_form import NumericProgram
    from goalward.grounding.numeric.tables import NumericTables


def ground(
    problem: Problem,
    budget: Budget,
    most_instances: int = MOST_INSTANCES,
    most_work: int = UNLIMITED,
) -> Task:
    """The reachable part of the problem, without static facts, with its mutex groups.

    Raises TooLargeError, long before they are all made, if there are more than `most_instances`,
    or if there may be and counting them takes more than `most_work`.
    """
    program = program_of(problem, budget)
    model = least_model(program, budget, most_instances, most_work)
    if type(program) is Program:
        return _reachable_task(program, model, None, budget)
    from goalward.grounding.numeric.grounder import ground_numeric

    return ground_numeric(
        cast("NumericProgram", program),
        model,
        lambda tables: _reachable_task(program, list(model), tables, budget),
        budget,
    )


def census_of(
    problem: Problem, budget: Budget, most_instances: int = UNLIMITED, work: int = UNLIMITED
) -> Census:
    """Count what `ground` would make. It stops, with lower bounds, past either limit."""
    from goalward.grounding.datalog.census import take_census

    return take_census(program_of(problem, budget), most_instances, work, budget)


def program_of(problem: Problem, budget: Budget) -> Program:
    if is_classical(problem):
        return normalise(problem, budget.poll)
    from goalward.grounding.numeric.normal_form import normalise_numeric

    return normalise_numeric(problem, budget.poll)


def _reachable_task(
    program: Program, relations: list[Any], tables: "NumericTables | None", budget: Budget
) -> Task:
    task, atoms = instantiate(program, relations, tables, budget)
    task = without_unreachable(task, budget, in_place=True)
    task = task.with_groups(mutex_groups(task, atoms, budget))
    before = task.n_actions + len(task.effect_action)
    task = without_impossible(task, budget, in_place=True)
    if task.n_actions + len(task.effect_action) == before:
        return task
    return without_unreachable(task, budget, in_place=True)


def reachable_atoms(problem: Problem, budget: Budget) -> dict[str, set[Arguments]]:
    """By predicate, the atoms that can be reached if deletes and negations are ignored."""
    program = program_of(problem, budget)
    relations = least_model(program, budget, MOST_INSTANCES)
    declared = program.predicates[: len(problem.domain.predicates)]
    return {
        predicate.name: {tuple(program.objects[n] for n in row) for row in relation}
        for predicate, relation in zip(declared, relations, strict=False)
    }
