"""Maps a state to a symmetric one that many of its twins map to (Domshlak et al. 2012).

The search keeps the first state that it meets of each kind, so its path may jump from a state to
a twin. `realize` turns such a path back into a plan.
"""

import cython
from cython.cimports.goalward.search.pruning.symmetries import Moves, VariableMove
from cython.cimports.goalward.states.packing import Layout
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.bitsets import (
    bitset_words,
    clear_words,
    set_bit,
    without_lowest,
)
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.native import (
    copy_words,
    i32,
    i64,
    i64p,
    low_bits,
    lowest_bit,
    same_words,
    u64,
    u64p,
)

from goalward.search.pruning.permutations import Permutation, Symmetry, product


class SymmetryGenerators:
    """Permutations that keep the actions, costs, goal and variables. Searches may share them."""

    def __init__(self, permutations: list[Permutation], layout: Layout, budget: Budget) -> None:
        self.permutations, self.pool = permutations, Pool()
        self.size, self.words = len(permutations), bitset_words(len(permutations) - 1)
        self.moves = cython.cast(
            cython.pointer[Moves], self.pool.records(self.size, cython.sizeof(Moves))
        )
        self.overlapping = self.pool.words(self.size * self.words)
        variable_of = layout.variables.variable_of
        sources = [
            {variable_of[image]: variable_of[fact] for fact, image in permutation.items()}
            for permutation in permutations
        ]
        for generator in range(self.size):
            budget.spend(200 * len(permutations[generator]) + 50 * self.size)
            self.list_moves(generator, sources[generator], layout)
            for other in range(self.size):
                if not sources[generator].keys().isdisjoint(sources[other]):
                    set_bit(self.overlapping + generator * self.words, other)

    def list_moves(self, generator: i64, source_of: Permutation, layout: Layout) -> cython.int:
        """If the generator is its own inverse, the earlier of two swapped variables decides."""
        permutation, variables = self.permutations[generator], layout.variables
        is_swap = not product(permutation, permutation)
        deciding = sorted([t for t, source in source_of.items() if t <= source or not is_swap])
        move = cython.cast(
            cython.pointer[VariableMove],
            self.pool.records(len(source_of), cython.sizeof(VariableMove)),
        )
        self.moves[generator] = Moves(move, move + len(deciding), move + len(source_of))
        target: i32
        for target in [*deciding, *source_of.keys() - deciding]:
            source: i32 = source_of[target]
            images = self.pool.ints(variables.domain_size(source), 0)
            for fact in variables.facts[source]:
                images[variables.value_of[fact]] = variables.value_of[permutation.get(fact, fact)]
            new, old = layout.fields[target], layout.fields[source]
            move[0] = VariableMove(new.mask, new.word, new.shift, old.word, old.shift, images)
            move += 1
        return 0


class TwinActions:
    """What some symmetries do to the actions. Searches may share it."""

    def __init__(self, symmetries: list[Symmetry], layout: Layout, budget: Budget) -> None:
        self.symmetries = SymmetryGenerators([each.facts for each in symmetries], layout, budget)
        self.pool, words = Pool(), self.symmetries.words
        self.lowering = self.pool.words(layout.task.n_actions * words)
        action: i64
        for number, symmetry in enumerate(symmetries):
            budget.spend(30 * len(symmetry.actions))
            for action, image in symmetry.actions.items():
                if image < action:
                    set_bit(self.lowering + action * words, number)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def new_value(state: u64p, move: cython.pointer[VariableMove]) -> i64:
    return move.images[state[move.source_word] >> move.source_shift & move.mask]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def first_change(state: u64p, moves: Moves, n_steps: i64p) -> i64:
    """By how much the generator changes the first variable that it does change; else 0."""
    move = moves.first
    change: i64 = 0
    while move < moves.end_of_deciding and not change:
        old: i64 = state[move.target_word] >> move.target_shift & move.mask
        change = new_value(state, move) - old
        move += 1
    n_steps[0] += 2 + (move - moves.first)
    return change


