"""Takes a plan's steps one by one.

A step can have several readings: actions may share a name, and a step may leave out the :vars.
The plan is valid if some reading of it is, and costs what the cheapest such reading costs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    Action,
    Arguments,
    Exists,
    FunctionTerm,
    Number,
    Problem,
)
from goalward.frontend.walking import function_terms, functions_read, updates_of
from goalward.validation.meter import Meter
from goalward.validation.reasons import failed_effect, unmet
from goalward.validation.signatures import BadStep, Reading, Signatures, joined
from goalward.validation.simulation import Difference, Simulation
from goalward.validation.updates import Conflict, UndefinedEffect

MAX_READINGS = 1000
NO_DIFFERENCE: Difference = frozenset()


class _Trail(NamedTuple):
    """The readings of the steps that had several, from the last one back."""

    step: int
    reading: Reading
    before: "_Trail | None"


class TooManyReadings(Exception):
    pass


class Replay:
    """The states that the steps so far can have led to. Nearly always there is one."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.simulation = Simulation(problem)
        self.signatures = Signatures(self.simulation.database, problem.domain.actions)
        # Each state, by how it differs from the simulation's, which is one of them.
        self.differences = [NO_DIFFERENCE]
        self._trails: dict[Difference, _Trail | None] = {NO_DIFFERENCE: None}  # to each state
        self.steps = 0
        self._meter = Meter(problem, self.simulation)

    def take(self, name: str, args: Arguments) -> None:
        """Raises BadStep if no reading of the step applies."""
        if not self._take_only_reading(name, args):
            self._take_every_reading(name, args)
        self.steps += 1

    def states(self) -> Iterator[Difference]:
        """Puts the simulation in each state in turn."""
        return self._visit(self.differences)

    def metric(self) -> Number | None:
        """In the simulation's state. None if the task has none, or if it is undefined."""
        return self._meter.metric(self.steps)

    def cost(self) -> Number:
        """Of the way to the simulation's state."""
        return self._meter.cost(self.steps, self.steps)

    def readings(self, steps: Sequence[tuple[str, Arguments]], state: Difference) -> list[Reading]:
        """What the steps taken stand for on the way to one of the states."""
        named = self.signatures.actions
        readings: list[Reading] = [(named[name][0], args) for name, args in steps]
        trail = self._trails[state]
        while trail:
            readings[trail.step] = trail.reading
            trail = trail.before
        return readings

    def _take_only_reading(self, name: str, args: Arguments) -> bool:
        """The quick way for the usual step: one state, one action, all arguments, and no fault."""
        named = self.signatures.actions.get(name, ())
        if len(named) != 1 or len(self.differences) != 1:
            return False
        action = named[0]
        if len(args) != len(action.parameters) or self.signatures.misfit(action, args):
            return False
        try:
            return self.simulation.take(action, args)
        except (UndefinedEffect, Conflict):
            return False

    def _take_every_reading(self, name: str, given: Arguments) -> None:
        actions = self.signatures.actions_for(name, given)
        alike: defaultdict[Difference, list[Difference]] = defaultdict(list)
        trails: dict[Difference, _Trail] = {}
        for difference in self.states():
            for reading, changes in self._outcomes(actions, given):
                state = difference ^ changes
                trails.setdefault(state, _Trail(self.steps, reading, self._trails[difference]))
                alike[self._without_tallies(state)].append(state)
            if len(alike) > MAX_READINGS:
                raise TooManyReadings
        if not alike:
            raise joined([(action, self._obstacle(action, given)) for action in actions])
        after = [self._cheapest(states) for states in alike.values()]
        self.simulation.flip(after[0])
        self.differences = [state ^ after[0] for state in after]
        self._trails = {state ^ after[0]: trails[state] for state in after}

    @cached_property
    def _tallies(self) -> set[str]:
        """Functions such as total-cost: of states that differ only in these, one is the best."""
        domain, metric = self.problem.domain, self.problem.metric
        updates = updates_of(domain.actions)
        tallies = {update.target.name for update in updates}
        tallies -= {update.target.name for update in updates if update.kind not in ADDITIVE}
        if metric and not isinstance(metric.expression, FunctionTerm):
            tallies -= {term.name for term in function_terms(metric.expression)}
        return tallies and tallies - functions_read(domain, self.problem.goal)

    def _without_tallies(self, state: Difference) -> Difference:
        return frozenset(fact for fact in state if len(fact) == 2 or fact[0] not in self._tallies)

    def _cheapest(self, states: list[Difference]) -> Difference:
        if len(set(states)) == 1:
            return states[0]
        costs = {state: self.cost() for state in self._visit(states)}
        return min(costs, key=costs.__getitem__)

    def _visit(self, differences: list[Difference]) -> Iterator[Difference]:
        for difference in differences:
            self.simulation.flip(difference)
            yield difference
            self.simulation.flip(difference)

    def _outcomes(
        self, actions: list[Action], given: Arguments
    ) -> Iterator[tuple[Reading, Difference]]:
        for action in actions:
            for args in self.simulation.completions(action, given):
                if (changes := self.simulation.changes(action, args)) is not None:
                    yield (action, args), changes

    def _obstacle(self, action: Action, given: Arguments) -> BadStep:
        try:
            for args in self.simulation.completions(action, given):
                self.simulation.outcome(action, args)
        except (UndefinedEffect, Conflict) as fault:
            return BadStep(failed_effect(self.simulation, fault))
        precondition = action.precondition
        if open_vars := action.parameters[len(given) :]:
            precondition = Exists(open_vars, precondition)
        binding = {name: value for (name, _), value in zip(action.parameters, given, strict=False)}
        clause, unsatisfied = unmet(self.simulation, precondition, binding)
        return BadStep(f"the precondition fails: {clause}", unsatisfied)
