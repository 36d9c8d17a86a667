"""One way through the planner. Its figures can be read at any moment, and after any ending."""

import math
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, cast

from goalward.api.large import is_default, solve_by_size
from goalward.api.options import (
    check_against_problem,
    check_against_task,
    check_limit,
    heuristic_of,
    why_no_proof,
    why_no_proof_on,
)
from goalward.api.strictness import refuse_warnings
from goalward.api.vetting import Vetted, Withheld, vetted
from goalward.frontend.diagnostics import Diagnostic, InputError, UnsupportedError
from goalward.frontend.model import Number, Problem, exact
from goalward.frontend.reader import read_task
from goalward.frontend.schedule import makespan
from goalward.frontend.source import Source
from goalward.grounding.grounder import ground, reachable_atoms
from goalward.grounding.limits import MOST_INSTANCES, UNLIMITED, about
from goalward.planners.solver import find_plan
from goalward.plans.plan import Outcome, Plan
from goalward.report.result import Result, Seconds, Status
from goalward.search.engine import DEAD_END, UNKNOWN, Counts
from goalward.search.options import SearchOptions
from goalward.simplify.mutex_goals import rival_goals
from goalward.simplify.reachability import unreachable_goals
from goalward.support.budget import Budget, TimeLimitError, WorkLimitError, in_charge
from goalward.support.system.headroom import MemoryWatch
from goalward.support.system.memory import peak_bytes
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.api.plan_list import PlanList
    from goalward.api.restrictions import Restricted

Phase = Literal["parse", "ground", "search"]
DOING = {"parse": "reading", "ground": "grounding", "search": "searching"}
MIB = 1 << 20
LARGEST_SIZE = 1 << 62


