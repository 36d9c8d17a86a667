"""What callers hand over, as sources: paths, text, and the `pddl` package's objects."""

import re
import sys
from collections.abc import Iterable, Set
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from goalward.frontend.checking.declarations import Signatures, predicates_in_use
from goalward.frontend.checking.problem import build_problem
from goalward.frontend.diagnostics import Diagnostic, InputError
from goalward.frontend.model import Problem
from goalward.frontend.pieces import Tick
from goalward.frontend.source import Source, find_domain, read_source
from goalward.frontend.syntax.document import Document
from goalward.frontend.syntax.parsing import parse_document
from goalward.task.names import Call

if TYPE_CHECKING:
    import pddl.core  # type: ignore[import-untyped]

Pddl: TypeAlias = "str | PathLike[str] | pddl.core.Domain | pddl.core.Problem"
Steps: TypeAlias = "str | PathLike[str] | Iterable[str | Call]"
Facts: TypeAlias = "str | Iterable[str]"


def task_sources(
    domain: Pddl, problem: "Pddl | None", tick: Tick | None = None
) -> tuple[Source, Source]:
    """As for the command, a single file is a problem with its domain beside it."""
    if problem is not None:
        return _source(domain, "<domain>", tick), _source(problem, "<problem>", tick)
    if isinstance(domain, str | PathLike) and not _is_pddl_text(domain):
        return read_source(find_domain(domain), tick), read_source(domain, tick)
    raise TypeError("give a domain and a problem; only a problem's path can stand alone")


def _is_pddl_text(given: object) -> bool:
    return isinstance(given, str) and bool(re.search(r"(?i)[\r\n]|\(\s*define\b|^$", given))


def _source(given: Pddl, name: str, tick: Tick | None) -> Source:
    package = sys.modules.get("pddl.core")  # slow to import, and loaded if its objects exist
    if _is_pddl_text(given) or (package and isinstance(given, package.Domain | package.Problem)):
        return Source(name, str(given))
    if isinstance(given, str | PathLike):
        return read_source(given, tick)
    raise TypeError(f"expected a path, PDDL text or a pddl object, not {type(given).__name__}")


def plan_source(plan: Steps) -> Source:
    if isinstance(plan, str) and re.search(r"[\r\n]|^\s*(?:[(;]|$)", plan):
        return Source("<plan>", plan)
    if isinstance(plan, str | PathLike):
        return read_source(plan)
    if hasattr(plan, "plan"):  # a named tuple, whose fields would be read as steps
        raise TypeError(f"expected a plan, not a {type(plan).__name__}: pass its .plan")
    return Source("<plan>", "\n".join(map(str, plan)))


def with_init(problem: Problem, facts: Facts) -> Problem:
    """Functions keep their values, except for those that `facts` set."""
    fresh = read_part(problem, "<init>", "(:goal (and)) (:init ", facts, ")")
    values = {
        name: problem.values.get(name, {}) | fresh.values.get(name, {})
        for name in problem.values | fresh.values
    }
    return problem._replace(init=fresh.init, values=values, timed=fresh.timed)


def with_goal(problem: Problem, conditions: Facts) -> Problem:
    fresh = read_part(problem, "<goal>", "(:init) (:goal (and ", conditions, "))")
    return problem._replace(goal=fresh.goal)


def read_part(problem: Problem, name: str, before: str, items: Facts, after: str) -> Problem:
    """Read the items, one a line, as part of a problem that has the same objects."""
    if not isinstance(items, str):
        items = "\n".join(sorted(items) if isinstance(items, Set) else items)
    before = f"(define (problem p) (:domain {problem.domain.name}) {before}"

    def relocated(found: Diagnostic) -> Diagnostic:
        if found.line != 1 or not found.column or not found.source_line:
            return found
        column = max(found.column - len(before), 1)
        return found._replace(column=column, source_line=found.source_line[len(before) :])

    def read(predicates: Signatures) -> Problem:
        document = Document(Source(name, f"{before}{items}\n{after})"), is_lenient=False)
        domain = problem.domain._replace(constants=problem.objects, predicates=predicates)
        return build_problem(document, parse_document(document), domain)

    with suppress(InputError):
        return read(problem.domain.predicates)
    # No warning would be seen here, so an atom outside its declared types must have types that the
    # task itself uses. Finding those takes a pass over all of :init, and is seldom needed.
    try:
        return read(predicates_in_use(problem))
    except InputError as error:
        raise type(error)(*map(relocated, error.diagnostics)) from None
