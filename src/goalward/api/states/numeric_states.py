"""The states of a problem with numbers.

The search's own states are doubles, and lack the values that no condition reads. So stepping is
done on the lifted model, and only what a search hands to a caller's heuristic has those limits.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple, cast

from goalward.api.states.atoms import read_call
from goalward.api.states.lifted_steps import LiftedStepper, running_totals
from goalward.api.states.state import Space, State, Step, StepError, unpickled_state
from goalward.api.states.values import Value
from goalward.explain.wording import show_assignment, variable_values
from goalward.frontend.limits import MAX_VALUE_BITS
from goalward.frontend.model import TOTAL_TIME, Action, Arguments, Condition, Number, Problem, exact
from goalward.frontend.printing import show_call
from goalward.frontend.walking import updates_of
from goalward.plans.plan import Plan
from goalward.task.grid import as_double
from goalward.task.names import Call
from goalward.task.task import Task
from goalward.validation.simulation import Difference, GroundAtom, GroundValue, ground
from goalward.validation.updates import TooLarge


class Origin(NamedTuple):
    """What a state lacks because it, or one before it, came from a search."""

    is_partial: bool = False  # it has only the values that the search keeps
    is_rounded: bool = False


class NumericSpace(Space):
    def __init__(self, problem: Problem, task: Task) -> None:
        super().__init__(problem, task)
        self.lifted = LiftedStepper(problem)
        self.running_totals = running_totals(problem)
        self.is_dropped = cache(self._is_dropped)  # type: ignore[method-assign]
        self.variables = set(task.numbers.names if task.numbers else ())

    def initial(self) -> "NumericState":
        return NumericState(self, frozenset(), Origin())

    def state(self, words: bytes, is_exact: bool) -> "NumericState":
        with self.lock:
            facts, doubles = self.stepper.facts(words), self.stepper.values(words)
        flipped = filter(None, map(self.fluents.get, self.first_facts.symmetric_difference(facts)))
        difference: set[GroundAtom | GroundValue] = set(map(self.atoms.__getitem__, flipped))
        for (name, args), value in variable_values(self.transitions, doubles, is_exact).items():
            difference.add((name, args, _as_exact(value)))
            if (first := self.first_value(name, args)) is not None:
                difference ^= {(name, args, first)}
        state = NumericState(self, frozenset(difference), Origin(True, not is_exact))
        state._words = words
        return state

    def unpickled(self, *parts: Any) -> "NumericState":
        return NumericState(self, *parts)

    def follow(self, plan: Plan) -> Iterator[Step]:
        """Where actions share a name, the cheapest reading of the steps that reaches the goal."""
        spent: dict[State, Value] = {self.initial(): 0}
        layers = []  # by step and by state after it: the state before, and the step
        for call in plan.steps:
            layer: dict[State, tuple[State, Step]] = {}
            before, spent = spent, {}
            for state, cost in before.items():
                for step in cast(NumericState, state)._steps_named(call):
                    if cost + step.cost < spent.get(step.state, math.inf):
                        spent[step.state], layer[step.state] = cost + step.cost, (state, step)
            layers.append(layer)
        state = min((state for state in spent if state.is_goal), key=spent.__getitem__)
        steps = []
        for layer in reversed(layers):
            state, step = layer[state]
            steps.append(step)
        return reversed(steps)

    def first_value(self, name: str, args: Arguments) -> Number | None:
        return 0 if name == TOTAL_TIME else self.problem.values.get(name, {}).get(args)

    def _is_dropped(self, term: str) -> bool:
        """Whether a search changes it without keeping its value."""
        name, args = call = read_call(term)
        if name not in self.updated or call in self.variables:
            return False
        return any(
            tuple(arg if is_given else None for arg, is_given in zip(args, given, strict=True))
            in targets
            for given, targets in self._targets[name].items()
        )

    @cached_property
    def _targets(self) -> dict[str, dict[tuple[bool, ...], set[tuple[str | None, ...]]]]:
        """By function, what the ground actions update. None stands for a quantified argument."""
        schemas = defaultdict(list)
        for schema in self.problem.domain.actions:
            variables = [name for name, _ in schema.parameters]
            schemas[schema.name, len(variables)].append((variables, updates_of([schema])))
        targets: dict[str, dict[tuple[bool, ...], set[tuple[str | None, ...]]]]
        targets = defaultdict(lambda: defaultdict(set))
        for name, values in map(self.task.action, range(self.task.n_actions)):
            for variables, updates in schemas[name, len(values)]:
                for update in updates:
                    terms = ground(update.target, dict(zip(variables, values, strict=True)))
                    given = tuple(term[0] != "?" for term in terms)
                    row = tuple(None if term[0] == "?" else term for term in terms)
                    targets[update.target.name][given].add(row)
        return targets


class NumericState(State):
    __slots__ = ("_difference", "_key", "_origin")
    _space: NumericSpace

    def __init__(self, space: NumericSpace, difference: Difference, origin: Origin) -> None:
        super().__init__(space, b"")
        self._difference, self._origin = difference, origin
        self._key: Difference | None = None

    @property
    def facts(self) -> frozenset[str]:
        values = (show_assignment(term, value) for term, value in self.values.items())
        return self._space.constant.union(self._true_fluents(), values)

    @property
    def is_goal(self) -> bool:
        return self._space.lifted.is_goal(self._difference)

    def successors(self) -> list[Step]:
        return self._steps(self._space.lifted.actions)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled_state, (self.task, self._difference, self._origin)

    def __repr__(self) -> str:
        values, updated = self.values.items(), self._space.updated
        shown = [show_assignment(term, v) for term, v in values if read_call(term).name in updated]
        return f"<State {' '.join([*sorted(self._true_fluents()), *shown])}>"

    def _identity(self) -> Difference:
        if self._key is None:
            totals = self._space.running_totals
            self._key = frozenset(f for f in self._difference if len(f) == 2 or f[0] not in totals)
        return self._key

    @property
    def _is_exact(self) -> bool:
        return not self._origin.is_rounded and self._space.transitions.is_exact

    def _packed_for(self, space: Space) -> bytes:
        if self._words and space.task is self._space.task:
            return self._words
        numbers = space.task.numbers
        values = dict(zip(numbers.names, numbers.initial, strict=True)) if numbers else {}
        for name, args, value in self._changed(with_time=True):
            if (name, args) in values:
                values[name, args] = value
        pairs = zip(values.values(), space.packer.scales, strict=True)
        doubles = [as_double(value and value * scale) for value, scale in pairs]
        return space.packer.pack(self._space.first_fluents ^ self._true_fluents(), doubles)

    def _steps(self, actions: Iterable[Action], given: Arguments = ()) -> list[Step]:
        space, origin = self._space, self._origin
        try:
            found = space.lifted.successors(self._difference, actions, given)
        except TooLarge as term:
            raise StepError(f"the value of {term} would have over {MAX_VALUE_BITS} bits") from None
        cheapest: dict[tuple[str, State], Step] = {}  # of actions that share a name and an outcome
        for call, cost, difference in sorted(found, key=lambda each: (str(each[0]), each[1])):
            state = NumericState(space, difference, origin)
            step = Step(str(call), as_double(cost) if origin.is_rounded else cost, state)
            cheapest.setdefault((step.action, state), step)
        return list(cheapest.values())

    def _steps_named(self, wanted: Call) -> list[Step]:
        space = self._space
        named = (action for action in space.lifted.actions if action.name == wanted.name)
        steps = self._steps(named, tuple(wanted.arguments))
        return [step for step in steps if space.means(wanted, read_call(step.action))]

    def _outcomes(self, wanted: Call) -> set[State]:
        return {step.state for step in self._steps_named(wanted)}

    def _satisfies(self, comparison: Condition) -> bool:
        return self._space.lifted.holds(self._difference, comparison)

    def _true_fluents(self) -> frozenset[str]:
        if self._changing is None:
            flipped = (show_call(*fact) for fact in self._difference if len(fact) == 2)
            self._changing = self._space.first_fluents.symmetric_difference(flipped)
        return self._changing

    def _changed(self, with_time: bool = False) -> Iterator[GroundValue]:
        for fact in self._difference:
            is_value = len(fact) == 3 and (with_time or fact[0] != TOTAL_TIME)
            if is_value and fact[-1] != self._space.first_value(fact[0], fact[1]):
                yield cast(GroundValue, fact)

    def _changed_values(self) -> Mapping[str, Value]:
        values = {show_call(n, args): v for n, args, v in self._changed()}
        if self._origin.is_partial:
            values = {term: value for term, value in values.items() if not self._lacks(term)}
        if not self._origin.is_rounded:
            return values
        first = self._space.first_values  # what seems to have its first value may be rounded too
        kept = {term: first[term] for term in map(str, self._space.variables) if term in first}
        return {term: as_double(value) for term, value in (kept | values).items()}

    def _lacks(self, term: str) -> bool:
        return self._origin.is_partial and self._space.is_dropped(term)

    def _problem(self) -> Problem:
        values = {name: dict(table) for name, table in self._space.problem.values.items()}
        for name, args, value in self._changed():
            values.setdefault(name, {})[args] = value
        return super()._problem()._replace(values=values)

    def _exact_problem(self) -> Problem:
        if self._origin.is_rounded:
            raise ValueError(
                "the search has rounded this state's values, so no task can start here"
            )
        return self._problem()


def _as_exact(value: Value) -> Number:
    """A double that has overflowed becomes the largest there is."""
    if not isinstance(value, float):
        return value
    return exact(Fraction(repr(max(-sys.float_info.max, min(value, sys.float_info.max)))))
