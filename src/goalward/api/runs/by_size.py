"""What the default does about a task's size: a large one is tried without grounding first."""

from collections.abc import Callable
from contextlib import suppress

from goalward.api.runs.ground_search import search
from goalward.api.runs.run import Run
from goalward.frontend.model import Problem
from goalward.grounding.limits import TooLargeError
from goalward.search.options import SearchOptions

# A task with more ground instances is large. Up to here grounding takes a few tenths of a second,
# and the ground portfolio's plans are often cheaper.
LARGE = 200_000
FIRST_TRY = 120_000_000  # the work that telling may take, and the first lifted try; about 0.15 s


def is_default(options: SearchOptions) -> bool:
    """Whether any plan will do, however it is found."""
    plain = SearchOptions(anytime=options.anytime, seed=options.seed, without=options.without)
    return options._replace(cores=1) == plain and "lifted" not in options.without


def solve_by_size(
    run: Run, problem: Problem, options: SearchOptions, on_plan: Callable[[], None] = lambda: None
) -> None:
    task = None
    with suppress(TooLargeError):
        task = run.ground(problem, LARGE, FIRST_TRY)
    if task is None:
        from goalward.api.runs.large import LargeTask
        from goalward.lifted.task import lifted_task

        run.budget.busy_with = None
        if lifted := lifted_task(problem, run.budget.poll):
            LargeTask(run, lifted, options, on_plan).solve(FIRST_TRY)
            return
        task = run.ground(problem)
    search(run, problem, task, options, on_plan)
