"""The keywords of `solve`, and one call of it from start to end."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from os import PathLike
from threading import Event
from typing import Any, TypedDict

from goalward.api.heuristics.own_heuristic import Estimate
from goalward.api.request import request
from goalward.api.runs.by_size import is_default
from goalward.api.runs.limits import run_within
from goalward.api.runs.routes import solve
from goalward.api.runs.run import Run
from goalward.api.runs.strictness import refuse_warnings
from goalward.api.task_contents import TaskContents
from goalward.report.result import Result
from goalward.search.options import SearchOptions
from goalward.support.budget import TimeLimitError
from goalward.task.features import Preserves
from goalward.task.names import Call

# The keywords that say neither how to search nor what to show.
OF_THE_CALL = ("strict", "time_limit", "memory_limit", "on_plan", "stop")


class Options(TypedDict, total=False):
    """The keywords of `solve`. Most are the command's options."""

    search: str | None
    heuristic: str | Estimate | None
    h_table: str | PathLike[str] | None
    admissible: bool  # the caller's promise about a function or a table
    optimal: bool
    anytime: bool
    top: int | None  # so many of the cheapest plans, in the result's `plans`
    diverse: int | None  # so many plans that share few steps, likewise
    forbid: str | Call | Iterable[str | Call] | None  # steps, with * for any object
    max_cost: float | Fraction | None
    weight: float | Fraction | None
    tree: bool
    reopen: bool
    seed: int
    trace: bool
    trace_limit: int | None
    graph: str | PathLike[str] | None
    towers: str | None
    strict: bool  # a warning about the input is an InputError
    time_limit: float | None  # seconds
    memory_limit: float | None  # MiB, beyond what the process holds at the call
    on_plan: Callable[[Result], object] | None  # hears of each better plan of an anytime search
    stop: Event | None  # set it, from any thread, to end the search


class _Stopped(Exception):
    pass


def solve_task(get_task: Callable[[Run], TaskContents], options: Options) -> Result:
    """`get_task` may read files, within the run's limits."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"there is no option {unknown[0]!r}; the options are {known}")
    choices: dict[str, Any] = {k: value for k, value in options.items() if k not in OF_THE_CALL}
    how, explanations = request(**choices)
    run = run_within(options.get("time_limit"), options.get("memory_limit"))
    stop, on_plan = options.get("stop"), options.get("on_plan")

    def heed_stop() -> None:
        if stop and stop.is_set():
            raise _Stopped

    def tell() -> None:
        if on_plan:
            on_plan(run.result())

    run.listeners.append(heed_stop)
    try:
        heed_stop()
        task = get_task(run)
        run.diagnostics += task.warnings
        if options.get("strict"):
            refuse_warnings(run.diagnostics)
        _search(run, task, how, tell, explanations.prepare if explanations else None)
    except (TimeLimitError, MemoryError, _Stopped) as error:
        run.end_early(error)
    if not explanations:
        return run.result()
    result = explanations.add_to(run.result(), run.best)
    explanations.write_graph()
    return result


def _search(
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
