"""Literals and rules with variables, in the form that compiled loops read."""

from collections.abc import Sequence

import cython
from cython.cimports.goalward.lifted.rules import Source
from cython.cimports.goalward.support.buffers import Ints


class Literal:
    def __init__(
        self, predicate: int, terms: Sequence[int], positive: cython.bint, source: Source
    ) -> None:
        self.predicate = predicate
        self.terms = Ints(terms)
        self.positive = positive
        self.source = source
        self.is_fixed = source == Source.STATIC or source == Source.EQUALITY
        self.variables = frozenset([term for term in terms if term >= 0])

    def negated(self) -> "Literal":
        return Literal(self.predicate, list(self.terms), not self.positive, self.source)

    def fixed(self) -> "Literal":
        copy: Literal = Literal(self.predicate, list(self.terms), self.positive, self.source)
        copy.is_fixed = True
        return copy


class Rule:
    """An action schema, one of its conditional effects, or a definition of a derived predicate.

    A conditional effect's first variables are those of its schema. A definition's are its head's.
    """

    def __init__(
        self, n_variables: int, conditions: list[Literal], effects: list[Literal], schema: int
    ) -> None:
        self.n_variables = n_variables
        self.conditions = conditions
        self.effects = effects
        self.schema = schema
