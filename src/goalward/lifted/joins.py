"""Orders a conjunction of literals into stages, each of which extends a partial assignment."""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.goalward.lifted.rules import Literal, Source
from cython.cimports.goalward.lifted.state import State, object_for
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i32, i32p
from cython.cimports.libc.math import INFINITY

# Regression may have to find more atoms for a literal than the state has, and those cost more
# than a match does. So a static literal goes first unless it has this many times the matches.
OPENNESS = cython.declare(cython.double, 30)


class Stage:
    def __init__(self, literal: Literal | None, bound: set[int]) -> None:
        """The literal's variables are added to `bound`."""
        self.literal = literal
        terms = () if literal is None else list(literal.terms)
        self.is_known = Ints([term < 0 or term in bound for term in terms])
        self.is_ground = all(self.is_known)
        self.binds = Ints()
        for term in terms:
            self.binds.push(term >= 0 and term not in bound)
            if term >= 0:
                bound.add(term)
        self.tests = []

    def candidates(self, state: State, values: i32p) -> i32:
        """The first cell of the shortest chain that has all the literal's matches."""
        assert self.literal is not None
        predicate, terms = self.literal.predicate, self.literal.terms.data
        best = state.chains[predicate]
        for column in range(self.is_known.size):
            if self.is_known.data[column]:
                value = object_for(terms[column], values)
                chain = state.chains[state.chain_with(predicate, column, value)]
                if chain.length < best.length:
                    best = chain
        return best.first


def plan_join(
    state: State,
    literals: list[Literal],
    given: Iterable[int],
    wanted: Iterable[int],
    is_regression: bool = False,
) -> Stage:
    """The first stage, for a caller that has the `given` variables and reads the `wanted` ones.

    The literal with the fewest expected matches goes next. In a regression, a literal that an
    action can make true has a stage to itself even when it could be a test.
    """
    bound = set(given)
    achievable = {each for each in literals if is_regression and is_achievable(state.task, each)}
    stages = [Stage(None, bound)]
    waiting = literals
    while True:
        stage: Stage = stages[-1]
        ground = [literal for literal in waiting if literal.variables <= bound]
        waiting = [literal for literal in waiting if not literal.variables <= bound]
        stage.tests = sorted([each for each in ground if each not in achievable], key=effort)
        stages += [Stage(each, bound) for each in ground if each in achievable]
        state.budget.spend(3000 + 200 * len(waiting))
        if not waiting:
            break
        matches = [expected_matches(state, each, bound, each in achievable) for each in waiting]
        stages.append(Stage(waiting.pop(matches.index(min(matches))), bound))
    for stage in stages:
        stage.number = len(state.stages)
        state.stages.append(stage)
    _chain(stages, set(given), set(wanted))
    return stages[0]


def is_achievable(task: Any, literal: Literal) -> bool:
    return not literal.is_fixed and bool(task.achievers(literal.predicate, literal.positive))


def effort(literal: Literal) -> int:
    """Ranks tests, so that the quick ones run first."""
    if literal.source == Source.DERIVED:
        return 2
    return literal.source != Source.EQUALITY and literal.terms.size > 1


@cython.cfunc
def expected_matches(
    state: State, literal: Literal, bound: set[int], is_open: cython.bint
) -> cython.double:
    """For each assignment to the bound variables, as if the columns were independent."""
    if not literal.positive or literal.source == Source.DERIVED:
        return INFINITY  # it must wait until it is ground
    matches: cython.double = max(state.chains[literal.predicate].length, 1)
    n_distinct = state.n_distinct + state.first_column[literal.predicate]
    is_anchored = False
    for column in range(literal.terms.size):
        term = literal.terms.data[column]
        if term < 0 or term in bound:
            matches /= max(n_distinct[column], 1)
            is_anchored = True
    if is_open:
        return max(matches, 1) * (OPENNESS if is_anchored else OPENNESS * OPENNESS)
    return matches


def _chain(stages: list[Stage], bound: set[int], wanted: set[int]) -> None:
    """Link the stages, and tell each which variables matter after it."""
    stage: Stage
    literal: Literal
    read_later = []
    following = None
    for stage in reversed(stages):
        stage.following, following = following, stage
        read_later.append(frozenset(wanted))
        for literal in stage.tests if stage.literal is None else [stage.literal, *stage.tests]:
            wanted |= literal.variables
    for stage in stages:
        new = set() if stage.literal is None else set(stage.literal.variables - bound)
        live = (bound | new) & read_later.pop()
        stage.live = Ints(sorted(live))
        stage.forgets = len(live) < len(bound | new)
        stage.binds_live = not live.isdisjoint(new)
        bound = live
