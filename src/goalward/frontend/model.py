"""The lifted model: a domain and a problem that have passed every check.

Names are lower case. A term is a variable if it starts with "?", else an object. Every
collection keeps the order of the file, so that the same input gives the same output.
"""

from fractions import Fraction
from typing import NamedTuple

from goalward.frontend.diagnostics import Diagnostic

EQUALS = "="
ROOT_TYPE = "object"
TOTAL_COST = "total-cost"
TOTAL_TIME = "TOTAL-TIME"  # in capitals, as a domain may have a function total-time of its own
DURATION = "?duration"  # a function without arguments, within a durative action
ADDITIVE = ("increase", "decrease")  # the updates of which several may change one value at once

Number = int | Fraction
Arguments = tuple[str, ...]


def exact(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else Fraction(number)


class Position(NamedTuple):
    file: str
    line: int
    column: int


class Parameter(NamedTuple):
    name: str
    types: tuple[str, ...]  # several for (either ...)


class _Syntax:
    """A node of a condition or an expression, compared and shown by its slots.

    These are no dataclasses, as making those would take a tenth of a small task's whole run.
    """

    __slots__: tuple[str, ...] = ()

    def _values(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in self.__slots__)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._values()))})"


class Atom(_Syntax):
    """A predicate or EQUALS, applied to terms."""

    __slots__ = ("predicate", "args", "position")  # noqa: RUF023

    def __init__(self, predicate: str, args: Arguments, position: Position) -> None:
        self.predicate, self.args, self.position = predicate, args, position


class FunctionTerm(_Syntax):
    """A function applied to terms."""

    __slots__ = ("name", "args", "position")  # noqa: RUF023

    def __init__(self, name: str, args: Arguments, position: Position) -> None:
        self.name, self.args, self.position = name, args, position


class Operation(_Syntax):
    """Arithmetic: + and * have two operands or more, - has one or two, and / has two."""

    __slots__ = ("operator", "operands")  # noqa: RUF023

    def __init__(self, operator: str, operands: tuple["Expression", ...]) -> None:
        self.operator, self.operands = operator, operands


Expression = Number | FunctionTerm | Operation


class Comparison(_Syntax):
    """Its operator is one of < <= = >= >. With an undefined side it is neither true nor false."""

    __slots__ = ("operator", "left", "right", "position")  # noqa: RUF023

    def __init__(
        self, operator: str, left: Expression, right: Expression, position: Position
    ) -> None:
        self.operator, self.left, self.right, self.position = operator, left, right, position


class Not(_Syntax):
    __slots__ = ("part",)

    def __init__(self, part: "Condition") -> None:
        self.part = part


class And(_Syntax):
    __slots__ = ("parts",)

    def __init__(self, parts: tuple["Condition", ...]) -> None:
        self.parts = parts


class Or(_Syntax):
    """Also stands for (imply a b), as (or (not a) b)."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple["Condition", ...]) -> None:
        self.parts = parts


class Exists(_Syntax):
    """Its variables may shadow those of an enclosing scope, as may those of Forall."""

    __slots__ = ("parameters", "part")

    def __init__(self, parameters: tuple[Parameter, ...], part: "Condition") -> None:
        self.parameters, self.part = parameters, part


class Forall(_Syntax):
    __slots__ = ("parameters", "part")

    def __init__(self, parameters: tuple[Parameter, ...], part: "Condition") -> None:
        self.parameters, self.part = parameters, part


Condition = Atom | Comparison | Not | And | Or | Exists | Forall


class Update(NamedTuple):
    """A numeric effect. Its amount is read in the state before the action."""

    kind: str  # increase, decrease, assign, scale-up or scale-down
    target: FunctionTerm
    amount: Expression
    position: Position


class Effect(NamedTuple):
    """For all `parameters`, when `condition` holds before the action: delete, then add.

    Nested forall and when are flattened into this form. The parameters' names differ from each
    other and from the action's. A plain effect has no parameters and the condition And(()).
    """

    parameters: tuple[Parameter, ...]
    condition: Condition
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]
    updates: tuple[Update, ...] = ()


class Action(NamedTuple):
    name: str  # which several may share
    parameters: tuple[Parameter, ...]
    precondition: Condition
    effects: tuple[Effect, ...]
    position: Position
    n_vars: int = 0  # the last parameters, which come from :vars


class Snap(NamedTuple):
    """The start or the end of a durative action. It happens at an instant, like an Action."""

    duration: tuple[Comparison, ...]  # each is DURATION, then <= or = or >=, then a bound
    condition: Condition
    effects: tuple[Effect, ...]


class SpanningEffect(NamedTuple):
    """An effect at the end that also has conditions before the end. Its parameters bind in all."""

    at_start: Condition
    over_all: Condition
    effect: Effect


class DurativeAction(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    start: Snap
    invariant: Condition  # holds between the start and the end, but not at either
    end: Snap
    position: Position
    spanning: tuple[SpanningEffect, ...] = ()


class Axiom(NamedTuple):
    """One (:derived ...) rule. Its parameters are distinct variables."""

    predicate: str
    parameters: tuple[Parameter, ...]
    condition: Condition
    position: Position


class Domain(NamedTuple):
    name: str
    supertypes: dict[str, tuple[str, ...]]  # each type's ancestors, itself included
    constants: dict[str, tuple[str, ...]]  # each constant's declared types
    predicates: dict[str, tuple[Parameter, ...]]  # derived ones included
    functions: dict[str, tuple[Parameter, ...]]
    actions: tuple[Action, ...]
    axioms: tuple[Axiom, ...]
    # Each derived predicate's stratum, from 0: above all that it negates, not below any it uses.
    strata: dict[str, int]
    declares_types: bool  # in a :types section
    borrowed: dict[str, Diagnostic]  # objects left for the problem to declare, and where each is
    durative_actions: tuple[DurativeAction, ...] = ()


class Metric(NamedTuple):
    """In its expression, TOTAL_TIME is the makespan or, without time, the number of steps."""

    expression: Expression
    maximises: bool
    position: Position


class TimedEffect(NamedTuple):
    """A timed initial literal or value: one add, delete or assignment of a number."""

    time: Number
    effect: Effect
    position: Position


class Problem(NamedTuple):
    name: str
    domain: Domain
    objects: dict[str, tuple[str, ...]]  # each object's declared types; constants come first
    members: dict[str, tuple[str, ...]]  # each type's objects, those of its subtypes included
    init: dict[str, list[Arguments]]  # by predicate, without repeats; may lack a predicate
    values: dict[str, dict[Arguments, Number]]  # by function; any other value is undefined
    goal: Condition
    metric: Metric | None  # without one, a plan costs its number of steps
    timed: tuple[TimedEffect, ...] = ()  # by time

    @property
    def is_temporal(self) -> bool:
        return bool(self.domain.durative_actions or self.timed)
