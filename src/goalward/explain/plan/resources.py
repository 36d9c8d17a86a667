"""Which updates of a variable a bound relies on, and which must wait for it.

A bound's slack is spent on doing without earlier updates that helped it, the latest first, and
then on letting later updates that harm it come first. So an ample resource orders nothing.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from goalward.explain.plan.history import DOWN, START, UP, Bound, Drift, Variable
from goalward.explain.plan.order import Precedences
from goalward.frontend.model import Number
from goalward.validation.arithmetic import divide

# If waiting for at most so many helpers lets all that draw on a resource go in any order, they
# wait. With more, the pairs would grow as the square of the plan's length.
MOST_SHARED_HELPERS = 32


class Supply(NamedTuple):
    """What a bound needs of one variable: an assignment, and some of the updates after it."""

    variable: Variable
    assignment: int  # START for the initial value
    drift: Drift
    first: int  # the drift's events from here
    end: int  # up to here


class _Term:
    """One variable of a bound, as its reader sees it.

    The helps from `first_help` to `end_help` came since the last assignment. The harms from
    `first_harm` to `end_harm` will come before the next.
    """

    def __init__(self, variable: Variable, weight: Number, reader: int) -> None:
        way = UP if weight > 0 else DOWN
        self.variable, self.weight = variable, way * weight
        helps, harms = self.helps, self.harms = variable.drifts[way], variable.drifts[-way]
        assignments = variable.assignments
        following = bisect_left(assignments, reader)
        self.first_help = bisect_right(helps.events, assignments[following - 1])
        self.end_help = bisect_left(helps.events, reader)
        self.end_harm = len(harms.events)
        if following < len(assignments):
            self.end_harm = bisect_left(harms.events, assignments[following])
        self.first_harm = min(bisect_right(harms.events, reader), self.end_harm)

    def help_from(self, index: int) -> Number:
        totals = self.helps.totals
        return self.weight * (totals[self.end_help] - totals[index])

    def harm_until(self, index: int) -> Number:
        totals = self.harms.totals
        return self.weight * (totals[index] - totals[self.first_harm])

    def fewest_helps(self, slack: Number, is_strict: bool, least: int) -> int:
        """The helps from this index on can be done without."""
        totals, search = self.helps.totals, bisect_right if is_strict else bisect_left
        return search(totals, totals[self.end_help] - self._scaled(slack), least, self.end_help)

    def most_harms(self, slack: Number, is_strict: bool) -> int:
        """The harms before this index may come early."""
        totals, search = self.harms.totals, bisect_left if is_strict else bisect_right
        most = totals[self.first_harm] + self._scaled(slack)
        return search(totals, most, self.first_harm + 1, self.end_harm + 1) - 1

    def _scaled(self, slack: Number) -> Number:
        return slack if self.weight == 1 else divide(slack, self.weight)


class Resources:
    """Give it each bound, and then let it `constrain` the order."""

    def __init__(self) -> None:
        # By a drift, and by where the stretch between two assignments begins or ends in it.
        self._waiting: defaultdict[tuple[Drift, int], list[tuple[int, int]]] = defaultdict(list)
        self._leading: defaultdict[tuple[Drift, int], list[tuple[int, int]]] = defaultdict(list)

    def rely(self, bound: Bound, reader: int) -> list[Supply]:
        terms = [_Term(variable, weight, reader) for variable, weight in bound.terms]
        supplies = list(_supplies(terms, bound, reader))
        kept = [max(each.end, term.first_help) for term, each in zip(terms, supplies, strict=True)]
        kept = _to_free_all_harms(terms, bound, kept) or kept
        slack = bound.slack - sum(map(_Term.help_from, terms, kept))
        for term, end in zip(terms, kept, strict=True):
            term.variable.readers.append(reader)
            if end > term.first_help:
                self._waiting[term.helps, term.first_help].append((end - term.first_help, reader))
            index = term.most_harms(slack, bound.is_strict)
            slack -= term.harm_until(index)
            if index < term.end_harm:
                self._leading[term.harms, term.end_harm].append((index, reader))
        return supplies if bound.is_needed else []

    def constrain(self, order: Precedences, variables: Iterable[Variable]) -> None:
        for (drift, first), waiting in self._waiting.items():
            order.after_prefixes(drift.events[first : first + max(waiting)[0]], waiting)
        for (drift, end), leading in self._leading.items():
            first = min(leading)[0]
            order.before_suffixes(drift.events[first:end], [(i - first, e) for i, e in leading])
        for variable in variables:
            _keep_assignments_apart(variable, order)


def _supplies(terms: list[_Term], bound: Bound, reader: int) -> Iterator[Supply]:
    """An assignment that only tops a value up can be done without, like any other help."""
    slack = bound.slack
    for term in terms:
        helps, assignments = term.helps, term.variable.assignments
        setback = helps.setbacks[bisect_left(helps.setbacks, reader) - 1]
        end = term.fewest_helps(slack, bound.is_strict, bisect_right(helps.events, setback))
        slack -= term.help_from(end)
        last = max(setback, helps.events[end - 1] if end else START)
        assignment = assignments[bisect_right(assignments, last) - 1]
        yield Supply(term.variable, assignment, helps, bisect_right(helps.events, assignment), end)


def _to_free_all_harms(terms: list[_Term], bound: Bound, kept: list[int]) -> list[int] | None:
    """The helps to wait for so that no harm need wait, if there are such and they are few."""
    slack = bound.slack - sum([term.harm_until(term.end_harm) for term in terms])
    if slack == bound.slack or slack < 0 or (slack == 0 and bound.is_strict):
        return None
    more = []
    for term, least in zip(terms, kept, strict=True):
        more.append(term.fewest_helps(slack, bound.is_strict, least))
        slack -= term.help_from(more[-1])
        if more[-1] - term.first_help > MOST_SHARED_HELPERS:
            return None
    return more


def _keep_assignments_apart(variable: Variable, order: Precedences) -> None:
    """No write may move into or out of a stretch between assignments in which it is read."""
    if len(variable.assignments) == 1:
        return
    writers, readers = variable.writers, sorted(set(variable.readers))
    ends = [*variable.assignments[1:], max(writers[-1:] + readers[-1:]) + 1]
    earlier: list[int] = []  # the readers of the last stretch that had any
    first_write = first_later = 0  # since that stretch's assignment, and since its end
    for assignment, end in zip(variable.assignments, ends, strict=True):
        own = readers[bisect_right(readers, assignment) : bisect_right(readers, end)]
        if not own:
            continue
        place, after = bisect_right(writers, assignment), bisect_left(writers, end)
        if assignment != START:
            order.require(earlier, writers[first_later:place])
            order.require(writers[first_write : place - 1], [assignment])
            order.require([assignment], sorted({*own, *writers[place:after]}))
        earlier, first_write, first_later = own, place, after
    order.require(earlier, writers[first_later:])
