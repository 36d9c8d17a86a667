"""The way into the front end: sources to a checked model, and the warnings about them.

Both functions raise InputError or UnsupportedError. They call `tick` every few milliseconds of
work, and let whatever it raises pass.
"""

from collections.abc import Callable

from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.document import Document
from goalward.frontend.domain import build_domain
from goalward.frontend.model import Domain, Problem
from goalward.frontend.parser import Node
from goalward.frontend.problem import build_problem
from goalward.frontend.source import Source
from goalward.frontend.syntax import parse_document


def read_domain(
    domain: Source, tick: Callable[[], None] | None = None
) -> tuple[Domain, list[Diagnostic]]:
    document = Document(domain, tick)
    return build_domain(document, _definition(document, "domain")), document.warnings


def read_task(
    domain: Source, problem: Source, tick: Callable[[], None] | None = None
) -> tuple[Problem, list[Diagnostic]]:
    model, warnings = read_domain(domain, tick)
    document = Document(problem, tick)
    task = build_problem(document, _definition(document, "problem"), model)
    return task, warnings + document.warnings


def _definition(document: Document, wanted: str) -> Node:
    definition = parse_document(document)
    header = definition.items[1]
    if header.items[0] != wanted:
        message = (
            f"expected a {wanted}, but this file defines a {header.items[0]}; "
            "give the domain file first, then the problem file"
        )
        raise document.error(message, header)
    return definition
