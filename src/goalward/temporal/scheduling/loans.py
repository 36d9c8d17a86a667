"""How much of a pool a ground action takes."""

import math
from collections.abc import Mapping

from goalward.frontend.model import Arguments, Comparison
from goalward.temporal.compiling.pools import Loan
from goalward.temporal.scheduling.ticks import NOISE, Values, evaluate


def load_and_room(loan: Loan, binding: Mapping[str, str], values: Values) -> tuple[float, float]:
    """What the loan takes, and how much others may have taken without breaking its conditions."""
    load = max(evaluate(loan.update.amount, binding, values), 0)
    rooms = [_room(each, loan, binding, values) for each in loan.before]
    rooms += [_room(each, loan, binding, values) - load for each in loan.during]
    return load, min(rooms)


def _room(limit: Comparison, loan: Loan, binding: Mapping[str, str], values: Values) -> float:
    """The inequality is taken to be linear. If it is not, the validator may reject the plan."""
    target, sign = loan.update.target, 1 if loan.update.kind == "increase" else -1

    def margin(taken: int) -> float:
        def shifted(name: str, objects: Arguments) -> float:
            return values(name, objects) + (sign * taken if name == target.name else 0)

        gap = evaluate(limit.left, binding, shifted) - evaluate(limit.right, binding, shifted)
        return gap if limit.operator[0] == ">" else -gap

    slope = margin(0) - margin(1)
    if slope <= 0:
        return math.inf
    return margin(0) / slope - (0 if limit.operator.endswith("=") else 10 * NOISE)
