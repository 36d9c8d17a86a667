"""An action's conditions and effects, ground for the arguments of one step."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from goalward.explain.plan.conditions import TRUE, Ground, Quantity
from goalward.explain.plan.history import Fact
from goalward.explain.plan.relevance import has_numbers
from goalward.explain.plan.world import Grounder, World
from goalward.frontend.model import Action, And, Arguments, Atom, Effect
from goalward.validation.formulas import Formula, Frame, Junction, SlotLiteral
from goalward.validation.relations import picker
from goalward.validation.simulation import GroundAtom

Pickers = list[tuple[str, Callable[[list[str]], Arguments]]]


class GroundUpdate(NamedTuple):
    kind: str
    target: GroundAtom
    amount: Quantity


class GroundEffect(NamedTuple):
    fires: Ground
    stays_idle: Ground  # TRUE if it would do no harm
    adds: list[Fact]
    deletes: list[Fact]
    updates: list[GroundUpdate]
    has_numbers: bool


class Instance(NamedTuple):
    facts: list[Fact]  # of the precondition's plain literals, which hold in a valid plan
    rest: Ground  # of the precondition
    effects: list[GroundEffect]


class Schema:
    def __init__(self, world: World, action: Action) -> None:
        self._world = world
        frame = self._frame = Frame()
        scope = frame.declare(action.parameters)
        self._literals: Pickers = []
        rest = []
        for part in _conjuncts(frame.formula(action.precondition, scope)):
            if not isinstance(part, SlotLiteral) or part.predicate in world.problem.domain.strata:
                rest.append(part)
            elif part.predicate in world.predicates:
                self._literals.append((part.predicate, picker(part.slots)))
        self._rest = rest and world.grounder(Junction(frozenset(), tuple(rest), True), frame)
        self._effects = [_EffectSchema(world, frame, scope, each) for each in action.effects]

    def foresee(self, args: Arguments) -> None:
        """Tell the world what the step may do, given what the steps before it may have done."""
        self._frame.values[: len(args)] = args
        for effect in self._effects:
            effect.foresee()

    def instance(self, args: Arguments) -> Instance:
        values, fact = self._frame.values, self._world.fact
        values[: len(args)] = args
        return Instance(
            [fact(name, pick(values)) for name, pick in self._literals],
            self._rest() if self._rest else TRUE,
            [ground for effect in self._effects for ground in effect.instances()],
        )


class _EffectSchema:
    def __init__(
        self, world: World, frame: Frame, outer: Mapping[str, int], effect: Effect
    ) -> None:
        self._world, self._frame = world, frame
        own = frame.declare(effect.parameters)
        scope = {**outer, **own}

        def pickers(atoms: Iterable[Atom]) -> Pickers:
            return [(atom.predicate, picker(frame.slots(atom, scope))) for atom in atoms]

        self._adds, self._deletes = pickers(effect.adds), pickers(effect.deletes)
        self._updates = [
            (kind, target.name, picker(frame.slots(target, scope)), frame.expression(amount, scope))
            for kind, target, amount, _ in effect.updates
        ]
        self._has_numbers = has_numbers(effect)
        self._bindings: Callable[[], Iterable[None]] = lambda: (None,)
        self._fires: Grounder = lambda: TRUE
        self._stays_idle: Grounder = lambda: TRUE
        if own or effect.condition != And(()):
            true, false = (frame.formula(effect.condition, scope, sign) for sign in (True, False))
            self._bindings = world.bindings(true, list(own.values()), frame)
            self._fires = world.grounder(true, frame)
            if world.relevance.can_harm(effect):
                self._stays_idle = world.grounder(false, frame)

    def foresee(self) -> None:
        values = self._frame.values
        for _ in self._bindings():
            for name, pick in self._adds:
                self._world.may_add((name, pick(values)))
            for name, pick in self._deletes:
                self._world.may_delete((name, pick(values)))

    def instances(self) -> Iterator[GroundEffect]:
        world, frame, values = self._world, self._frame, self._frame.values
        for _ in self._bindings():
            yield GroundEffect(
                self._fires(),
                self._stays_idle(),
                [world.fact(name, pick(values)) for name, pick in self._adds],
                [world.fact(name, pick(values)) for name, pick in self._deletes],
                [
                    GroundUpdate(kind, (name, pick(values)), world.quantity(amount, frame))
                    for kind, name, pick, amount in self._updates
                ],
                self._has_numbers,
            )


def _conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Junction) and formula.needs_all:
        for part in formula.parts:
            yield from _conjuncts(part)
    else:
        yield formula
