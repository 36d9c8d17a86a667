"""Conditions in the form that queries run on: negations pushed inwards, terms numbered.

Each variable and object of a condition has its own slot in a list of values. A universal
condition becomes a search for a counterexample. A comparison with an undefined side is neither
true nor false, so it is a counterexample both to itself and to its negation.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, assert_never

from goalward.frontend.model import (
    And,
    Atom,
    Comparison,
    Condition,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Number,
    Operation,
    Or,
    Parameter,
)
from goalward.frontend.walking import function_terms

Slots = frozenset[int]
SignedName = tuple[str, bool]  # a predicate, and whether it is to be true


class SlotLiteral(NamedTuple):
    free: Slots
    predicate: str
    slots: tuple[int, ...]
    positive: bool
    only_new: bool = False  # matches only the atoms that a round of derivation starts from


class SlotTerm(NamedTuple):
    name: str
    slots: tuple[int, ...]


class SlotOperation(NamedTuple):
    operator: str
    operands: tuple["SlotExpression", ...]


SlotExpression = Number | SlotTerm | SlotOperation


class SlotComparison(NamedTuple):
    free: Slots
    operator: str
    left: SlotExpression
    right: SlotExpression
    positive: bool
    or_undefined: bool  # it is also satisfied if a side is undefined


class Junction(NamedTuple):
    free: Slots
    parts: tuple["Formula", ...]
    needs_all: bool


class Quantifier(NamedTuple):
    """Whether some values of `variables` satisfy `part` or, if not `positive`, none do."""

    free: Slots
    variables: tuple[int, ...]
    part: "Formula"
    positive: bool


Formula = SlotLiteral | SlotComparison | Junction | Quantifier


class Frame:
    """The slots of one action, rule or goal."""

    def __init__(self) -> None:
        self.values: list[str] = []
        self.types: dict[int, tuple[str, ...]] = {}  # of the slots that are variables
        self._objects: dict[str, int] = {}

    def declare(self, parameters: Iterable[Parameter]) -> dict[str, int]:
        slots = {}
        for name, types in parameters:
            slots[name] = len(self.values)
            self.types[len(self.values)] = types
            self.values.append("")
        return slots

    def slot(self, name: str) -> int:
        """The slot that always holds this object."""
        if name not in self._objects:
            self._objects[name] = len(self.values)
            self.values.append(name)
        return self._objects[name]

    def slots(self, atom: Atom | FunctionTerm, scope: Mapping[str, int]) -> tuple[int, ...]:
        return tuple(scope[term] if term in scope else self.slot(term) for term in atom.args)

    def expression(self, expression: Expression, scope: Mapping[str, int]) -> SlotExpression:
        if isinstance(expression, FunctionTerm):
            return SlotTerm(expression.name, self.slots(expression, scope))
        if isinstance(expression, Operation):
            operands = tuple([self.expression(each, scope) for each in expression.operands])
            return SlotOperation(expression.operator, operands)
        return expression

    def undefined(self, condition: Condition, scope: Mapping[str, int]) -> Formula:
        """Satisfied where the condition is neither true nor false."""
        parts = tuple([self.formula(condition, scope, sign, True) for sign in (True, False)])
        return Junction(parts[0].free, parts, needs_all=True)

    def formula(
        self,
        condition: Condition,
        scope: Mapping[str, int],
        positive: bool = True,
        or_undefined: bool = False,
    ) -> Formula:
        """Satisfied where the condition is true or, if not `positive`, where it is false."""
        if isinstance(condition, Atom):
            slots = self.slots(condition, scope)
            free = frozenset(slot for slot in slots if slot in self.types)
            return SlotLiteral(free, condition.predicate, slots, positive)
        if isinstance(condition, Comparison):
            sides = condition.left, condition.right
            used = (slot for term in function_terms(*sides) for slot in self.slots(term, scope))
            free = frozenset(slot for slot in used if slot in self.types)
            left, right = (self.expression(side, scope) for side in sides)
            return SlotComparison(free, condition.operator, left, right, positive, or_undefined)
        if isinstance(condition, Not):
            return self.formula(condition.part, scope, not positive, or_undefined)
        if isinstance(condition, And | Or):
            parts = tuple(
                [self.formula(part, scope, positive, or_undefined) for part in condition.parts]
            )
            free = frozenset().union(*(part.free for part in parts))
            return Junction(free, parts, needs_all=isinstance(condition, And) == positive)
        if isinstance(condition, Exists | Forall):
            declared = self.declare(condition.parameters)
            existential = isinstance(condition, Exists)
            counts_undefined = or_undefined if existential == positive else not or_undefined
            part = self.formula(
                condition.part, {**scope, **declared}, existential, counts_undefined
            )
            variables = tuple(declared.values())
            free = part.free.difference(variables)
            return Quantifier(free, variables, part, existential == positive)
        assert_never(condition)


def incremental_forms(formula: Formula, changed: SignedName) -> list[Formula]:
    """Formulas that together find whatever rests on one of the newest literals of this kind."""
    if isinstance(formula, Junction):
        forms = []
        for index, part in enumerate(formula.parts):
            for form in incremental_forms(part, changed):
                if formula.needs_all:
                    others = formula.parts[:index] + formula.parts[index + 1 :]
                    form = formula._replace(parts=(form, *others))
                forms.append(form)
        return forms
    if isinstance(formula, Quantifier) and formula.positive:
        return [formula._replace(part=form) for form in incremental_forms(formula.part, changed)]
    newest = [each._replace(positive=True, only_new=True) for each in _literals(formula, changed)]
    if not isinstance(formula, Quantifier):
        return [*newest]
    # A "for all" must be tested whole, but only where it mentions such a literal.
    mentions = [
        Quantifier(each.free & formula.free, tuple(each.free - formula.free), each, True)
        for each in newest
    ]
    return [Junction(formula.free, (mention, formula), needs_all=True) for mention in mentions]


def _literals(formula: Formula, wanted: SignedName) -> Iterator[SlotLiteral]:
    name, sign = wanted
    if isinstance(formula, SlotLiteral) and (formula.predicate, formula.positive) == wanted:
        yield formula
    elif isinstance(formula, Quantifier):
        yield from _literals(formula.part, (name, sign == formula.positive))
    elif isinstance(formula, Junction):
        for part in formula.parts:
            yield from _literals(part, wanted)