class Run:
    """Call `read`, then `solve` or its parts. If one raises, hand the error to `end_early`."""

    def __init__(
        self,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        started: float | None = None,
    ) -> None:
        now = monotonic()
        self.started = now if started is None else started
        self.deadline = self.started + check_limit("time limit", time_limit)
        watch = MemoryWatch()
        memory = min(check_limit("memory limit", memory_limit) * MIB, watch.ceiling, LARGEST_SIZE)
        # Each is called many times a second, and may raise.
        listeners = self.listeners = [watch.check]

        def tell() -> None:  # not a method: a cycle would keep a finished run's memory
            for listener in listeners:
                listener()

        self.budget = Budget(self.deadline - now, math.ceil(memory), tell)
        self.counts = Counts()
        self.status: Status = "incomplete"
        self.diagnostics: list[Diagnostic] = []
        self.problem: Problem | None = None
        self.task: Task | None = None
        self._found: Vetted | None = None
        self._several: PlanList | None = None  # with `top` or `diverse`
        self._restricted: Restricted | None = None
        self.shortfall: str | None = None  # what the best schedule lacks, if it will not do
        self.phase: Phase = "parse"
        self._phase_started = now
        self._seconds = dict.fromkeys(DOING, 0.0)

    @property
    def best(self) -> Plan | None:
        return self._found.plan if self._found else None

    def read(self, domain: Source, problem: Source, strict: bool = False) -> Problem:
        self.problem, warnings = read_task(domain, problem, self.budget.poll)
        if strict:
            refuse_warnings(warnings)
        self.diagnostics += warnings
        return self.problem

    def solve(
        self,
        problem: Problem,
        options: SearchOptions,
        on_plan: Callable[[], None] = lambda: None,
        prepare: Callable[[Problem, Task, SearchOptions], SearchOptions] | None = None,
        grounded: Callable[[], Task] | None = None,
    ) -> None:
        """Ground and search. `prepare` may change the options; `grounded` may know the task."""
        check_against_problem(options, problem)
        if options.top or options.diverse:
            from goalward.api.plan_list import PlanList

            self._several = PlanList(problem, self.budget.poll)
        if options.forbid or options.max_cost is not None:
            from goalward.api.restrictions import restricted

            self._restricted = restricted(problem, options, self.budget)
            self.diagnostics += self._restricted.warnings
            if hasattr(options.heuristic, "original"):  # a function expects the user's states
                cast(Any, options.heuristic).original = problem
            grounded = grounded if self._restricted.problem is problem else None
            problem, options = self._restricted.problem, self._restricted.options
        if problem.is_temporal:
            from goalward.api.timed import check_temporal, solve_in_time

            check_temporal(options, shows_states=prepare is not None)
            solve_in_time(self, problem, options, on_plan)
            return
        if is_default(options) and not (prepare or grounded):
            solve_by_size(self, problem, options, on_plan)
            return
        if (options.diverse or options.max_cost is not None) and not (prepare or grounded):
            from goalward.api.large_alternatives import solved_without_grounding

            if solved_without_grounding(self, problem, options):
                return
            task = self.task or self.ground(problem)
        else:
            task = grounded() if grounded else self.ground(problem)
        self.search(problem, task, prepare(problem, task, options) if prepare else options, on_plan)

    def ground(
        self, problem: Problem, most_instances: int = MOST_INSTANCES, most_work: int = UNLIMITED
    ) -> Task:
        if problem.is_temporal:
            timed = (problem.domain.durative_actions or problem.timed)[0]
            message = "a task with time has no ground states: it can be solved, but not inspected"
            raise UnsupportedError(Diagnostic("error", message, *timed.position))
        self.enter("ground")
        with in_charge(self.budget):
            self.task = ground(problem, self.budget, most_instances, most_work)
        return self.task

    def rules_out(self, problem: Problem, task: Task, thoroughly: bool = False) -> bool:
        """Whether a goal is out of reach or, `thoroughly`, two are rivals. That settles the run."""
        if not unreachable_goals(task):
            if thoroughly and rival_goals(task):
                self._explain_exhaustion(task)
                return True
            return task.numbers is not None and self._is_out_of_range(task)
        self.status = "unsolvable"
        self.diagnostics.append(Diagnostic("error", "no plan exists: the goal can never hold"))
        from goalward.explain.why.unreachable import explain_unreachable

        derivable = reachable_atoms(problem, self.budget) if problem.domain.axioms else {}
        self.diagnostics[-1] = explain_unreachable(problem, task, derivable, self.budget)
        return True

    def search(
        self,
        problem: Problem,
        task: Task,
        options: SearchOptions,
        on_plan: Callable[[], None] = lambda: None,
        budget: Budget | None = None,
        to_beat: Plan | None = None,
    ) -> None:
        """`on_plan` is called whenever an anytime search has improved on `best`.

        `budget` is a branch of the run's own, for a search that may do only so much work.
        A plan that is no better than `to_beat` is passed over.
        """

        def is_wanted(plan: Plan) -> bool:
            return to_beat is None or plan.optimal or plan.cost < to_beat.cost

        def improve(plan: Plan) -> None:
            if not is_wanted(plan):
                return
            self.take(problem, plan)
            if options.anytime:
                on_plan()

        self.problem, self.task = problem, task
        if callable(options.heuristic):
            own: Any = options.heuristic
            own.prepare(problem, task)
        if self.rules_out(problem, task, thoroughly=options.search is None):
            if (heuristic_of(options) or not options.search) and unreachable_goals(task):
                self.counts.initial_h = DEAD_END
            return
        check_against_task(options, task, self.budget)
        self.enter("search")
        try:
            with in_charge(self.budget):
                outcome = self._find(problem, task, options, budget or self.budget, improve)
            if outcome.plan and is_wanted(outcome.plan) and not self._several:
                self._adopt(problem, outcome.plan)
        except Withheld as withheld:
            self.diagnostics.append(withheld.diagnostic)
            return
        if self.best:
            if outcome.remark:
                self.diagnostics.append(Diagnostic("note", outcome.remark))
            if not self.best.optimal and (
                options.search in ("astar", "idastar") or options.optimal
            ):
                flaw = why_no_proof(options) or why_no_proof_on(options, task, self.budget)
                flaw = flaw or "the search gives no proof on this task"
                self.diagnostics.append(
                    Diagnostic("warning", f"the plan may not be optimal: {flaw}")
                )
        elif outcome.unsolvable and outcome.remark:
            self.status = "unsolvable"
            self.diagnostics.append(Diagnostic("error", f"no plan exists: {outcome.remark}"))
        elif outcome.unsolvable:
            self._explain_exhaustion(task)
        else:
            message = "the search gave up; it cut off states without proof, so a plan may exist"
            self.diagnostics.append(Diagnostic("error", message))

    def end_early(self, error: BaseException) -> None:
        """For bad input, a limit or an interruption. A plan already found still stands."""
        if isinstance(error, InputError):
            self.status = error.status
            self.diagnostics += error.diagnostics
            return
        if self.status == "unsolvable":  # only the explanation was cut short
            return
        cause = "interrupted"
        if isinstance(error, TimeLimitError):
            self.status, cause = "timeout", "out of time"
        elif isinstance(error, MemoryError):
            self.status, cause = "out_of_memory", "out of memory"
        if self._several and self.best:
            so_far = (
                f"{cause}, with {len(self._several.plans):,} of the plans found; more may exist"
            )
            self.diagnostics.append(Diagnostic("note", so_far))
        elif self.best:
            self.diagnostics.append(Diagnostic("note", f"{cause}; this is the best plan found"))
        elif self.phase == "ground" and self.budget.busy_with is not None:
            self.diagnostics.append(about(self.budget.busy_with, f"{cause} while grounding {{}}"))
        else:
            self.diagnostics.append(Diagnostic("error", f"{cause} while {DOING[self.phase]}"))
            self.note_shortfall()

    def note_shortfall(self) -> None:
        """Say how near a run without a plan has come."""
        nearest, note = self.counts.total().nearest, self.shortfall
        # The goals of a temporal problem's tasks are not the user's.
        if self.problem and self.task and nearest and not self.problem.is_temporal:
            from goalward.explain.why.nearness import how_near

            unmet = nearest.unmet_goals()
            note = how_near(unmet, len(self.task.goal)) if unmet else None
        if note:
            self.diagnostics.append(Diagnostic("note", note))

    def result(self) -> Result:
        """The run as it stands."""
        self.enter(self.phase)
        counts, plan, task = self.counts.total(), self.best, self.task
        lower_bound = None
        if task and self.status != "unsolvable" and counts.lower_bound != UNKNOWN:
            lower_bound = exact(counts.lower_bound * task.cost_unit)
        limits = self._restricted
        below_cost = counts.expanded_below_cost
        schedule = self._found.schedule if self._found else None
        return Result(
            status="solved" if plan else self.status,
            plan=list(map(str, schedule or plan.steps)) if plan else None,
            cost=exact(plan.cost) if plan else None,
            metric=self._found.metric if self._found else None,
            optimal=bool(plan and plan.optimal),
            lower_bound=exact(plan.cost) if plan and plan.optimal else lower_bound,
            initial_h=math.inf if counts.initial_h == DEAD_END else self.in_units(counts.initial_h),
            expanded=counts.expanded,
            generated=counts.generated,
            evaluated=counts.evaluated,
            reopened=counts.reopened,
            expanded_below_cost=None if below_cost == UNKNOWN else below_cost,
            facts=task.n_facts if task else None,
            actions=task.n_actions if task else None,
            seconds=Seconds(
                *(round(span, 6) for span in (*self._seconds.values(), monotonic() - self.started))
            ),
            peak_memory_mb=round(peak_bytes() / MIB, 1),
            diagnostics=[limits.reworded(d) if limits else d for d in self.diagnostics],
            steps=list(plan.steps) if plan else None,
            schedule=schedule,
            makespan=None if schedule is None else makespan(schedule),
            plans=list(self._several.plans) if self._several else None,
            restriction=limits.clause if limits else None,
        )

    def in_units(self, h: int) -> Number | None:
        """One of the counts' heuristic values in the user's terms, if it is known and finite."""
        return None if h in (UNKNOWN, DEAD_END) else exact(h * self.counts.total().h_unit)

    def _find(
        self,
        problem: Problem,
        task: Task,
        options: SearchOptions,
        budget: Budget,
        on_plan: Callable[[Plan], None],
    ) -> Outcome:
        if options.top or options.diverse or options.max_cost is not None:
            from goalward.api.alternatives import find_alternatives

            counts, new_counts = self.counts, self._new_counts
            return find_alternatives(problem, task, options, budget, counts, new_counts, on_plan)
        if options.anytime and task.numbers is not None and task.numbers.has_varying_costs:
            from goalward.api.tightening import Tightening

            return Tightening(problem, options, budget, self._new_counts, on_plan).run(task)
        return find_plan(task, options, budget, self.counts, on_plan)

    def _new_counts(self) -> Counts:
        """For one more search. Of those before it, only the sums are kept."""
        spent, counts = self.counts.total(), Counts()
        earlier = counts.branch()
        earlier.expanded, earlier.generated = spent.expanded, spent.generated
        earlier.evaluated, earlier.reopened = spent.evaluated, spent.reopened
        self.counts = counts
        return counts.branch()

    @staticmethod
    def trial(
        problem: Problem, options: SearchOptions, budget: Budget, task: Task | None = None
    ) -> "Run":
        """Another run, on a branch of a run's budget, for as far as the branch's work goes."""
        run = Run()
        run.budget, run.problem = budget, problem
        with suppress(WorkLimitError):
            run.solve(problem, options, grounded=(lambda: task) if task else None)
        budget.pass_on()
        return run

    def take(self, problem: Problem, plan: Plan) -> None:
        """As the best plan, or as the next of several."""
        if self._several is None:
            self._adopt(problem, plan)
        else:
            self._found = self._several.add(plan)

    def keep(self, found: Vetted) -> None:
        """Take a plan that was found and validated elsewhere as the best."""
        self._found = found

    def _adopt(self, problem: Problem, plan: Plan) -> None:
        found = self._found
        if found and found.plan == plan._replace(optimal=False):  # only a proof can be new
            self._found = found._replace(plan=plan)
        else:
            self._found = vetted(problem, plan, self.budget.poll)

    def _is_out_of_range(self, task: Task) -> bool:
        from goalward.explain.why.out_of_range import goal_out_of_range

        if reason := goal_out_of_range(task, self.budget):
            self.status = "unsolvable"
            self.diagnostics.append(Diagnostic("error", f"no plan exists: {reason}"))
        return bool(reason)

    def _explain_exhaustion(self, task: Task) -> None:
        """The plain reason stands if a limit cuts the search for a better one short."""
        self.status = "unsolvable"
        expanded = self.counts.total().expanded
        reason = f"the search ruled out every reachable state, and expanded {expanded:,}"
        if not expanded:
            reason = "the initial state is a dead end"
        self.diagnostics.append(Diagnostic("error", f"no plan exists: {reason}"))
        from goalward.explain.why.unsolvable import excluded_goals, exhausted_states

        reason = excluded_goals(task, self.budget) or exhausted_states(task, self.budget) or reason
        self.diagnostics[-1] = Diagnostic("error", f"no plan exists: {reason}")

    def enter(self, phase: Phase) -> None:
        now = monotonic()
        self._seconds[self.phase] += now - self._phase_started
        self.phase, self._phase_started = phase, now
