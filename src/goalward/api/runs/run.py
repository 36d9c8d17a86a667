"""The state of a run. Its figures can be read at any moment, and after any ending."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TYPE_CHECKING, Literal

from goalward.api.options import check_limit
from goalward.api.runs.strictness import refuse_warnings
from goalward.api.runs.vetting import Vetted, vetted
from goalward.frontend.diagnostics import Diagnostic, InputError, UnsupportedError
from goalward.frontend.model import Number, Problem, exact
from goalward.frontend.reader import read_task
from goalward.frontend.source import Source
from goalward.grounding.grounder import ground
from goalward.grounding.limits import MOST_INSTANCES, UNLIMITED, about
from goalward.plans.plan import Plan
from goalward.report.result import Result, Seconds, Status
from goalward.search.engine import DEAD_END, UNKNOWN, Counts
from goalward.support.budget import Budget, TimeLimitError, WorkLimitError, in_charge
from goalward.support.system.cores import WorkerLostError
from goalward.support.system.headroom import MemoryWatch
from goalward.support.system.memory import peak_bytes
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.api.runs.plan_list import PlanList
    from goalward.api.runs.restrictions import Restricted

Phase = Literal["parse", "ground", "search"]
DOING = {"parse": "reading", "ground": "grounding", "search": "searching"}
MIB = 1 << 20
LARGEST_SIZE = 1 << 62


class Run:
    """Call `read`, and give it to `routes.solve`. If either raises, tell `end_early`."""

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
        self.several: PlanList | None = None  # with `top` or `diverse`
        self.restricted: Restricted | None = None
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
        elif isinstance(error, WorkerLostError):
            cause = str(error)
        if self.several and self.best:
            so_far = f"{cause}, with {len(self.several.plans):,} of the plans found; more may exist"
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
        limits = self.restricted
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
            makespan=None if schedule is None else max((step.end for step in schedule), default=0),
            plans=list(self.several.plans) if self.several else None,
            restriction=limits.clause if limits else None,
        )

    def in_units(self, h: int) -> Number | None:
        """One of the counts' heuristic values in the user's terms, if it is known and finite."""
        return None if h in (UNKNOWN, DEAD_END) else exact(h * self.counts.total().h_unit)

    def new_counts(self) -> Counts:
        """For one more search. Of those before it, only the sums are kept."""
        spent, counts = self.counts.total(), Counts()
        earlier = counts.branch()
        earlier.expanded, earlier.generated = spent.expanded, spent.generated
        earlier.evaluated, earlier.reopened = spent.evaluated, spent.reopened
        self.counts = counts
        return counts.branch()

    def take(self, problem: Problem, plan: Plan) -> None:
        """As the best plan, or as the next of several."""
        if self.several is None:
            self.adopt(problem, plan)
        else:
            self._found = self.several.add(plan)

    def keep(self, found: Vetted) -> None:
        """Take a plan that was found and validated elsewhere as the best."""
        self._found = found

    def adopt(self, problem: Problem, plan: Plan) -> None:
        found = self._found
        if found and found.plan == plan._replace(optimal=False):  # only a proof can be new
            self._found = found._replace(plan=plan)
        else:
            self._found = vetted(problem, plan, self.budget.poll)

    def refute(self, reason: str | Diagnostic) -> None:
        """Settle that there is no plan. A later call gives a better reason in place of this one."""
        if isinstance(reason, str):
            reason = Diagnostic("error", f"no plan exists: {reason}")
        if self.status == "unsolvable":
            self.diagnostics.pop()
        self.status = "unsolvable"
        self.diagnostics.append(reason)

    def enter(self, phase: Phase) -> None:
        now = monotonic()
        self._seconds[self.phase] += now - self._phase_started
        self.phase, self._phase_started = phase, now


@contextmanager
def trial(problem: Problem, budget: Budget) -> Iterator[Run]:
    """Another run, on a branch of a run's budget. The block ends where the branch's work does."""
    run = Run()
    run.budget, run.problem = budget, problem
    with suppress(WorkLimitError):
        yield run
    budget.pass_on()
