"""The three engines.

They replace the library's `solve` and `get_solutions`, which work out the problem's kind before an
engine can start its clock, and do not hand it on.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import IO, Any, Unpack

from unified_planning.engines import AnytimeGuarantee, Engine, OptimalityGuarantee
from unified_planning.engines.mixins import AnytimePlannerMixin, OneshotPlannerMixin
from unified_planning.exceptions import UPUsageError

from goalward import Options, Result
from goalward.up.call import EngineCall, Reply
from goalward.up.support import supported_kind


class _Goalward(Engine):
    """The library's `params` are the keywords of `goalward.solve`."""

    name: str

    def __init__(self, **options: Unpack[Options]) -> None:
        Engine.__init__(self)
        self.optimality_metric_required = False
        self.options = options

    @staticmethod
    def supported_kind() -> Any:
        return supported_kind(with_time=True)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return problem_kind <= supported_kind(with_time=True)

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return optimality_guarantee == OptimalityGuarantee.SATISFICING

    def _begin(self, problem: Any, timeout: float | None, ignored: dict[str, object]) -> EngineCall:
        """Start the clock, and make the checks that the library expects of every engine."""
        call = EngineCall(self, problem, timeout, self.options)
        if not self.skip_checks and not self.supports(call.kind):
            message = f"{self.name} does not support this kind of problem"
            if self.error_on_failed_checks:
                raise UPUsageError(message)
            warnings.warn(message, stacklevel=3)
        if self.optimality_metric_required and not call.kind.has_quality_metrics():
            raise UPUsageError("a guarantee of quality needs a problem with a quality metric")
        for name, value in ignored.items():
            if value is not None:
                warnings.warn(f"goalward ignores {name}", stacklevel=3)
        return call


class Satisficing(_Goalward, OneshotPlannerMixin):
    name = "goalward"

    def solve(
        self,
        problem: Any,
        heuristic: Callable[[Any], float | None] | None = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        warm_start_plan: Any = None,
        **ignored: object,
    ) -> Any:
        ignored.update(
            heuristic=heuristic, output_stream=output_stream, warm_start_plan=warm_start_plan
        )
        call = self._begin(problem, timeout, ignored)
        return call.report(call.translate() or call.solve({}))

    _solve = solve


class Optimal(Satisficing):
    name = "goalward-opt"

    def __init__(self, **options: Unpack[Options]) -> None:
        options["optimal"] = True
        super().__init__(**options)

    @staticmethod
    def supported_kind() -> Any:
        return supported_kind(with_time=False)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return problem_kind <= supported_kind(with_time=False)

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True


class Anytime(_Goalward, AnytimePlannerMixin):
    name = "goalward-anytime"

    @staticmethod
    def ensures(anytime_guarantee: Any) -> bool:
        return anytime_guarantee == AnytimeGuarantee.INCREASING_QUALITY

    def get_solutions(
        self,
        problem: Any,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        warm_start_plan: Any = None,
        **ignored: object,
    ) -> Iterator[Any]:
        ignored.update(output_stream=output_stream, warm_start_plan=warm_start_plan)
        call = self._begin(problem, timeout, ignored)
        if failure := call.translate():
            yield call.report(failure)
        else:
            yield from _improvements(call)

    _get_solutions = get_solutions


def _improvements(call: EngineCall) -> Iterator[Any]:
    """The search runs in a thread, and waits while the caller holds a plan."""
    plans: SimpleQueue[Result | None] = SimpleQueue()
    turns, stop, outcome = Semaphore(0), Event(), Future[Reply]()

    def hand_over(result: Result) -> None:
        plans.put(result)
        if not stop.is_set():
            turns.acquire()

    def search() -> None:
        try:
            outcome.set_result(call.solve({"anytime": True, "on_plan": hand_over, "stop": stop}))
        except BaseException as error:
            outcome.set_exception(error)
        plans.put(None)

    # A daemon, since a caller may keep an unfinished iterator until Python exits.
    thread = Thread(target=search, daemon=True)
    thread.start()
    try:
        while result := plans.get():
            if (report := call.report(result, is_final=False)).plan is not None:
                yield report
            turns.release()
        yield call.report(outcome.result())
    finally:
        stop.set()
        turns.release()
        if not sys.is_finalizing():
            thread.join()
