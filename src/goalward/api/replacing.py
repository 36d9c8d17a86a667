"""A problem with other objects, another initial state or another goal."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import TypeAlias

from goalward.api.inputs import Facts, read_part, with_goal, with_init
from goalward.api.states.atoms import initial_atoms
from goalward.api.states.contents import goal_of, objects_of
from goalward.api.states.state import State, starting_in
from goalward.api.states.values import initial_values
from goalward.explain.wording import listed
from goalward.frontend.diagnostics import Diagnostic, InputError
from goalward.frontend.model import Arguments, Problem, TimedEffect
from goalward.frontend.walking import function_terms

Objects: TypeAlias = "str | Mapping[str, str] | Iterable[str]"


def replaced(
    problem: Problem, objects: "Objects | None", init: "Facts | State | None", goal: "Facts | None"
) -> Problem:
    """None leaves a part as it is. A state of the task is taken before its objects change."""
    if isinstance(init, State) and (started := starting_in(problem, init)):
        problem, init = started, None
    if objects is not None:
        problem = _with_objects(problem, objects, init is None, goal is None)
    if init is not None:
        problem = with_init(problem, init)
    return problem if goal is None else with_goal(problem, goal)


def _with_objects(
    problem: Problem, objects: Objects, keeps_init: bool, keeps_goal: bool
) -> Problem:
    """What :init says of a removed object goes with it. The parts that are kept must still fit."""
    before = problem.objects
    unchanged, declarations = _sorted_out(problem, objects)
    staying = {n: t for n, t in before.items() if n in unchanged or n in problem.domain.constants}
    fresh = read_part(
        problem._replace(objects=staying),
        "<objects>",
        "(:objects ",
        declarations,
        ") (:init) (:goal (and))",
    )
    removed = before.keys() - fresh.objects.keys()
    retyped = {name for name, types in fresh.objects.items() if before.get(name, types) != types}
    problem = _without(problem, removed)._replace(objects=fresh.objects, members=fresh.members)
    if problem.metric:
        measured = {arg for t in function_terms(problem.metric.expression) for arg in t.args}
        if lost := measured & removed:
            raise InputError(_error(f"the metric needs {listed(lost)}"))
    if keeps_init and retyped:
        parts = [*map(str, initial_atoms(problem))]
        parts += (f"(= {term} 0)" for term in initial_values(problem))
        with_init(problem, _mentioning(parts, retyped))
    if keeps_goal:
        if parts := _mentioning(goal_of(problem), removed):
            raise InputError(
                _error(f"{parts[0]} in the goal needs a removed object; give a goal too")
            )
        with_goal(problem, _mentioning(goal_of(problem), retyped))
    return problem


def _sorted_out(problem: Problem, objects: Objects) -> tuple[set[str], list[str]]:
    """The objects that stay as they are, and PDDL for the others."""
    if isinstance(objects, str):
        return set(), [objects]
    types = objects_of(problem)
    if isinstance(objects, Mapping):
        for name, kind in objects.items():
            if not isinstance(kind, str):
                raise TypeError(f"the type of {name!r} must be a name, such as 'object'")
            if not re.fullmatch(r"[^\s();]+", name):
                raise InputError(_error(f"{name!r} is not the name of one object"))
        unchanged = {name for name, wanted in objects.items() if types.get(name) == wanted}
        return unchanged, [f"{n} - {wanted}" for n, wanted in objects.items() if n not in unchanged]
    entries = [each.lower() for each in (sorted(objects) if isinstance(objects, Set) else objects)]
    # In PDDL a name without a type would take that of the next line, so such lines come last.
    others = sorted((e for e in entries if e not in types), key=lambda e: "-" not in e.split())
    return types.keys() & entries, others


def _without(problem: Problem, removed: set[str]) -> Problem:
    if not removed:
        return problem
    stays = removed.isdisjoint
    return problem._replace(
        init={name: list(filter(stays, rows)) for name, rows in problem.init.items()},
        values={
            name: {row: value for row, value in table.items() if stays(row)}
            for name, table in problem.values.items()
        },
        timed=tuple(timed for timed in problem.timed if stays(_arguments(timed))),
    )


def _arguments(timed: TimedEffect) -> Arguments:
    _, _, adds, deletes, updates = timed.effect
    return updates[0].target.args if updates else (*adds, *deletes)[0].args


def _mentioning(texts: Iterable[str], objects: set[str]) -> list[str]:
    """A word after a parenthesis or a dash is no object, though it may be spelt like one."""
    argument = re.compile(r"(?<!\s-)\s([^\s()]+)")
    return [text for text in texts if not objects.isdisjoint(argument.findall(text))]


def _error(message: str) -> Diagnostic:
    return Diagnostic("error", message, "<objects>")
