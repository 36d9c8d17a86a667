"""Numeric fluents and expressions as PDDL text, whose :init has neither defaults nor fractions."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from goalward.up.initial_state import InitialState, Table
from goalward.up.names import PddlNames
from goalward.up.support import refusal
from goalward.up.text import MOST_DIGITS, Number, constant, decimal, form, quantified

# How many terms of one expression may be told apart into stated and default. Each doubles its text.
MOST_SPLITS = 3
MOST_LEVELS = 100  # the planner's limit on nesting

TermWriter = Callable[[Any], str]


class Case(NamedTuple):
    """Where the static `conditions` hold, some expressions are these `texts`."""

    conditions: tuple[str, ...]
    texts: list[str]


class Arithmetic:
    """A fluent that starts at a fraction such as 1/3 is the quotient of two functions.

    A static fluent with a default for many instances has a predicate for those that are stated.
    """

    def __init__(
        self,
        problem: Any,
        changing: Collection[Any],
        names: PddlNames,
        initial: InitialState,
        tick: Callable[[], None],
    ) -> None:
        self._names, self._initial, self._tick = names, initial, tick
        self._changing, self._decimal = changing, cache(decimal)
        self._tables: dict[Any, Table] = {}
        self._stated: dict[Any, str] = {}
        self._denominators: dict[Any, str] = {}
        self.is_exact = True
        unused = cache(problem.get_unused_fluents)  # by all but the costs
        for fluent in problem.fluents:
            if fluent.type.is_bool_type():
                continue
            table = initial.table(fluent, in_full=fluent in changing)
            fractions = [value for value in table.values() if not self._is_decimal(value)]
            if fractions:
                self._denominators[fluent] = names.invent(f"denominator of {fluent.name}")
            if any(_rounded(value) != value for value in fractions) and fluent in unused():
                self.is_exact = False
                table = Table({row: _rounded(v) for row, v in table.rows.items()}, table.rest)
            if table.rest is not None and table.rows:
                self._stated[fluent] = names.invent(f"stated {fluent.name}")
            self._tables[fluent] = table
        self.incomplete = {f for f, t in self._tables.items() if initial.has_gaps(f, t)}

    def cases(self, nodes: Sequence[Any], term: TermWriter) -> Iterator[Case]:
        """Exactly one of the cases holds. Mostly there is just one, without conditions."""
        is_stated: dict[str, bool] = {}

        def case() -> Case:
            texts = [self._expression(node, term, is_stated) for node in nodes]
            literals = (atom if holds else form("not", atom) for atom, holds in is_stated.items())
            return Case(tuple(literals), texts)

        yield case()  # this finds the atoms, and takes each to hold
        for values in product((True, False), repeat=len(is_stated)):
            if not all(values):
                is_stated.update(zip(list(is_stated), values, strict=True))
                yield case()

    def update(self, verb: str, target: Any, amount: str, term: TermWriter) -> str:
        fluent, terms = target.fluent(), list(map(term, target.args))
        if denominator := self._denominators.get(fluent):
            amount = form("*", amount, form(denominator, *terms))
        return form(verb, form(self._names.fluent(fluent), *terms), amount)

    def timed_value(self, target: Any, value: Number, term: TermWriter) -> str:
        """As :init sets an instance of a fluent that changes."""
        fluent, terms = target.fluent(), tuple(map(term, target.args))
        if fluent in self._denominators:
            value *= self._tables[fluent].rows.get(terms, 1).denominator
        if (text := self._decimal(value)) is None:
            raise refusal(f"a timed effect on fluent '{fluent.name}' must assign a decimal")
        return form("=", form(self._names.fluent(fluent), *terms), text)

    def violation(self, fluent: Any) -> str:
        """The condition that an instance of a fluent that changes is out of bounds."""
        signature = self._names.signature(fluent)
        value = self._value(fluent, tuple(signature), {})
        sides = {"<": fluent.type.lower_bound, ">": fluent.type.upper_bound}
        tests = [form(s, value, constant(bound)) for s, bound in sides.items() if bound is not None]
        return quantified("exists", list(signature.values()), form("or", *tests))

    def predicates(self) -> list[tuple[str, Any]]:
        """Each name, and the fluent whose parameters it has."""
        return [(name, fluent) for fluent, name in self._stated.items()]

    def functions(self) -> list[tuple[str, Any]]:
        own = [(self._names.fluent(fluent), fluent) for fluent in self._tables]
        return own + [(name, fluent) for fluent, name in self._denominators.items()]

    def facts(self) -> Iterator[str]:
        for fluent, (rows, _) in self._tables.items():
            function, stated = self._names.fluent(fluent), self._stated.get(fluent)
            denominator = self._denominators.get(fluent)
            for arguments, value in rows.items():
                self._tick()
                numerator = self._decimal(value.numerator if denominator else value)
                divisor = self._decimal(value.denominator)
                if numerator is None or divisor is None:
                    message = f"has more digits than the limit of {MOST_DIGITS}"
                    raise refusal(f"an initial value of fluent '{fluent.name}' {message}")
                yield form("=", form(function, *arguments), numerator)
                if denominator:
                    yield form("=", form(denominator, *arguments), divisor)
                if stated:
                    yield form(stated, *arguments)
            if denominator and fluent in self._changing:  # an effect may fill a gap
                for arguments in self._initial.instances(fluent):
                    if arguments not in rows:
                        yield form("=", form(denominator, *arguments), "1")

    def _is_decimal(self, value: Number) -> bool:
        self._tick()
        return self._decimal(value) is not None

    def _expression(
        self, node: Any, term: TermWriter, is_stated: dict[str, bool], depth: int = 0
    ) -> str:
        self._tick()
        if depth == MOST_LEVELS:
            raise refusal(f"an expression is nested deeper than the limit of {MOST_LEVELS} levels")
        if node.is_int_constant() or node.is_real_constant():
            return constant(node.constant_value())
        if node.is_fluent_exp():
            return self._value(node.fluent(), tuple(map(term, node.args)), is_stated)
        if node.is_div():
            return form("/", *(self._expression(a, term, is_stated, depth + 1) for a in node.args))
        if not (node.is_plus() or node.is_minus() or node.is_times()):
            raise refusal(f"'{node}' is not supported as a number")
        parts = []
        for operand, is_negated in self._operands(node):
            text = self._expression(operand, term, is_stated, depth + 1)
            parts.append(form("-", text) if is_negated else text)
        return form("*" if node.is_times() else "+", *parts)

    def _operands(self, node: Any) -> Iterator[tuple[Any, bool]]:
        """The terms of a sum or factors of a product. A chain of them counts as one node."""
        is_product, stack = node.is_times(), [(node, False)]
        while stack:
            self._tick()
            part, is_negated = stack.pop()
            if part.is_times() if is_product else part.is_plus():
                stack += [(each, is_negated) for each in reversed(part.args)]
            elif part.is_minus() and not is_product:
                stack += [(part.arg(1), not is_negated), (part.arg(0), is_negated)]
            else:
                yield part, is_negated

    def _value(self, fluent: Any, terms: tuple[str, ...], is_stated: dict[str, bool]) -> str:
        text = form(self._names.fluent(fluent), *terms)
        rows, rest = self._tables[fluent]
        if rest is not None:
            if not rows or not any(term.startswith("?") for term in terms):
                return constant(rows.get(terms, rest))
            atom = form(self._stated[fluent], *terms)
            if atom not in is_stated and len(is_stated) == MOST_SPLITS:
                self._spell_out(fluent, rest)
            elif not is_stated.setdefault(atom, True):
                return constant(rest)
        denominator = self._denominators.get(fluent)
        return form("/", text, form(denominator, *terms)) if denominator else text

    def _spell_out(self, fluent: Any, default: Number) -> None:
        """State every instance. What has been written about the fluent stays true."""
        rows = dict.fromkeys(self._initial.instances(fluent), default) | self._tables[fluent].rows
        self._tables[fluent] = Table(rows, None)


def _rounded(value: Number) -> Number:
    """The value itself, unless :init has no room for its denominator."""
    if value.denominator < 10**MOST_DIGITS:
        return value
    return Fraction(value).limit_denominator(10 ** (MOST_DIGITS // 2))
