"""A ground task's facts and costs, in the user's terms."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from goalward.frontend.model import Number, exact
from goalward.frontend.printing import series, show_number
from goalward.frontend.syntax.document import counted
from goalward.search.engine import DEAD_END
from goalward.states.successors import Transitions
from goalward.task.names import Call
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.task.grid import Grid

MOST_NAMED = 8


def atom_of(task: Task, fact: int) -> Call | None:
    """None for the facts that grounding makes up: negations and compound conditions."""
    literal = task.literal(fact)
    return literal.atom if literal and literal.positive else None


def atoms_of(task: Task, facts: Iterable[int]) -> tuple[str, ...]:
    """A state, without what is derived."""
    basic = (atom_of(task, fact) for fact in facts if fact < task.n_basic)
    return tuple(sorted(str(atom) for atom in basic if atom))


def variable_values(
    transitions: Transitions, doubles: Sequence[float], is_exact: bool = True
) -> dict[Call, Number | float]:
    """Those of a state's numeric variables that have one. Floats, unless all was exact."""
    if not doubles:
        return {}
    names, scales = transitions.task.numbers.names, scales_of(transitions)
    values: dict[Call, Number | float] = {}
    for name, double, scale in zip(names, doubles, scales, strict=True):
        if is_exact and transitions.is_exact and not math.isnan(double):
            values[name] = int(double) if scale == 1 else exact(Fraction(int(double), scale))
        elif not math.isnan(double):
            values[name] = double / scale
    return values


def scales_of(transitions: Transitions) -> list[int]:
    """By numeric variable, what a state multiplies its value by."""
    return transitions.shared(_grid).scales if transitions.task.numbers else []


def _grid(transitions: Transitions) -> "Grid":
    from goalward.task.grid import Grid

    return Grid(transitions.task.numbers)


def show_assignment(term: object, value: Number | float) -> str:
    """As in :init. A value with no exact decimal is a quotient, and a rounded one is marked."""
    if isinstance(value, float):
        return f"(= {term} ~{value:.10g})"
    text = show_number(value)
    if type(value) is not int and Fraction(text) != value:
        text = f"(/ {show_number(value.numerator)} {show_number(value.denominator)})"
    return f"(= {term} {text})"


def in_units(task: Task, cost: int) -> Number | float:
    """The only float is the infinite value of a dead end."""
    return math.inf if cost == DEAD_END else exact(cost * task.cost_unit)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """In order, and of many only the first."""
    shown = sorted(names)
    if len(shown) > MOST_NAMED + 1:
        shown[MOST_NAMED:] = [counted(len(shown) - MOST_NAMED, "other")]
    return series(shown, conjunction)
