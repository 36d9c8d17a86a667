"""The warnings of `plan check` that take more than reading to find."""

from goalward.api.runs.no_plan import rules_out
from goalward.api.runs.run import Run
from goalward.explain.slips.hints import likely_slips
from goalward.explain.why.timeless import relaxed
from goalward.explain.why.unused_parts import idle_parts
from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.frontend.model import Problem
from goalward.frontend.source import Source
from goalward.grounding.grounder import reachable_atoms
from goalward.support.budget import TimeLimitError

SECONDS = 10


def deeper_warnings(problem: Problem, source: Source) -> list[Diagnostic]:
    """`source` is the problem's. What was found before a limit stands, and a note tells of it."""
    run = Run(SECONDS)
    found: list[Diagnostic] = []
    left = "likely slips and what can never happen were"
    try:
        found.extend(likely_slips(problem, source, run.budget.poll))
        left = "what can never happen was"
        written = problem.domain
        if problem.is_temporal:
            problem = relaxed(problem)
        task = run.ground(problem)
        derivable = reachable_atoms(problem, run.budget) if problem.domain.axioms else {}
        found.extend(idle_parts(written, problem, task, derivable, run.ground, run.budget.poll))
        rules_out(run, problem, task, thoroughly=True)
    except (TimeLimitError, MemoryError, UnsupportedError) as error:
        is_slow = isinstance(error, TimeLimitError)
        cause = f"that takes over {SECONDS} s" if is_slow else "the task is too large"
        found.append(Diagnostic("note", f"{left} not checked in full: {cause}"))
    return found + [each._replace(severity="warning") for each in run.diagnostics]
