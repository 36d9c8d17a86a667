"""The search of a loaded task, and the ways in which it can end early."""

from collections.abc import Callable
from functools import partial
from threading import Event

from goalward.api.runs.by_size import is_default
from goalward.api.runs.routes import solve
from goalward.api.runs.run import Run
from goalward.api.task_contents import TaskContents
from goalward.search.options import SearchOptions
from goalward.support.budget import TimeLimitError
from goalward.support.system.cores import WorkerLostError
from goalward.task.features import Preserves


class _Stopped(Exception):
    pass


ENDINGS = (TimeLimitError, MemoryError, WorkerLostError, _Stopped)  # that a result reports


def heed(stop: Event | None) -> None:
    if stop and stop.is_set():
        raise _Stopped


def search_task(
    run: Run,
    task: TaskContents,
    how: SearchOptions,
    on_plan: Callable[[], None],
    prepare: Callable[..., SearchOptions] | None,
) -> None:
    """The task keeps its grounding for later calls, but a large one may be solved without any."""
    task._lend_space(how.heuristic)
    may_be_large = is_default(how._replace(diverse=0, max_cost=None))
    if task._ground or prepare or task._problem.is_temporal or not may_be_large:
        solve(run, task._problem, how, on_plan, prepare, partial(task._grounded, run))
        return
    try:
        solve(run, task._problem, how, on_plan)
    finally:
        if run.task and run.task.preserves is Preserves.ALL_PLANS:
            task._ground = run.task
