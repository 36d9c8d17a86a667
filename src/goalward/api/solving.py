"""The keywords of `solve`, and one call of it from start to end."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from os import PathLike
from threading import Event
from typing import Any, TypedDict

from goalward.api.heuristics.own_heuristic import Estimate
from goalward.api.request import request
from goalward.api.runs.limits import run_within
from goalward.api.runs.run import Run
from goalward.api.runs.strictness import refuse_warnings
from goalward.api.searching import ENDINGS, heed, search_task
from goalward.api.task_contents import TaskContents
from goalward.api.threads import BetterElsewhere, among_threads, may_fork
from goalward.report.result import Result
from goalward.search.options import SearchOptions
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
    cores: int  # 1 unless given
    trace: bool
    trace_limit: int | None
    graph: str | PathLike[str] | None
    towers: str | None
    strict: bool  # a warning about the input is an InputError
    time_limit: float | None  # seconds
    memory_limit: float | None  # MiB, beyond what the process holds at the call
    on_plan: Callable[[Result], object] | None  # hears of each better plan of an anytime search
    stop: Event | None  # set it, from any thread, to end the search


def solve_task(get_task: Callable[[Run], TaskContents], options: Options) -> Result:
    """`get_task` may read files, within the run's limits."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"there is no option {unknown[0]!r}; the options are {known}")
    choices: dict[str, Any] = {k: value for k, value in options.items() if k not in OF_THE_CALL}
    how, explanations = request(**choices)
    run = run_within(options.get("time_limit"), options.get("memory_limit"))
    run.listeners.append(partial(heed, options.get("stop")))
    try:
        heed(options.get("stop"))
        task = get_task(run)
        run.diagnostics += task.warnings
        if options.get("strict"):
            refuse_warnings(run.diagnostics)
        prepare = explanations.prepare if explanations else None
        if result := _search_here_or_elsewhere(run, task, how, options, prepare):
            return result
    except ENDINGS as error:
        run.end_early(error)
    if not explanations:
        return run.result()
    result = explanations.add_to(run.result(), run.best)
    explanations.write_graph()
    return result


def _search_here_or_elsewhere(
    run: Run,
    task: TaskContents,
    how: SearchOptions,
    options: Options,
    prepare: Callable[..., SearchOptions] | None,
) -> Result | None:
    """The result, if another process has made it. Otherwise it is the run's."""
    on_plan, n_told = options.get("on_plan"), 0
    warnings, is_grounded = list(run.diagnostics), task._ground is not None

    def tell() -> None:
        nonlocal n_told
        n_told += 1
        if on_plan:
            on_plan(run.result())

    here = how if may_fork() else how._replace(cores=1)
    can_move = not prepare and not callable(how.heuristic)
    with suppress(BetterElsewhere), among_threads(run, can_move, must_move=here != how):
        search_task(run, task, here, tell, prepare)
        return None
    from goalward.api.own_process import Errand, solve_in_own_process

    limits = run.started, run.deadline, options.get("memory_limit")
    errand = Errand(task._problem, warnings, is_grounded, how, *limits)
    return solve_in_own_process(errand, run, n_told, on_plan, options.get("stop"))
