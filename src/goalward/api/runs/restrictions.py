"""--forbid and --max-cost as changes to the lifted problem, and what a run says of them."""

import re
from typing import NamedTuple

from goalward.api.options import why_no_proof
from goalward.api.runs.cost_bound import with_cost_at_most
from goalward.api.runs.step_patterns import (
    Matcher,
    Schema,
    StepPattern,
    read_pattern,
    type_clash,
)
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import And, Condition, Not, Problem
from goalward.frontend.printing import series, show_number
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget

MOST_PATTERNS_NAMED = 5


class Restricted(NamedTuple):
    """What is left to solve."""

    problem: Problem
    options: SearchOptions
    clause: str  # as in "without (move r1 * dock)"
    warnings: list[Diagnostic]

    def reworded(self, diagnostic: Diagnostic) -> Diagnostic:
        """A claim about which plans exist names the restriction."""
        text = re.sub(
            r"^(no plan exists|only [\w, ]+ exists?)",
            lambda claim: f"{claim[0]} {self.clause}",
            diagnostic.message,
        )
        return diagnostic._replace(message=text)


def restricted(problem: Problem, options: SearchOptions, budget: Budget) -> Restricted:
    """Raises OptionError for a bad pattern."""
    patterns = list(dict.fromkeys(read_pattern(text, problem) for text in options.forbid))
    warnings = [
        Diagnostic("warning", f"{pattern} forbids nothing: {clash}")
        for pattern in patterns
        if (clash := type_clash(pattern, problem))
    ]
    clauses = []
    if patterns:
        problem = without_steps(problem, patterns)
        options = options._replace(forbid=())
        clauses.append(f"without {_listed(patterns)}")
    if options.max_cost is not None:
        clauses.append(f"at a cost of at most {show_number(options.max_cost)}")
        if _ignores_costs(options) and not problem.is_temporal:
            problem = with_cost_at_most(problem, options.max_cost, budget)
            options = options._replace(max_cost=None)
    return Restricted(problem, options, " and ".join(clauses), warnings)


def without_steps(problem: Problem, patterns: list[StepPattern]) -> Problem:
    """The problem whose plans are those of this one in which no step matches a pattern."""
    matcher = Matcher(patterns)

    def guarded(condition: Condition, schema: Schema) -> Condition:
        guards = tuple(map(Not, matcher.atoms(schema)))
        parts = condition.parts if isinstance(condition, And) else (condition,)
        return And(parts + guards) if guards else condition

    domain = problem.domain
    domain = domain._replace(
        actions=tuple(a._replace(precondition=guarded(a.precondition, a)) for a in domain.actions),
        durative_actions=tuple(
            a._replace(start=a.start._replace(condition=guarded(a.start.condition, a)))
            for a in domain.durative_actions
        ),
    )
    return matcher.declared_in(problem._replace(domain=domain))


def _ignores_costs(options: SearchOptions) -> bool:
    """A textbook engine that takes the first plan that it finds must be shown no dearer one."""
    if options.search is None or options.optimal:
        return False
    return options.search in ("bfs", "iddfs") or why_no_proof(options) is not None


def _listed(patterns: list[StepPattern]) -> str:
    names = list(map(str, patterns))
    if len(names) > MOST_PATTERNS_NAMED:
        hidden = len(names) - MOST_PATTERNS_NAMED + 1
        names[-hidden:] = [f"{hidden:,} other forbidden steps"]
    return series(names, "or")
