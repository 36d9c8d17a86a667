"""Settles a run that has no plan, and says why.

The plain reason comes first, so that it stands if a limit cuts the search for a better one short.
"""

from goalward.api.runs.run import Run
from goalward.frontend.model import Problem
from goalward.grounding.grounder import reachable_atoms
from goalward.simplify.mutex_goals import rival_goals
from goalward.simplify.reachability import unreachable_goals
from goalward.task.task import Task


def rules_out(run: Run, problem: Problem, task: Task, thoroughly: bool = False) -> bool:
    """Whether a goal is out of reach or, `thoroughly`, two are rivals."""
    if unreachable_goals(task):
        run.refute("the goal can never hold")
        from goalward.explain.why.unreachable import explain_unreachable

        derivable = reachable_atoms(problem, run.budget) if problem.domain.axioms else {}
        run.refute(explain_unreachable(problem, task, derivable, run.budget))
    elif thoroughly and rival_goals(task):
        explain_exhaustion(run, task)
    elif task.numbers is not None:
        from goalward.explain.why.out_of_range import goal_out_of_range

        if reason := goal_out_of_range(task, run.budget):
            run.refute(reason)
    return run.status == "unsolvable"


def explain_exhaustion(run: Run, task: Task) -> None:
    if expanded := run.counts.total().expanded:
        run.refute(f"the search ruled out every reachable state, and expanded {expanded:,}")
    else:
        run.refute("the initial state is a dead end")
    from goalward.explain.why.unsolvable import excluded_goals, exhausted_states

    if reason := excluded_goals(task, run.budget) or exhausted_states(task, run.budget):
        run.refute(reason)
