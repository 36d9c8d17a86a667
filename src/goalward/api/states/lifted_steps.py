"""Steps on the lifted model, in exact arithmetic. A state is its difference from the first."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock

from goalward.frontend.model import (
    ADDITIVE,
    TOTAL_TIME,
    Action,
    Arguments,
    Condition,
    Expression,
    Number,
    Operation,
    Problem,
    exact,
)
from goalward.frontend.walking import function_terms, functions_read, updates_of
from goalward.task.names import Call
from goalward.validation.simulation import Difference, Simulation


class LiftedStepper:
    """Threads take turns at its simulation."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem._replace(values=problem.values | {TOTAL_TIME: {(): 0}})
        # With each parameter open, the simulation finds the instances that apply.
        self.actions = [a._replace(n_vars=len(a.parameters)) for a in problem.domain.actions]
        self._lock = Lock()
        self._idle: tuple[Simulation, Difference] | None = None

    def holds(self, state: Difference, condition: Condition) -> bool:
        with self._in(state) as simulation:
            return simulation.holds(condition, {})

    def is_goal(self, state: Difference) -> bool:
        """A plan must also leave its metric defined."""
        with self._in(state) as simulation:
            return simulation.holds(self._problem.goal, {}) and self._rating(simulation) is not None

    def successors(
        self, state: Difference, actions: Iterable[Action], given: Arguments = ()
    ) -> list[tuple[Call, Number, Difference]]:
        """The instances that apply and start with `given`, each with its cost and next state."""
        found = []
        with self._in(state) as simulation:
            before, steps = (
                self._rating(simulation) or 0,
                simulation.database.tables[TOTAL_TIME][()],
            )
            tick = {(TOTAL_TIME, (), steps), (TOTAL_TIME, (), steps + 1)}
            for action in actions:
                for args in _candidates(simulation, action, given):
                    if (changes := simulation.changes(action, args)) is not None:
                        changes |= tick
                        simulation.flip(changes)
                        cost = exact((self._rating(simulation) or 0) - before)
                        simulation.flip(changes)
                        found.append((Call(action.name, args), cost, state ^ changes))
        return found

    def _rating(self, simulation: Simulation) -> Number | None:
        """The metric, as one to minimise."""
        metric = self._problem.metric
        if metric is None:
            return simulation.database.tables[TOTAL_TIME][()]
        value = simulation.value(metric.expression, {})
        return -value if value and metric.maximises else value

    @contextmanager
    def _in(self, state: Difference) -> Iterator[Simulation]:
        """An exception, such as Ctrl-C, may leave the simulation anywhere, so it is dropped."""
        with self._lock:
            simulation, last = self._idle or (Simulation(self._problem), frozenset())
            self._idle = None
            simulation.flip(last ^ state)
            yield simulation
            self._idle = simulation, state


def _candidates(simulation: Simulation, action: Action, given: Arguments) -> list[Arguments]:
    if len(given) != len(action.parameters):
        instances = simulation.completions(action, ()) if action.parameters else []
        return [args for args in instances if args[: len(given)] == given]
    members, pairs = simulation.database.members, zip(given, action.parameters, strict=True)
    return [given] if all(arg in members(types) for arg, (_, types) in pairs) else []


def running_totals(problem: Problem) -> set[str]:
    """Functions such as total-cost: they only add up, and alter no step's effect or cost."""
    updates = updates_of(problem.domain.actions)
    changing = {update.target.name for update in updates} | {TOTAL_TIME}
    others = {update.target.name for update in updates if update.kind not in ADDITIVE}
    others |= functions_read(problem.domain, problem.goal)
    if problem.metric:
        others.update(_non_linear(problem.metric.expression, changing))
    return changing - others


def _non_linear(expression: Expression, changing: set[str]) -> Iterator[str]:
    """The functions in products of several that change, and in quotients by one that does."""
    if isinstance(expression, Operation):
        varies = [
            any(term.name in changing for term in function_terms(operand))
            for operand in expression.operands
        ]
        operator = expression.operator
        if (operator == "*" and sum(varies) > 1) or (operator == "/" and varies[1]):
            yield from (term.name for term in function_terms(expression))
        else:
            for operand in expression.operands:
                yield from _non_linear(operand, changing)
