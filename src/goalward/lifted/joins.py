"""Orders a conjunction of literals into stages, each of which extends a partial assignment."""

from collections.abc import Collection, Iterable

import cython
from cython.cimports.goalward.grounding.datalog.relations import object_for
from cython.cimports.goalward.lifted.rules import Literal, Source
from cython.cimports.goalward.lifted.state import State
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i32, i32p
from cython.cimports.libc.math import INFINITY

# Regression may have to find more atoms for a literal than the state has, and those cost more
# than a match does. So a narrow literal goes first: one with few matches for the bound variables.
# A broad one goes last, as each of its matches would be asked about on its own.
NARROW, ASKED, BROAD = range(3)
FEW_MATCHES = 30
LOOSE = 4  # how much worse it is to ask for a literal without a bound variable; found by trial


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
    achievable: Collection[Literal] = (),
    shunned: Collection[Literal] = (),
) -> Stage:
    """The first stage, for a caller that has the `given` variables and reads the `wanted` ones.

    The literal with the fewest expected matches goes next. An `achievable` one has a stage to
    itself even when it could be a test, and a `shunned` one loses a close contest.
    """

    def rank(literal: Literal) -> tuple[int, float]:
        matches = expected_matches(state, literal, bound)
        is_loose = literal.variables.isdisjoint(bound)
        if literal in achievable and matches < INFINITY:
            return ASKED, max(matches, 1) * (LOOSE if is_loose else 1) * (1 + (literal in shunned))
        is_narrow = matches <= (1 if is_loose else FEW_MATCHES)
        return NARROW if is_narrow or not achievable else BROAD, matches

    bound = set(given)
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
        best = min(waiting, key=rank)
        waiting.remove(best)
        stages.append(Stage(best, bound))
    for stage in stages:
        stage.number = len(state.stages)
        state.stages.append(stage)
    _chain(stages, set(given), set(wanted))
    return stages[0]


def effort(literal: Literal) -> int:
    """Ranks tests, so that the quick ones run first."""
    if literal.source == Source.DERIVED:
        return 2
    return literal.source != Source.EQUALITY and literal.terms.size > 1


@cython.cfunc
def expected_matches(state: State, literal: Literal, bound: set[int]) -> cython.double:
    """For each assignment to the bound variables, as if the columns were independent."""
    if not literal.positive or literal.source == Source.DERIVED:
        return INFINITY  # it must wait until it is ground
    matches: cython.double = max(state.chains[literal.predicate].length, 1)
    n_distinct = state.n_distinct + state.first_column[literal.predicate]
    for column in range(literal.terms.size):
        term = literal.terms.data[column]
        if term < 0 or term in bound:
            matches /= max(n_distinct[column], 1)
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
