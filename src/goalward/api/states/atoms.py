"""The atoms that callers name, against the problem that they belong to."""

import re
from collections.abc import Iterator

from goalward.frontend.model import Parameter, Problem
from goalward.frontend.printing import show_call
from goalward.frontend.syntax.document import suggestion
from goalward.task.names import Call

COMPARISON = re.compile(r"\(\s*(?:[<>]=?|=)[\s(]")


def read_call(call: str) -> Call:
    """A fact, a term or an action as the caller wrote it."""
    words = call.lower().strip().removeprefix("(").removesuffix(")").split()
    if not words or any("(" in word or ")" in word for word in words):
        raise ValueError(f"expected (NAME OBJECT ...), not {call!r}")
    return Call(words[0], tuple(words[1:]))


def initial_atoms(problem: Problem) -> Iterator[Call]:
    return (Call(name, row) for name, rows in problem.init.items() for row in rows)


def check_atom(problem: Problem, atom: Call) -> None:
    """Raises ValueError for what is no fact of the task."""
    name = atom.name
    if name in problem.domain.functions and name not in problem.domain.predicates:
        raise ValueError(f"'{name}' is a function, not a predicate")
    _check_call(problem, atom, "predicate", problem.domain.predicates)


def check_term(problem: Problem, term: Call) -> None:
    """Raises ValueError for what is no function of the task, applied to its objects."""
    _check_call(problem, term, "function", problem.domain.functions)


def _check_call(
    problem: Problem, call: Call, kind: str, declared: dict[str, tuple[Parameter, ...]]
) -> None:
    check_signature(call, kind, declared)
    for arg in call.arguments:
        if arg not in problem.objects:
            raise ValueError(f"there is no object '{arg}'{suggestion(arg, problem.objects)}")


def check_signature(call: Call, kind: str, declared: dict[str, tuple[Parameter, ...]]) -> None:
    name, args = call
    if name not in declared:
        raise ValueError(f"there is no {kind} '{name}'{suggestion(name, declared)}")
    if len(args) != len(declared[name]):
        form = show_call(name, (parameter.name for parameter in declared[name]))
        raise ValueError(f"{call} does not have the form {form}")
