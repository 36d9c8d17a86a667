"""The library's time as PDDL's: durations, timed effects and goals, and the way back for schedules.

In PDDL, two events interfere if one changes what the other's condition mentions, true or not, and
the planner then keeps them apart. So a `mention` keeps apart what only the library wants apart.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from unified_planning.model import DurativeAction

from goalward.frontend.model import DURATION, Number, Problem
from goalward.frontend.printing import show_number
from goalward.frontend.schedule import TimedStep
from goalward.up.formulas import Formulas
from goalward.up.initial_state import constant_of
from goalward.up.names import PddlNames
from goalward.up.support import refusal
from goalward.up.text import constant, form, quantified
from goalward.validation.execution import Execution
from goalward.validation.schedules import validate_schedule

SEPARATION = Fraction(1, 1000)  # the planner's, and the grid that it rounds durations to
TIME_DIGITS = 6  # that the planner keeps of a timed literal's time


def at(time: str, parts: Iterable[str]) -> str:
    return form(time, form("and", *parts))


def mention(conditions: Sequence[str]) -> list[str]:
    """What always holds, but reads all that the conditions read."""
    return [form("or", "(and)", *conditions)] if conditions else []


class Timing:
    """The problem's epsilon, if it has one, becomes the planner's separation."""

    def __init__(
        self, problem: Any, names: PddlNames, formulas: Formulas, tick: Callable[[], None]
    ) -> None:
        self._problem, self._names, self._formulas, self._tick = problem, names, formulas, tick
        self.unit = (problem.epsilon or SEPARATION) / SEPARATION  # of PDDL's, in the library's
        self.is_rounded = not all(map(self._is_on_grid, self._times()))
        self.flags: list[str] = []  # new atoms, without arguments
        self.facts = [*self._timed_effects()]
        self.goals: list[str] = []
        self.until_the_end: list[str] = []  # conditions of every event of the problem's actions

    def _times(self) -> Iterator[Any]:
        problem, number = self._problem, self._problem.environment.expression_manager.auto_promote
        for action in problem.actions:
            if isinstance(action, DurativeAction):
                yield from (action.duration.lower, action.duration.upper)
        yield from number(timing.delay for timing in problem.timed_effects)
        yield from number(t.delay for each in problem.timed_goals for t in (each.lower, each.upper))

    def _is_on_grid(self, node: Any) -> bool:
        if not (node.is_constant() or node.type.is_int_type()):
            return False
        value = node.constant_value() if node.is_constant() else 1
        return bool(value % (self.unit * SEPARATION) == 0)

    def duration(self, interval: Any, lower: str, upper: str) -> str:
        """The constraint for the library's interval, whose bounds are these texts."""
        lower, upper = (form("/", bound, constant(self.unit)) for bound in (lower, upper))
        if interval.is_left_open():
            lower = form("+", lower, constant(SEPARATION))
        if interval.is_right_open():
            upper = form("-", upper, constant(SEPARATION))
        if lower == upper:
            return form("=", DURATION, lower)
        return form("and", form(">=", DURATION, lower), form("<=", DURATION, upper))

    def conditions(self, start: list[str], invariants: list[str], end: list[str]) -> str:
        """An invariant may begin or lapse at the very moment of a change, unless that may move."""
        margin = mention(invariants) if self.is_rounded else []
        timed = ("at start", start + margin), ("over all", invariants), ("at end", end + margin)
        return form("and", *(at(time, parts) for time, parts in timed))

    def writes(self, effects: Iterable[Any]) -> list[str]:
        """The library lets no two events assign one Boolean at once, even if they agree."""
        formulas = self._formulas
        atoms = [
            quantified("forall", formulas.typed(each.forall), formulas.literal(each.fluent, True))
            for each in effects
            if each.fluent.type.is_bool_type()
        ]
        return mention(list(dict.fromkeys(atoms)))

    def _timed_effects(self) -> Iterator[str]:
        for timing, effects in self._problem.timed_effects.items():
            if not timing.is_from_start() or timing.delay < 0:
                raise refusal(f"a timed effect at '{timing}' is not supported")
            for effect in (each for some in effects for each in some.expand_effect(self._problem)):
                self._tick()
                yield _timed(timing.delay / self.unit, self._assignment(effect))

    def _assignment(self, effect: Any) -> str:
        target, node = effect.fluent, effect.value.simplify()
        if effect.is_conditional() or not effect.is_assignment() or not node.is_constant():
            message = "a timed effect must assign a constant, without a condition"
            raise refusal(f"the timed effect '{effect}' is not supported: {message}")
        value = constant_of(target.fluent(), node, "is set to")
        if isinstance(value, bool):
            return self._formulas.literal(target, value)
        return self._formulas.arithmetic.timed_value(target, value, self._formulas.term)

    def watcher(self, interval: Any, goals: list[str]) -> str | None:
        """For timed goals, an action that must run throughout the interval, with them as invariant.

        The library reads a condition at some time in the state before that time's effects.
        """
        lower, upper = interval.lower, interval.upper
        if upper.is_from_end():
            self.goals += goals
        if any(t.delay if t.is_from_end() else t.delay < 0 for t in (lower, upper)):
            raise refusal(f"a timed goal in {interval} is not supported")
        if lower.is_from_end():
            return None
        last = max((timing.delay for timing in self._problem.timed_effects), default=0)
        first = lower.delay / self.unit
        last = max(lower.delay, last if upper.is_from_end() else upper.delay) / self.unit
        early, late, done = (
            self._flag(f"{word} {interval}") for word in ("before", "after", "met")
        )
        start = [early] if interval.is_left_open() else [early, *goals]
        self.facts += [early, _timed(first + SEPARATION, form("not", early))]
        self.facts.append(_timed(last - SEPARATION, late) if last > SEPARATION else late)
        self.goals.append(done)
        if upper.is_from_end():
            self.until_the_end.append(form("not", done))
        return form(
            *(":durative-action", self._names.invent(f"the goal in {interval}")),
            *(":duration", form(">=", DURATION, constant(SEPARATION))),
            *(":condition", self.conditions(start, goals, [late])),
            *(":effect", at("at end", [done])),
        )

    def _flag(self, meaning: str) -> str:
        self.flags.append(form(self._names.invent(meaning)))
        return self.flags[-1]


def _timed(time: Number, literal: str) -> str:
    return form("at", show_number(round(Fraction(time), TIME_DIGITS)), literal)


def with_exact_durations(problem: Problem, steps: list[TimedStep]) -> list[TimedStep] | None:
    """Each rounded duration moved into its bounds. None if the schedule is then not valid."""
    actions = {action.name: action for action in problem.domain.durative_actions}
    execution, exact = Execution(problem, steps), list(steps)
    for happening in execution.happenings:
        for index in (event.source for event in happening.events if event.kind == "start"):
            _, name, arguments, duration = steps[index]
            variables = (parameter.name for parameter in actions[name].parameters)
            binding = dict(zip(variables, arguments, strict=True))
            for bound in actions[name].start.duration:
                limit = execution.simulation.value(bound.right, binding)
                assert duration is not None
                assert limit is not None
                duration = duration if bound.operator == "<=" else max(duration, limit)
                duration = duration if bound.operator == ">=" else min(duration, limit)
            exact[index] = steps[index]._replace(duration=duration)
        execution.take(happening)
    return exact if exact == steps or validate_schedule(problem, exact).valid else None