class Symmetries:
    """The generators at work in one search, on its budget."""

    def __init__(
        self, generators: SymmetryGenerators, twins: TwinActions, transitions: Transitions
    ) -> None:
        self.generators, self.transitions, self.layout = generators, transitions, transitions.layout
        self.pool = Pool()
        self.scratch = self.pool.words(self.layout.words)
        self.twins, self.fixing = twins, self.pool.words(twins.symmetries.words)
        self.untried = self.pool.words(generators.words)

    def prune(self, state: u64p, actions: Ints) -> cython.int:
        """Of all applicable actions, drop each that leads to a twin of a lower one's successor.

        It does so if a symmetry that leaves the state as it is maps it to that lower one.
        """
        symmetries, words = self.twins.symmetries, self.twins.symmetries.words
        clear_words(self.fixing, words)
        n_steps: i64 = 0
        for number in range(symmetries.size):
            if not first_change(state, symmetries.moves[number], cython.address(n_steps)):
                set_bit(self.fixing, number)
        self.transitions.budget.spend(2 * n_steps + actions.size * words)
        n_kept: i64 = 0
        for action in actions.data[: actions.size]:
            lowering: u64 = 0
            for word in range(words):
                lowering |= self.twins.lowering[action * words + word] & self.fixing[word]
            actions.data[n_kept] = action
            n_kept += not lowering
        actions.truncate(n_kept)
        return 0

    def canonicalize(self, state: u64p, used: Ints | None) -> cython.int:
        """Apply generators for as long as one makes the state lexicographically smaller."""
        generators, untried, words = self.generators, self.untried, self.generators.words
        for index in range(words):
            untried[index] = low_bits(generators.size - 64 * index)
        n_steps: i64 = 0
        word: i64 = 0
        while word < words:
            if not untried[word]:
                word += 1
                continue
            generator = 64 * word + lowest_bit(untried[word])
            untried[word] = without_lowest(untried[word])
            moves = generators.moves[generator]
            if first_change(state, moves, cython.address(n_steps)) < 0:
                self.permute(state, moves)
                if used is not None:
                    used.push(generator)
                for index in range(words):
                    untried[index] |= generators.overlapping[generator * words + index]
                word = 0
                n_steps += 4 + (moves.end - moves.first)
        return self.transitions.budget.spend(2 * n_steps)

    def permute(self, state: u64p, moves: Moves) -> cython.void:
        original = self.scratch
        copy_words(original, state, self.layout.key_words)
        for index in range(moves.end - moves.first):
            move = moves.first + index
            value: u64 = new_value(original, move)
            kept = state[move.target_word] & ~(move.mask << move.target_shift)
            state[move.target_word] = kept | value << move.target_shift

    def realize(self, actions: Ints, states: u64p) -> list[int]:
        """The plan of a path on which action i leads from state i to a twin of state i + 1."""
        transitions, layout = self.transitions, self.layout
        task, words = transitions.task, layout.words
        pool: Pool = Pool()
        real, real_successor, twin = pool.words(words), pool.words(words), pool.words(words)
        facts = pool.ints(task.n_facts + 1, 0)
        copy_words(real, states, words)
        to_real = {fact: fact for fact in range(task.n_basic)}  # from the path's state at hand
        plan = []
        for step in range(actions.size):
            transitions.apply(states + step * words, actions.data[step], twin)
            n_facts = layout.unpack(twin, facts)
            real_facts: Ints = Ints([to_real[f] for f in facts[:n_facts] if task.is_basic(f)])
            layout.pack(real_facts.data, real_facts.size, real_successor)
            plan.append(self.cheapest_action(real, real_successor))
            transitions.apply(real, plan[-1], real_successor)  # for its derived facts
            copy_words(real, real_successor, words)
            # The twin and the path's next state meet in their canonical form.
            for moves in self.to_canonical(twin):
                to_real.update({new: to_real[old] for old, new in moves.items()})
            copy_words(twin, states + (step + 1) * words, words)
            for moves in reversed(self.to_canonical(twin)):
                to_real.update({old: to_real[new] for old, new in moves.items()})
        return plan

    def to_canonical(self, state: u64p) -> list[Permutation]:
        """The permutations that `canonicalize` applies to the state, which it overwrites."""
        used: Ints = Ints()
        self.canonicalize(state, used)
        return [self.generators.permutations[generator] for generator in used]

    def cheapest_action(self, state: u64p, successor: u64p) -> i32:
        """Among those that lead from the state to the successor's basic facts."""
        transitions = self.transitions
        actions: Ints = Ints()
        transitions.applicable(state, actions)
        fitting = []
        for action in actions.data[: actions.size]:
            transitions.apply_basic(state, action, self.scratch)
            if same_words(self.scratch, successor, self.layout.key_words):
                fitting.append((transitions.task.exact_cost(action), action))
        return min(fitting)[1]
