"""What a domain or a problem holds, in numbers."""

from typing import Any

import click

from goalward.frontend.model import Domain, Problem
from goalward.frontend.syntax.document import counted

Sizes = dict[str, Any]


def domain_sizes(domain: Domain) -> Sizes:
    return {
        "name": domain.name,
        "types": len(domain.supertypes) - 1,
        "constants": len(domain.constants),
        "predicates": len(domain.predicates) - len(domain.strata),
        "derived_predicates": len(domain.strata),
        "functions": len(domain.functions),
        "actions": len(domain.actions),
        **_if_any("durative_actions", len(domain.durative_actions)),
    }


def problem_sizes(problem: Problem) -> Sizes:
    return {
        "name": problem.name,
        "objects": len(problem.objects),
        "initial_facts": sum(map(len, problem.init.values())),
        "initial_values": sum(map(len, problem.values.values())),
        **_if_any("timed_effects", len(problem.timed)),
    }


def _if_any(key: str, count: int) -> Sizes:
    return {key: count} if count else {}


def describe(kind: str, sizes: Sizes) -> str:
    counts = [
        counted(count, key.removesuffix("s").replace("_", " "))
        for key, count in sizes.items()
        if key != "name" and count
    ]
    label = click.style("ok:", fg="green", bold=True)
    return f"{label} {kind} {sizes['name']} ({', '.join(counts) or 'empty'})"
