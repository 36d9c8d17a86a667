"""Finds mutex groups: sets of facts of which at most one holds in any reachable state.

Candidates are lifted, and grown from single predicates as in Helmert (2009). Each is proved on
the ground actions.
"""

from itertools import combinations, product

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Lists, row_at
from cython.cimports.goalward.support.native import i32, i32p, i64
from cython.cimports.goalward.task.task import Task

from goalward.grounding.invariant_prover import Candidate, Group, Imbalance, InvariantProver
from goalward.grounding.names import Block

# The candidates are exponentially many, so the search is cut short. The limits are rough ones,
# meant to keep its work in proportion to the rest of grounding. A missed group is only a loss of
# speed.
CANDIDATES_PER_SEED = 150
WORK_PER_ACTION = 600
BASE_WORK = 5_000_000


def mutex_groups(task: Task, atoms: list[Block], budget: Budget) -> Lists:
    """`atoms` says what the labels of the task's facts stand for."""
    search: CandidateSearch = CandidateSearch(task, atoms, budget)
    for predicate in search.prover.predicates():
        arity = atoms[predicate].arity
        # Domains that come ground have thousands of predicates; one group each is plenty.
        if arity or predicate not in search.proved_predicates:
            for seed in _seeds(predicate, arity):
                search.grow(seed, one_is_enough=not arity)
    return _as_lists(search.groups)


@cython.final
@cython.cclass
class CandidateSearch:
    prover: InvariantProver
    budget: Budget
    stop: i64  # in work
    tried: set[Candidate]
    proved_predicates: set[int]
    groups: dict[Group, None]  # in the order of their proofs

    def __init__(self, task: Task, atoms: list[Block], budget: Budget) -> None:
        self.prover = InvariantProver(task, atoms, budget)
        self.budget = budget
        size = task.n_actions + len(task.effect_action)
        self.stop = budget.work + BASE_WORK + WORK_PER_ACTION * size
        self.tried = set()
        self.proved_predicates = set()
        self.groups = {}

    def grow(self, seed: Candidate, one_is_enough: bool) -> None:
        """Search the seed's refinements depth first."""
        stack = [seed]
        most_tried = len(self.tried) + CANDIDATES_PER_SEED
        while stack and len(self.tried) < most_tried and self.budget.work < self.stop:
            candidate = stack.pop()
            if candidate in self.tried:
                continue
            self.tried.add(candidate)
            verdict = self.prover.check(candidate)
            if isinstance(verdict, Imbalance):
                stack += reversed(self._refinements(candidate, verdict))
            elif verdict is not None:
                self.groups.update(dict.fromkeys(verdict))
                self.proved_predicates.update(dict(candidate))
                if one_is_enough:
                    return

    def _refinements(self, candidate: Candidate, imbalance: Imbalance) -> list[Candidate]:
        """Candidates with one more predicate, whose deletion would balance the add."""
        parts = dict(candidate)
        predicate, arguments = imbalance.added
        key = [arguments[position] for position in parts[predicate]]
        found = []
        for predicate, arguments in imbalance.consumed:
            if predicate in parts:
                continue
            places = [[i for i, o in enumerate(arguments) if o == wanted] for wanted in key]
            for positions in product(*places):
                self.budget.spend(500)
                if len(set(positions)) == len(positions):
                    found.append(_canonical((*candidate, (predicate, positions))))
                if len(found) > CANDIDATES_PER_SEED:
                    break
        return found


def _as_lists(groups: dict[Group, None]) -> Lists:
    lists: Lists = Lists()
    group: bytes
    for group in groups:
        facts = cython.cast(i32p, cython.cast(cython.p_char, group))
        lists.items.push_all(row_at(facts, len(group) // cython.sizeof(i32)))
        lists.end_row()
    return lists


def _seeds(predicate: int, arity: int) -> list[Candidate]:
    """The predicate alone, grouped by all but one or two arguments, by one, by none or by all."""
    sizes = [*sorted({arity - 1, arity - 2, 1, 0} & set(range(arity)), reverse=True), arity]
    return [((predicate, key),) for size in sizes for key in combinations(range(arity), size)]


def _canonical(candidate: Candidate) -> Candidate:
    """One form for all orders of the predicates, and of the positions in their keys."""
    parts = sorted(candidate)
    _, first_key = parts[0]
    order = sorted(range(len(first_key)), key=first_key.__getitem__)
    return tuple([(predicate, tuple([key[i] for i in order])) for predicate, key in parts])
