"""The warnings of `plan check` that take grounding to find."""

from goalward.api.run import Run
from goalward.core.budget import TimeLimitError
from goalward.explain.idle import idle_parts
from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.frontend.model import Problem
from goalward.grounding.grounder import reachable_atoms

SECONDS = 10


def reachability_warnings(problem: Problem) -> list[Diagnostic]:
    run = Run(SECONDS)
    try:
        task = run.ground(problem)
        derivable = reachable_atoms(problem, run.budget) if problem.domain.axioms else {}
        found = list(idle_parts(problem, task, derivable))
        run.rules_out(problem, task, thoroughly=True)
    except (TimeLimitError, MemoryError, UnsupportedError):
        message = f"what can never happen was not checked: the task does not ground in {SECONDS} s"
        return [Diagnostic("note", message)]
    return found + [each._replace(severity="warning") for each in run.diagnostics]
