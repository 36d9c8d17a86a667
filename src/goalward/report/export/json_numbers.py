"""The numeric part of an exported task, as the fields of its JSON."""

from fractions import Fraction

from goalward.frontend.model import Number, exact
from goalward.frontend.printing import show_number
from goalward.report.export.names import numbered_variables
from goalward.support.buffers import Ints
from goalward.task.numbers import COST, Numbers, Ratio, Sign
from goalward.task.polynomials import Polynomial
from goalward.task.task import Task

TESTS = {Sign.NONNEGATIVE: ">= 0", Sign.POSITIVE: "> 0", Sign.DEFINED: "defined"}


def exactly(number: Number) -> Number | str:
    """One that has no exact decimal is a string, such as "1/3"."""
    is_decimal = number.denominator == 1 or Fraction(show_number(number)) == number
    return exact(number) if is_decimal else str(number)


def numeric_fields(task: Task, fact_number: Ints) -> dict[str, object]:
    """A task without numbers has the same keys."""
    numbers: Numbers = task.numbers or Numbers((), (), (), ())
    names, originals = numbered_variables(task)
    place = {variable: number for number, variable in enumerate(originals)}

    def terms(polynomial: Polynomial) -> list[dict[str, object]]:
        return [
            {"factor": exactly(factor), "variables": sorted(map(place.__getitem__, monomial))}
            for monomial, factor in polynomial
        ]

    def quotient(ratio: Ratio) -> dict[str, object]:
        return {"numerator": terms(ratio.numerator), "denominator": terms(ratio.denominator)}

    initial = (numbers.initial[variable] for variable in originals)
    constraints = ((f, numbers.constraints[c]) for f, c in enumerate(task.constraint) if c >= 0)
    return {
        "variables": (
            {"name": name, "initial": None if value is None else exactly(value)}
            for name, value in zip(names, initial, strict=True)
        ),
        "comparisons": (
            {"fact": fact_number[fact], "polynomial": terms(polynomial), "is": TESTS[sign]}
            for fact, (polynomial, sign) in constraints
        ),
        "updates": (
            {
                "kind": "cost" if variable == COST else "increase" if is_additive else "assign",
                "variable": place.get(variable),
                **quotient(amount),
            }
            for variable, amount, is_additive in numbers.updates
        ),
        "objective": numbers.objective and quotient(numbers.objective),
    }
