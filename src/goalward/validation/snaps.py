"""The starts, ends and invariants of actions, each as an instant action that a simulation takes."""

from collections.abc import Iterable
from typing import NamedTuple

from goalward.frontend.model import (
    Action,
    And,
    Arguments,
    Atom,
    Comparison,
    Condition,
    DurativeAction,
    Effect,
    Forall,
    Number,
    Parameter,
)
from goalward.validation.arithmetic import UNDEFINED, evaluator
from goalward.validation.footprints import Fluents, Reads, Use
from goalward.validation.formulas import Frame
from goalward.validation.simulation import Simulation
from goalward.validation.timeline import TOLERANCE

TRUE = And(())


class When:
    """Finds the values of an effect's parameters for which it fires."""

    def __init__(self, fluents: Fluents, action: Action, effect: Effect) -> None:
        own, condition = effect.parameters, effect.condition
        witness = Atom("", tuple(name for name, _ in own), action.position)
        self._probe = action._replace(effects=(Effect(own, condition, (witness,), ()),))
        amounts = [update.amount for update in effect.updates]
        self.reads = Reads(fluents, action.parameters + own, condition, amounts)
        self.might_read = Reads(fluents, action.parameters, Forall(own, condition))

    def firings(self, simulation: Simulation, args: Arguments) -> set[Arguments]:
        """Each is `args` followed by those values."""
        witnesses, _ = simulation.fire(self._probe, args, {})
        return {args + own for _, own in witnesses}


class SnapAction:
    """An instant action, with the bounds that it puts on a duration."""

    def __init__(
        self,
        fluents: Fluents,
        action: Action,
        bounds: Iterable[Comparison] = (),
        also_tests: Iterable[Condition] = (),
    ) -> None:
        self.action = action
        frame = Frame()
        scope, tables = frame.declare(action.parameters), fluents.database.tables
        self._values = frame.values
        self._bounds = [
            (bound, evaluator(frame.expression(bound.right, scope), tables, frame.values))
            for bound in bounds
        ]
        expressions = [bound.right for bound, _ in self._bounds]
        self.whens: list[When] = []
        for effect in action.effects:
            if not effect.parameters and effect.condition == TRUE:
                expressions += [update.amount for update in effect.updates]
            elif (when := When(fluents, action, effect)).reads:
                self.whens.append(when)
        tested = And((action.precondition, *also_tests))
        self._reads = Reads(fluents, action.parameters, tested, expressions)

    def reads(self, simulation: Simulation, args: Arguments) -> list[Use]:
        """In the simulation's state, where a conditional effect counts only if it fires."""
        uses = self._reads(args)
        for when in self.whens:
            for firing in when.firings(simulation, args):
                uses += when.reads(firing)
        return uses

    def broken_bound(self, args: Arguments, duration: Number) -> Comparison | None:
        for bound, evaluate in self._bounds:
            self._values[: len(args)] = args
            try:
                if not _meets(duration, bound.operator, evaluate()):
                    return bound
            except UNDEFINED:
                return bound
        return None

    def binding(self, args: Arguments) -> dict[str, str]:
        return dict(zip((name for name, _ in self.action.parameters), args, strict=False))


def _meets(duration: Number, operator: str, bound: Number) -> bool:
    if duration == bound:
        return True
    if operator == "=":
        return -TOLERANCE < duration - bound < TOLERANCE
    return (duration - bound if operator == "<=" else bound - duration) <= TOLERANCE


class Span(NamedTuple):
    """A spanning effect. `over_all` and `end` have its parameters after the action's."""

    at_start: When
    over_all: SnapAction
    end: SnapAction


class Schema(NamedTuple):
    action: Action | DurativeAction
    start: SnapAction
    invariant: SnapAction | None = None
    end: SnapAction | None = None  # None for an instant action
    spans: tuple[Span, ...] = ()


def durative_schema(fluents: Fluents, action: DurativeAction) -> Schema:
    def instant(
        condition: Condition, effects: tuple[Effect, ...] = (), own: tuple[Parameter, ...] = ()
    ) -> Action:
        return Action(action.name, action.parameters + own, condition, effects, action.position)

    spans, tested = [], []
    for at_start, over_all, effect in action.spanning:
        own = effect.parameters
        tested.append(Forall(own, at_start))
        spans.append(
            Span(
                When(fluents, instant(TRUE), Effect(own, at_start, (), ())),
                SnapAction(fluents, instant(over_all, (), own)),
                SnapAction(fluents, instant(TRUE, (effect._replace(parameters=()),), own)),
            )
        )
    start, end = action.start, action.end
    return Schema(
        action,
        SnapAction(fluents, instant(start.condition, start.effects), start.duration, tested),
        None if action.invariant == TRUE else SnapAction(fluents, instant(action.invariant)),
        SnapAction(fluents, instant(end.condition, end.effects), end.duration),
        tuple(spans),
    )
