"""The values of functions in a state, as callers read them."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from goalward.api.states.atoms import check_term, read_call
from goalward.frontend.model import Number, Problem
from goalward.frontend.printing import show_call

Value = Number | float  # a float has been rounded by a search


def initial_values(problem: Problem) -> dict[str, Number]:
    return {
        show_call(name, row): value
        for name, table in problem.values.items()
        for row, value in table.items()
    }


class Values(Mapping[str, Value]):
    """From a term such as "(fuel t1)" to its value. A missing key's KeyError says why."""

    def __init__(
        self,
        problem: Problem,
        first: Mapping[str, Value],
        changed: Mapping[str, Value],
        is_unknown: Callable[[str], bool],
    ) -> None:
        self._problem, self._first, self._changed = problem, first, changed
        self._is_unknown = is_unknown

    def __getitem__(self, term: str) -> Value:
        if term in self._changed:
            return self._changed[term]
        if term not in self._first:
            try:
                call = read_call(term)
                check_term(self._problem, call)
            except ValueError as error:
                raise KeyError(str(error)) from None
            if str(call) != term:
                return self[str(call)]
        if self._is_unknown(term):
            raise KeyError(not_kept(term))
        if term not in self._first:
            raise KeyError(f"{term} has no value in this state")
        return self._first[term]

    def __iter__(self) -> Iterator[str]:
        known = (term for term in self._first if not self._is_unknown(term))
        return iter(sorted(set(chain(self._changed, known))))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self.items()))


def not_kept(term: str) -> str:
    return f"this state does not keep {term}, as no condition that matters reads it"
