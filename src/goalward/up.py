"""Engines for the unified-planning library, which the extra `up` installs."""

import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from fractions import Fraction
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic
from typing import IO, Any, Unpack

from unified_planning.engines import (
    AnytimeGuarantee,
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import AnytimePlannerMixin, OneshotPlannerMixin
from unified_planning.environment import get_environment
from unified_planning.io import PDDLWriter
from unified_planning.io.pddl_writer import ConverterToPDDLString
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

from goalward.api.planning import Options, solve
from goalward.api.result import Result
from goalward.frontend.diagnostics import InputError

FEATURES = (
    *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING"),
    *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES"),
    *("EXISTENTIAL_CONDITIONS", "UNIVERSAL_CONDITIONS", "CONDITIONAL_EFFECTS", "FORALL_EFFECTS"),
    *("PLAN_LENGTH", "ACTIONS_COST", "STATIC_FLUENTS_IN_ACTIONS_COST"),
    *("INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST", "UNDEFINED_INITIAL_NUMERIC"),
)
FEATURES_VERSION = 2
STATUSES = {
    "solved": Status.SOLVED_SATISFICING,
    "unsolvable": Status.UNSOLVABLE_PROVEN,
    "incomplete": Status.UNSOLVABLE_INCOMPLETELY,
    "timeout": Status.TIMEOUT,
    "out_of_memory": Status.MEMOUT,
}
LEVELS = {"error": LogLevel.ERROR, "warning": LogLevel.WARNING, "note": LogLevel.INFO}
COUNTS = ("expanded", "generated", "evaluated")


def register(environment: Any = None) -> None:
    """Make the engines known to the library, by name and for its own choice of engine."""
    factory = get_environment(environment).factory
    for engine in (Satisficing, Optimal, Anytime):
        if engine.name not in factory.engines:
            factory.add_engine(engine.name, __name__, engine.__name__)


class _Call:
    """One problem on its way to PDDL, and the results on their way back."""

    def __init__(self, engine: str, problem: Any, timeout: float | None) -> None:
        self.engine, self.problem = engine, problem
        self.deadline = None if timeout is None else monotonic() + timeout
        self.writer = PDDLWriter(problem)
        if problem.user_types:  # or the writer lets a type named "object" stand for everything
            self.writer.problem_kind.set_typing("HIERARCHICAL_TYPING")
        self.texts = self.writer.get_domain(), self.writer.get_problem()
        self.has_exact_costs = all(map(_is_written_exactly, _cost_constants(problem)))

    def solve(self, options: Options) -> Result | InputError:
        """Touches none of the library's objects, so that any thread may run it."""
        if self.deadline is not None:
            options = {**options, "time_limit": max(self.deadline - monotonic(), 1e-9)}
        try:
            return solve(*self.texts, **options)
        except InputError as error:
            return error

    def translate(self, result: Result | InputError, is_final: bool = True) -> Any:
        log = [LogMessage(LEVELS[found.severity], found.message) for found in result.diagnostics]
        if isinstance(result, InputError):
            return PlanGenerationResult(Status.UNSUPPORTED_PROBLEM, None, self.engine, None, log)
        status, plan = STATUSES[result.status], None
        if result.plan is not None:
            plan = SequentialPlan(list(map(self._step, result.plan)), self.problem.environment)
            if not is_final:
                status = Status.INTERMEDIATE
            elif result.optimal and self.has_exact_costs:
                status = Status.SOLVED_OPTIMALLY
        metrics = {name: str(getattr(result, name)) for name in COUNTS}
        metrics["engine_internal_time"] = str(result.seconds.total)
        return PlanGenerationResult(status, plan, self.engine, metrics, log)

    def _step(self, step: str) -> Any:
        action, *objects = map(self.writer.get_item_named, step[1:-1].split())
        return ActionInstance(action, objects)


def _cost_constants(problem: Any) -> Iterator[Fraction]:
    nodes = [*problem.explicit_initial_values.values(), *problem.fluents_defaults.values()]
    for metric in problem.quality_metrics:
        if metric.is_minimize_action_costs():
            nodes += [metric.get_action_cost(action).simplify() for action in problem.actions]
    return (node.constant_value() for node in nodes if node.is_real_constant())


def _is_written_exactly(number: Fraction) -> bool:
    """The library's writer rounds, and a plan that is best for rounded costs may not be best."""
    digits = ConverterToPDDLString.DECIMAL_PRECISION
    return Fraction(f"{float(number):.{digits}g}") == number


def _warn_of_ignored(**arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            warnings.warn(f"goalward ignores {name}", stacklevel=4)


class _Goalward(Engine):
    """The library's `params` are the keywords of `goalward.solve`."""

    name: str

    def __init__(self, **options: Unpack[Options]) -> None:
        Engine.__init__(self)
        self.optimality_metric_required = False
        self.options = options

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(FEATURES, version=FEATURES_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return problem_kind <= _Goalward.supported_kind()


class Satisficing(_Goalward, OneshotPlannerMixin):
    name = "goalward"

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return optimality_guarantee == OptimalityGuarantee.SATISFICING

    def _solve(
        self,
        problem: Any,
        heuristic: Callable[[Any], float | None] | None = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
    ) -> Any:
        _warn_of_ignored(heuristic=heuristic, output_stream=output_stream)
        call = _Call(self.name, problem, timeout)
        return call.translate(call.solve(self.options))


class Optimal(Satisficing):
    name = "goalward-opt"

    def __init__(self, **options: Unpack[Options]) -> None:
        options["optimal"] = True
        super().__init__(**options)

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True


class Anytime(_Goalward, AnytimePlannerMixin):
    name = "goalward-anytime"

    @staticmethod
    def ensures(anytime_guarantee: Any) -> bool:
        return anytime_guarantee == AnytimeGuarantee.INCREASING_QUALITY

    def _get_solutions(
        self, problem: Any, timeout: float | None = None, output_stream: IO[str] | None = None
    ) -> Iterator[Any]:
        """The search runs in a thread, and waits while the caller holds a plan."""
        _warn_of_ignored(output_stream=output_stream)
        call = _Call(self.name, problem, timeout)
        plans: SimpleQueue[Result | None] = SimpleQueue()
        turns, stop, outcome = Semaphore(0), Event(), Future[Result | InputError]()

        def hand_over(result: Result) -> None:
            plans.put(result)
            if not stop.is_set():
                turns.acquire()

        def search() -> None:
            options: Options = {**self.options, "anytime": True, "on_plan": hand_over, "stop": stop}
            try:
                outcome.set_result(call.solve(options))
            except BaseException as error:
                outcome.set_exception(error)
            plans.put(None)

        # A daemon, since a caller may keep an unfinished iterator until Python exits.
        thread = Thread(target=search, daemon=True)
        thread.start()
        try:
            while result := plans.get():
                yield call.translate(result, is_final=False)
                turns.release()
            yield call.translate(outcome.result())
        finally:
            stop.set()
            turns.release()
            if not sys.is_finalizing():
                thread.join()
