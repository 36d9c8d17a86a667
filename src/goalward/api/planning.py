"""`solve`, `load` and `validate`, and what can be done with a loaded task."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from goalward.api.heuristics.own_heuristic import Estimate
from goalward.api.inputs import Facts, Pddl, Steps, plan_source, task_sources
from goalward.api.runs.limits import limited
from goalward.api.runs.run import Run
from goalward.api.runs.strictness import refuse_warnings
from goalward.api.solving import Options, solve_task
from goalward.api.states.state import State
from goalward.api.task_contents import TaskContents
from goalward.frontend.reader import read_task
from goalward.report.result import Result

if TYPE_CHECKING:  # solving needs none of these
    from goalward.api.questions.estimator import Heuristic
    from goalward.api.questions.exporting import Exported
    from goalward.api.questions.inspection import StateSpace
    from goalward.api.questions.why_not import WhyNot
    from goalward.api.replacing import Objects
    from goalward.api.states.arrays import States
    from goalward.explain.audit.audit import Audit
    from goalward.explain.audit.relaxed import Relaxed
    from goalward.explain.plan.explanation import Explanation
    from goalward.validation.validator import Verdict


class Task(TaskContents):
    """A checked domain and problem, from `load`. It never changes, and threads may share it."""

    def solve(self, **options: Unpack[Options]) -> Result:
        """As `goalward.solve`. The first call grounds the task, and later ones reuse that."""
        return solve_task(lambda run: self, options)

    def validate(self, plan: Steps) -> "Verdict":
        """Replay a plan: a list of steps, a plan file's text, or its path."""
        from goalward.validation.validator import validate_plan

        return validate_plan(self._problem, plan_source(plan))

    def explain(self, plan: "Steps | None" = None, **options: Unpack[Options]) -> "Explanation":
        """What each step is for, and the order that they need. `graph` draws that.

        Without a plan, it explains the one that `solve` finds with these options.
        """
        from goalward.api.questions.explaining import explain

        return explain(self._problem, self.warnings, self.solve, plan, options)

    def why_not(
        self, action: str, *, time_limit: float | None = None, memory_limit: float | None = None
    ) -> "WhyNot":
        """The best plan with a step like "(move r1 * dock)" and its extra cost, or why none is."""
        from goalward.api.questions.explaining import why_not_within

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
        from goalward.api.questions.exporting import Exporter

        exporter = Exporter(path, keep_irrelevant)
        with limited(time_limit, memory_limit) as run:
            return exporter.write(self._problem, self._grounded(run), run.budget)

    def heuristic(self, name: str) -> "Heuristic":
        """A built-in heuristic, as a function of one state or of many."""
        from goalward.api.questions.estimator import Heuristic

        return Heuristic(self, name)

    def batch(self, states: Iterable[State]) -> "States":
        """These states of the task, in the form that a batched heuristic gets."""
        from goalward.api.states.arrays import batch_of

        return batch_of(self._space, states)

    def state_space(
        self,
        *,
        max_states: int | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
    ) -> "StateSpace":
        """Every reachable state with its h*, and every arc. Raises TooManyStatesError."""
        from goalward.api.questions.inspection import most_states, state_space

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
        from goalward.api.questions.inspection import audit_of, audited_heuristic, most_states

        chosen, limit, run = audited_heuristic(heuristic, h_table), most_states(max_states), Run()
        self._lend_space(chosen)
        return audit_of(run, self._problem, self._grounded(run), chosen, limit)

    def relax(self, effort: float = 1) -> "Relaxed":
        """A cheapest relaxed plan, a cheapest real one, and the heuristics' values in s0."""
        from goalward.api.questions.inspection import relax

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

    return solve_task(read, options)


def validate(domain: Pddl, problem: Pddl, plan: Steps, *, strict: bool = False) -> "Verdict":
    """Replay a plan: a list of steps, a plan file's text, or its path."""
    return load(domain, problem, strict=strict).validate(plan)
