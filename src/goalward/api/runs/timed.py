"""A run on a temporal problem."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from goalward.api.options import OptionError
from goalward.api.runs.no_plan import rules_out
from goalward.api.runs.run import Run
from goalward.api.runs.vetting import Vetted
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.frontend.printing import show_number
from goalward.grounding.grounder import ground
from goalward.grounding.limits import TooLargeError
from goalward.planners.solver import find_plan
from goalward.plans.plan import Plan
from goalward.search.options import SearchOptions
from goalward.support.budget import TimeLimitError, WorkLimitError, in_charge
from goalward.task.names import Call
from goalward.temporal.best import Schedule
from goalward.temporal.planner import TemporalPlanner

# The work of the search before a proof that there is no plan is tried, and the work of that.
TRIAL = 200_000_000
TRIAL_PER_ACTION = 50_000  # as the proof must ground a task of its own


def check_temporal(options: SearchOptions, shows_states: bool) -> None:
    if options.optimal:
        raise OptionError(
            "a temporal plan cannot be proved optimal; "
            "use --anytime (in Python, anytime=True) for ever shorter schedules"
        )
    if options.search or options.heuristic or shows_states:
        raise OptionError(
            "this task has time, and the textbook engines do not: "
            "leave out search, heuristic, trace, graph and towers; plan explain draws a schedule"
        )


def solve_in_time(
    run: Run, problem: Problem, options: SearchOptions, on_plan: Callable[[], None]
) -> None:
    def keep(schedule: Schedule) -> None:
        cost = Fraction(schedule.verdict.cost)
        run.shortfall = f"the cheapest schedule found costs {show_number(cost)}"
        if options.max_cost is None or cost <= options.max_cost:
            steps = tuple(Call(step.name, step.arguments) for step in schedule.steps)
            plan = Plan(steps, (), cost, optimal=False)
            run.task = schedule.stage.transitions.task
            run.keep(Vetted(plan, schedule.verdict.metric, schedule.steps))
            if options.anytime:
                on_plan()

    run.problem = problem
    run.enter("ground")
    with in_charge(run.budget):
        planner = TemporalPlanner(problem, options, run.budget, run.counts, keep)
        run.task = task = planner.first_stage.transitions.task
        run.enter("search")
        race = planner.first_plan()
        has_ended = race.run(TRIAL + TRIAL_PER_ACTION * task.n_actions)
        if planner.best.schedule is None:
            _note_self_defeating(run, problem)
            if _is_proved_unsolvable(run, problem):
                return
            if not has_ended:
                race.finish()
        del race  # its searches can be very large
        if planner.best.schedule is not None:
            _improve(run, planner, options)
    if run.best is None:
        message = "the search gave up; it does not try every schedule, so a plan may exist"
        run.diagnostics.append(Diagnostic("error", message))
        run.note_shortfall()


def _improve(run: Run, planner: TemporalPlanner, options: SearchOptions) -> None:
    try:
        planner.polish()
    except (TimeLimitError, MemoryError):
        if options.anytime or run.best is None:
            raise
    if options.anytime or run.best is None:  # the second, if all were too dear
        race = planner.improvement()
        while (options.anytime or run.best is None) and not race.run(1):
            pass


def _note_self_defeating(run: Run, problem: Problem) -> None:
    """A likely cause of the failure, which the relaxation's reason would not name."""
    from goalward.explain.why.timeless import self_defeating

    for action, why in self_defeating(problem.domain):
        message = f"the action '{action.name}' {why}"
        run.diagnostics.append(Diagnostic("note", message, *action.position))


def _is_proved_unsolvable(run: Run, problem: Problem) -> bool:
    """Only a relaxation can prove it: the planner's own tasks leave schedules out."""
    from goalward.explain.why.timeless import relaxed

    timeless = relaxed(problem)
    with suppress(WorkLimitError, TooLargeError):
        task = ground(timeless, run.budget)
        if rules_out(run, timeless, task, thoroughly=True):
            return True
        quick = SearchOptions(without=frozenset({"polish"}))
        if find_plan(task, quick, run.budget.branch(TRIAL), run.counts.branch()).unsolvable:
            run.refute("no order of starts and ends reaches the goal, at any times")
    return run.status == "unsolvable"
