"""The metric in a simulation's state, and the cost of the way there."""

from goalward.frontend.model import TOTAL_TIME, Number, Problem, exact
from goalward.validation.simulation import Simulation


class Meter:
    """Make it while the simulation is in the initial state."""

    def __init__(self, problem: Problem, simulation: Simulation) -> None:
        self._metric, self._simulation = problem.metric, simulation
        self._first = self.metric(0) or 0

    def metric(self, total_time: Number) -> Number | None:
        """None if the task has none, or if it is undefined."""
        if self._metric is None:
            return None
        self._simulation.database.tables[TOTAL_TIME][()] = total_time
        return self._simulation.value(self._metric.expression, {})

    def cost(self, total_time: Number, steps: int) -> Number:
        """While the metric is undefined, it counts as 0."""
        if self._metric is None:
            return steps
        rise = (self.metric(total_time) or 0) - self._first
        return exact(-rise if self._metric.maximises else rise)
