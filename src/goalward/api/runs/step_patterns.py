"""Patterns of steps, such as (move r1 * dock), and lifted conditions that match them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from goalward.api.options import OptionError
from goalward.frontend.made_up import MATCHES
from goalward.frontend.model import (
    Action,
    Arguments,
    Atom,
    DurativeAction,
    Parameter,
    Problem,
)
from goalward.frontend.printing import printable, series, show_call
from goalward.frontend.syntax.document import counted, suggestion
from goalward.task.names import Call

ANY = "*"
EXAMPLE = "(move r1 * dock)"
MOST_NAMES_LISTED = 12

Schema = Action | DurativeAction


class StepPattern(NamedTuple):
    """ANY stands for any name or any object."""

    name: str
    arguments: Arguments | None  # None for a bare name, which matches all steps of that action

    def __str__(self) -> str:
        return self.name if self.arguments is None else show_call(self.name, self.arguments)

    def fits(self, schema: Schema) -> bool:
        """By name and arity. As in a plan, the arguments of :vars may be left out."""
        size = len(schema.parameters)
        arities = (size, size - getattr(schema, "n_vars", 0))
        has_arity = self.arguments is None or len(self.arguments) in arities
        return self.name in (ANY, schema.name) and has_arity

    @property
    def objects(self) -> dict[int, str]:
        """Those that it names, by their place."""
        return {place: word for place, word in enumerate(self.arguments or ()) if word != ANY}

    def matches(self, step: Call, problem: Problem) -> bool:
        return any(
            (schema.name, len(schema.parameters)) == (step.name, len(step.arguments))
            and self.fits(schema)
            for schema in schemas_of(problem)
        ) and all(step.arguments[place] == name for place, name in self.objects.items())


def schemas_of(problem: Problem) -> tuple[Schema, ...]:
    return (*problem.domain.actions, *problem.domain.durative_actions)


def read_pattern(text: str, problem: Problem) -> StepPattern:
    """Raises OptionError unless it names an action and objects of the problem."""
    found = re.fullmatch(r"\(([^()]*)\)|([^()]*)", text.strip().lower())
    if not found or not (words := (found[1] or found[2] or "").split()):
        raise OptionError(f"{text!r} is not a step; write one such as '{EXAMPLE}'")
    name, *arguments = words
    pattern = StepPattern(name, tuple(arguments) if arguments or found[1] else None)
    if mistake := _mistake(pattern, problem):
        raise OptionError(printable(f"{pattern}: {mistake}"))
    return pattern


def _mistake(pattern: StepPattern, problem: Problem) -> str | None:
    schemas = schemas_of(problem)
    named = [schema for schema in schemas if pattern.name in (ANY, schema.name)]
    if not named:
        names = list(dict.fromkeys(schema.name for schema in schemas))
        return f"there is no action '{pattern.name}'{_hint(pattern.name, names, 'actions')}"
    if not any(map(pattern.fits, named)):
        if pattern.name == ANY:
            return f"no action takes {counted(len(pattern.arguments or ()), 'argument')}"
        name, parameters = named[0][:2]
        return (
            f"{name} takes {counted(len(parameters), 'argument')}, as in "
            f"{show_call(name, (parameter.name for parameter in parameters))}; "
            f"write {ANY} for any object, or just {name} for all its steps"
        )
    for word in pattern.objects.values():
        if word.startswith("?"):
            return f"write {ANY} for any object, in place of {word}"
        if word not in problem.objects:
            return f"there is no object '{word}'{_hint(word, list(problem.objects), 'objects')}"
    return None


def _hint(word: str, names: list[str], kind: str) -> str:
    listed = f"; the {kind} are {series(names)}" if 1 < len(names) <= MOST_NAMES_LISTED else ""
    return suggestion(word, names, listed)


def type_clash(pattern: StepPattern, problem: Problem) -> str | None:
    """Why no step can match, if that is because of the types of its objects."""
    clashes = [_clash(pattern, s, problem) for s in schemas_of(problem) if pattern.fits(s)]
    return clashes[0] if all(clashes) else None


def _clash(pattern: StepPattern, schema: Schema, problem: Problem) -> str | None:
    for place, name in pattern.objects.items():
        variable, types = schema.parameters[place]
        if not any(name in problem.members.get(kind, ()) for kind in types):
            return (
                f"{schema.name} needs {variable} of type {series(types, 'or')}, and {name} is not"
            )
    return None


class Matcher:
    """Gives conditions over static predicates of its own, which `declared_in` adds to a problem.

    A predicate lists the objects of all the patterns that name the same places of a schema, so
    thousands of patterns cost little more than one.
    """

    def __init__(self, patterns: Iterable[StepPattern]) -> None:
        self._patterns = list(patterns)
        self._predicates: dict[str, tuple[Parameter, ...]] = {}
        self._rows: dict[str, list[Arguments]] = {}

    def atoms(self, schema: Schema) -> list[Atom]:
        """A step of the schema matches a pattern if one of these holds."""
        by_places: dict[tuple[int, ...], dict[Arguments, None]] = {}
        for objects in (pattern.objects for pattern in self._patterns if pattern.fits(schema)):
            by_places.setdefault(tuple(objects), {})[tuple(objects.values())] = None
        atoms = []
        for places, rows in by_places.items():
            name = f"{MATCHES}{len(self._predicates)}"
            parameters = tuple(schema.parameters[place] for place in places)
            self._predicates[name], self._rows[name] = parameters, list(rows)
            atoms.append(Atom(name, tuple(each.name for each in parameters), schema.position))
        return atoms

    def declared_in(self, problem: Problem) -> Problem:
        domain = problem.domain._replace(predicates=problem.domain.predicates | self._predicates)
        return problem._replace(domain=domain, init=problem.init | self._rows)
