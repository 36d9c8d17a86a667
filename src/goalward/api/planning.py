"""`solve`, `load` and `validate`."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from os import PathLike
from threading import Event
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from goalward.api.inputs import Facts, Pddl, Steps, plan_source, task_sources
from goalward.api.large import is_default
from goalward.api.limits import limited, run_within
from goalward.api.own_heuristic import Estimate
from goalward.api.request import request
from goalward.api.run import Run
from goalward.api.states import State
from goalward.api.strictness import refuse_warnings
from goalward.api.task_contents import TaskContents
from goalward.frontend.reader import read_task
from goalward.report.result import Result
from goalward.support.budget import TimeLimitError
from goalward.task.features import Preserves
from goalward.task.names import Call

if TYPE_CHECKING:  # solving needs none of these
    from goalward.api.arrays import States
    from goalward.api.estimator import Heuristic
    from goalward.api.exporting import Exported
    from goalward.api.inspection import StateSpace
    from goalward.api.replacing import Objects
    from goalward.api.why_not import WhyNot
    from goalward.explain.audit.audit import Audit
    from goalward.explain.audit.relaxed import Relaxed
    from goalward.explain.plan.explanation import Explanation
    from goalward.validation.validator import Verdict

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


class Task(TaskContents):
    """A checked domain and problem, from `load`. It never changes, and threads may share it."""

    def solve(self, **options: Unpack[Options]) -> Result:
        """As `goalward.solve`. The first call grounds the task, and later ones reuse that."""
        return _solve(lambda run: self, options)

    def validate(self, plan: Steps) -> "Verdict":
        """Replay a plan: a list of steps, a plan file's text, or its path."""
        from goalward.validation.validator import validate_plan

        return validate_plan(self._problem, plan_source(plan))

    def explain(self, plan: "Steps | None" = None, **options: Unpack[Options]) -> "Explanation":
        """What each step is for, and the order that they need. `graph` draws that.

        Without a plan, it explains the one that `solve` finds with these options.
        """
        from goalward.api.explaining import explain

        return explain(self._problem, self.warnings, self.solve, plan, options)

    def why_not(
        self, action: str, *, time_limit: float | None = None, memory_limit: float | None = None
    ) -> "WhyNot":
        """The best plan with a step like "(move r1 * dock)" and its extra cost, or why none is."""
        from goalward.api.explaining import why_not_within

        return why_not_within(self._problem, action, time_limit, memory_limit)

    def replace(
        self,
        *,
        objects: "Objects | None" = None,
        init: "Facts | State | None" = None,
        goal: "Facts | None" = None,
    ) -> "Task":
        """The task with other objects, initial state or goal. It is grounded afresh."""
        from goalward.api.replacing import replaced

        return Task(replaced(self._problem, objects, init, goal), self.warnings)

    def export(
        self,
        path: str | PathLike[str],
        *,
        keep_irrelevant: bool = False,
        time_limit: float | None = None,
        memory_limit: float | None = None,
    ) -> "Exported":
        """Write the ground task as .sas or .json. Raises UnsupportedError if it does not fit."""
        from goalward.api.exporting import Exporter

        exporter = Exporter(path, keep_irrelevant)
        with limited(time_limit, memory_limit) as run:
            return exporter.write(self._problem, self._grounded(run), run.budget)

    def heuristic(self, name: str) -> "Heuristic":
        """A built-in heuristic, as a function of one state or of many."""
        from goalward.api.estimator import Heuristic

        return Heuristic(self, name)

    def batch(self, states: Iterable[State]) -> "States":
        """These states of the task, in the form that a batched heuristic gets."""
        from goalward.api.arrays import batch_of

        return batch_of(self._space, states)

    def state_space(
        self,
        *,
        max_states: int | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
    ) -> "StateSpace":
        """Every reachable state with its h*, and every arc. Raises TooManyStatesError."""
        from goalward.api.inspection import most_states, state_space

        limit = most_states(max_states)
        with limited(time_limit, memory_limit) as run:
            self._grounded(run)
            return state_space(run, self._space, self._numbered_actions.originals, limit)

    def audit(
        self,
        heuristic: str | Estimate | None = None,
        *,
        h_table: str | PathLike[str] | None = None,
        max_states: int | None = None,
    ) -> "Audit":
        """Check a heuristic against h* in every reachable state. Raises TooManyStatesError."""
        from goalward.api.inspection import audit_of, audited_heuristic, most_states

        chosen, limit, run = audited_heuristic(heuristic, h_table), most_states(max_states), Run()
        self._lend_space(chosen)
        return audit_of(run, self._problem, self._grounded(run), chosen, limit)

    def relax(self, effort: float = 1) -> "Relaxed":
        """A cheapest relaxed plan, a cheapest real one, and the heuristics' values in s0."""
        from goalward.api.inspection import relax

        run = Run()
        return relax(run, self._problem, self._grounded(run), effort)


def load(domain: Pddl, problem: "Pddl | None" = None, *, strict: bool = False) -> Task:
    """Read and check a task, from paths, PDDL text or `pddl` objects.

    Raises InputError for a mistake or, if `strict`, for a warning.
    """
    model, warnings = read_task(*task_sources(domain, problem))
    if strict:
        refuse_warnings(warnings)
    return Task(model, warnings)


def solve(domain: Pddl, problem: "Pddl | None" = None, **options: Unpack[Options]) -> Result:
    """Find a plan. No plan, or a limit, is told by the result's `status`.

    Raises InputError for bad input and OptionError for bad options.
    """

    def read(run: Run) -> Task:
        return Task(run.read(*task_sources(domain, problem, run.budget.poll)), ())

    return _solve(read, options)


def validate(domain: Pddl, problem: Pddl, plan: Steps, *, strict: bool = False) -> "Verdict":
    """Replay a plan: a list of steps, a plan file's text, or its path."""
    return load(domain, problem, strict=strict).validate(plan)


def _solve(get_task: Callable[[Run], Task], options: Options) -> Result:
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
        task._lend_space(how.heuristic)
        prepare = explanations.prepare if explanations else None
        may_be_large = is_default(how._replace(diverse=0, max_cost=None))
        if task._ground is None and may_be_large and not (prepare or task._problem.is_temporal):
            try:  # a large task may be solved without grounding
                run.solve(task._problem, how, tell)
            finally:
                if run.task and run.task.preserves is Preserves.ALL_PLANS:
                    task._ground = run.task
        else:
            run.solve(task._problem, how, tell, prepare, partial(task._grounded, run))
    except (TimeLimitError, MemoryError, _Stopped) as error:
        run.end_early(error)
    if not explanations:
        return run.result()
    result = explanations.add_to(run.result(), run.best)
    explanations.write_graph()
    return result
