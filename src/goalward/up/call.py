"""One call of an engine: the problem's way to the planner, and the results' way back."""

import math
import re
from threading import Event
from time import monotonic
from typing import Any

from unified_planning.engines import LogLevel, LogMessage, PlanGenerationResult
from unified_planning.engines import PlanGenerationResultStatus as Status

from goalward import InputError, OptionError, Options, Result, solve
from goalward.up.support import check_kind, refusal
from goalward.up.translation import Translation, Unschedulable

STATUSES = {
    "solved": Status.SOLVED_SATISFICING,
    "unsolvable": Status.UNSOLVABLE_PROVEN,
    "incomplete": Status.UNSOLVABLE_INCOMPLETELY,
    "timeout": Status.TIMEOUT,
    "out_of_memory": Status.MEMOUT,
}
LEVELS = {"error": LogLevel.ERROR, "warning": LogLevel.WARNING, "note": LogLevel.INFO}
COUNTS = ("expanded", "generated", "evaluated")
ADVICE = re.compile(r"; use --anytime.*")  # for users of the command and the API

Failure = InputError | TimeoutError | MemoryError
Reply = Result | Failure


class EngineCall:
    """Its clock starts when it is made. Call `translate`, `solve` and `report` in turn."""

    def __init__(self, engine: Any, problem: Any, timeout: float | None, options: Options) -> None:
        limits = (math.inf, timeout, options.get("time_limit"))
        self._deadline = monotonic() + min(limit for limit in limits if limit is not None)
        self._engine, self._problem, self._options = engine.name, problem, options
        self._supported = engine.supported_kind()
        self._plan: Any = None  # the last that was reported
        self._translation: Translation | None = None
        self._caveats: list[str] = []  # why a plan may not be the best
        self.kind = problem.kind  # the library works it out anew at each use

    def translate(self) -> Failure | None:
        try:
            check_kind(self.kind, self._supported)
            self._tick()
            self._translation = Translation(self._problem, self._tick)
            if not self._translation.is_exact:
                self._caveats.append("the costs were rounded, so the plan may not be optimal")
        except (InputError, TimeoutError, MemoryError) as failure:
            return failure
        return None

    def solve(self, more: Options) -> Reply:
        """Touches none of the library's objects once it has a plan, so a thread may run it."""
        assert self._translation
        time_left = max(self._deadline - monotonic(), 1e-9)
        options: Options = {**self._options, **more, "time_limit": time_left}
        try:
            return solve(*self._translation.texts, **options)
        except InputError as failure:
            return failure
        except OptionError as error:
            # If the options are wrong whatever the problem, this raises again, before any work.
            options["stop"] = stop = Event()
            stop.set()
            solve(*self._translation.texts, **options)
            reason = ADVICE.sub("; use goalward-anytime for ever better plans", str(error))
        if options.get("optimal") and not self.kind.has_quality_metrics():
            # Without a metric, the library takes any plan from an optimal engine.
            self._caveats.append(reason)
            return self.solve({**more, "optimal": False})
        return refusal(reason)

    def report(self, outcome: Reply, is_final: bool = True) -> Any:
        if isinstance(outcome, TimeoutError | MemoryError):
            is_late = isinstance(outcome, TimeoutError)
            message = f"out of {'time' if is_late else 'memory'} while translating the problem"
            status = Status.TIMEOUT if is_late else Status.MEMOUT
            log = [LogMessage(LogLevel.ERROR, message)]
            return PlanGenerationResult(status, None, self._engine, None, log)
        translation = self._translation
        restore = translation.names.restore if translation else str
        log = [LogMessage(LEVELS[d.severity], restore(d.message)) for d in outcome.diagnostics]
        if isinstance(outcome, InputError):
            return PlanGenerationResult(Status.UNSUPPORTED_PROBLEM, None, self._engine, None, log)
        assert translation
        status, plan = STATUSES[outcome.status], None
        if outcome.steps is not None:
            try:
                plan = self._plan = translation.plan(outcome)
            except Unschedulable as flaw:
                status, plan = Status.UNSOLVABLE_INCOMPLETELY, self._plan if is_final else None
                log.append(LogMessage(LogLevel.WARNING, str(flaw)))
        elif status == Status.UNSOLVABLE_PROVEN and translation.timing:
            # As the library prescribes for an engine that keeps events a fixed time apart.
            status = Status.UNSOLVABLE_INCOMPLETELY
        if plan is not None:
            status = Status.SOLVED_SATISFICING
            log += [LogMessage(LogLevel.WARNING, restore(each)) for each in self._caveats]
            if not is_final:
                status = Status.INTERMEDIATE
            elif outcome.optimal and not self._caveats and translation.can_be_optimal:
                status = Status.SOLVED_OPTIMALLY
        metrics = {name: str(getattr(outcome, name)) for name in COUNTS}
        metrics["engine_internal_time"] = str(outcome.seconds.total)
        return PlanGenerationResult(status, plan, self._engine, metrics, log)

    def _tick(self) -> None:
        if monotonic() >= self._deadline:
            raise TimeoutError
