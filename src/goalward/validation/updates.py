"""The numeric effects of a step: the values that they lead to, or why they cannot be applied."""

import operator
from collections.abc import Callable, Mapping

from goalward.frontend.limits import MAX_VALUE_BITS
from goalward.frontend.model import ADDITIVE, Arguments, Condition, Number, Update, exact
from goalward.frontend.printing import show_call
from goalward.validation.arithmetic import UNDEFINED, Tables, divide, evaluator
from goalward.validation.formulas import Frame
from goalward.validation.relations import picker

NewValues = dict[tuple[str, Arguments], tuple[Number, Update]]  # each with an update that made it

CHANGES: dict[str, Callable[[Number, Number], Number]] = {
    "increase": operator.add,
    "decrease": operator.sub,
    "scale-up": operator.mul,
    "scale-down": divide,
}


class UndefinedEffect(Exception):
    """An update, or the condition of a `when`, needs a missing value or divides by zero."""

    def __init__(self, part: Update | Condition, scope: Mapping[str, int], frame: Frame) -> None:
        super().__init__()
        self.part = part
        self.binding = {name: frame.values[slot] for name, slot in scope.items()}


class Conflict(Exception):
    """Two updates change one value, and do not add up."""


class TooLarge(Exception):
    """Squaring a value at each step would soon fill any memory."""


class Updater:
    def __init__(
        self, update: Update, scope: Mapping[str, int], frame: Frame, tables: Tables
    ) -> None:
        self.update, self.scope, self.frame = update, scope, frame
        self.name = update.target.name
        self.table = tables[self.name]
        self.pick = picker(frame.slots(update.target, scope))
        self.amount = evaluator(frame.expression(update.amount, scope), tables, frame.values)
        self.change = CHANGES.get(update.kind)

    def fire(self, new: NewValues) -> None:
        """Adds to `new`. The state stays as it is, for the other effects to read."""
        update, row = self.update, self.pick(self.frame.values)
        key = self.name, row
        earlier = new.get(key)
        if earlier and not (earlier[1].kind in ADDITIVE and update.kind in ADDITIVE):
            raise Conflict(_both_change(earlier[1], update, show_call(*key)))
        try:
            value = self.amount()
            if self.change:
                value = self.change(earlier[0] if earlier else self.table[row], value)
        except UNDEFINED:
            raise UndefinedEffect(update, self.scope, self.frame) from None
        if type(value) is int:
            bits = value.bit_length()
        else:
            bits = max(value.numerator.bit_length(), value.denominator.bit_length())
            value = exact(value)
        if bits > MAX_VALUE_BITS:
            raise TooLarge(show_call(*key))
        new[key] = value, update


def _both_change(first: Update, second: Update, target: str) -> str:
    one, other = (f"the '{each.kind}' of line {each.position.line}" for each in (first, second))
    if first is second:
        return f"{one} changes {target} more than once"
    return f"{one} and {other} both change {target}"
