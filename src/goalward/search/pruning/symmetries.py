"""Maps a state to a symmetric one that many of its twins map to (Domshlak et al. 2012).

The search keeps the first state that it meets of each kind, so its path may jump from a state to
a twin. `realize` turns such a path back into a plan.
"""

import cython
from cython.cimports.goalward.search.pruning.symmetries import VariableMove
from cython.cimports.goalward.states.packing import Layout, field_bits, write
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.bitsets import bitset_words, clear_words, set_bit
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, Records
from cython.cimports.goalward.support.native import (
    copy_words,
    i32,
    i32p,
    i64,
    same_words,
    u64,
    u64p,
)
from cython.cimports.goalward.task.variables import Variables

from goalward.search.pruning.permutations import Permutation, Symmetry


class SymmetryGenerators:
    """Permutations that keep the actions, costs, goal and variables. Searches may share them."""

    def __init__(
        self, permutations: list[Permutation], variables: Variables, budget: Budget
    ) -> None:
        self.permutations = permutations
        self.moves = Records(cython.sizeof(VariableMove))
        self.first_move, self.value_images = Ints([0]), Ints()
        for permutation in permutations:
            source_of = {
                variables.variable_of[image]: variables.variable_of[fact]
                for fact, image in permutation.items()
            }
            for target, source in sorted(source_of.items()):
                move = cython.cast(cython.pointer[VariableMove], self.moves.claim(1))
                move[0] = VariableMove(target, source, self.value_images.size)
                facts = variables.facts[source]
                budget.spend(50 * len(facts))
                if variables.has_none[source]:
                    self.value_images.push(0)
                for fact in facts:
                    self.value_images.push(variables.value_of[permutation.get(fact, fact)])
            self.first_move.push(self.moves.size)


class TwinActions:
    """What some symmetries do to the actions. Searches may share it."""

    def __init__(self, symmetries: list[Symmetry], variables: Variables, budget: Budget) -> None:
        self.symmetries = SymmetryGenerators([each.facts for each in symmetries], variables, budget)
        self.pool, self.words = Pool(), bitset_words(len(symmetries) - 1)
        self.lowering = self.pool.words(variables.task.n_actions * self.words)
        action: i64
        for number, symmetry in enumerate(symmetries):
            budget.spend(30 * len(symmetry.actions))
            for action, image in symmetry.actions.items():
                if image < action:
                    set_bit(self.lowering + action * self.words, number)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def new_value(layout: Layout, state: u64p, move: cython.pointer[VariableMove], images: i32p) -> i32:
    return images[move.first_image + layout.value(state, move.source)]


class Symmetries:
    """The generators at work in one search, on its budget."""

    def __init__(
        self, generators: SymmetryGenerators, twins: TwinActions, transitions: Transitions
    ) -> None:
        self.generators, self.transitions, self.layout = generators, transitions, transitions.layout
        self.pool = Pool()
        self.scratch = self.pool.words(self.layout.words)
        self.twins, self.fixing = twins, self.pool.words(twins.words)

    def prune(self, state: u64p, actions: Ints) -> cython.int:
        """Of all applicable actions, drop each that leads to a twin of a lower one's successor.

        It does so if a symmetry that leaves the state as it is maps it to that lower one.
        """
        layout, symmetries, words = self.layout, self.twins.symmetries, self.twins.words
        moves = cython.cast(cython.pointer[VariableMove], symmetries.moves.memory)
        first_move, images = symmetries.first_move.data, symmetries.value_images.data
        clear_words(self.fixing, words)
        n_steps: i64 = 0
        for number in range(symmetries.first_move.size - 1):
            for place in range(first_move[number], first_move[number + 1]):
                n_steps += 1
                move = moves + place
                if new_value(layout, state, move, images) != layout.value(state, move.target):
                    break
            else:
                set_bit(self.fixing, number)
        self.transitions.budget.spend(5 * n_steps + actions.size * words)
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
        layout, images = self.layout, self.generators.value_images.data
        moves = cython.cast(cython.pointer[VariableMove], self.generators.moves.memory)
        first_move = self.generators.first_move.data
        n_generators: i32 = self.generators.first_move.size - 1
        generator: i32 = 0
        n_idle: i32 = 0  # generators tried since one last helped
        n_steps: i64 = 0
        while n_idle < n_generators:
            first, end = moves + first_move[generator], moves + first_move[generator + 1]
            move = first
            change: i32 = 0  # of the first variable that changes
            while move < end and not change:
                change = new_value(layout, state, move, images) - layout.value(state, move.target)
                move += 1
                n_steps += 1
            n_steps += 1
            n_idle += 1
            if change < 0:
                self.permute(state, first, end)
                if used is not None:
                    used.push(generator)
                n_idle = 0
                n_steps += end - first
            generator = generator + 1 if generator + 1 < n_generators else 0
        return self.transitions.budget.spend(3 * n_steps)

    def permute(
        self, state: u64p, first: cython.pointer[VariableMove], end: cython.pointer[VariableMove]
    ) -> cython.void:
        layout, images = self.layout, self.generators.value_images.data
        copy_words(self.scratch, state, layout.key_words)
        for index in range(end - first):
            value = new_value(layout, self.scratch, first + index, images)
            change = field_bits(layout.fields + first[index].target, value)
            write(state, cython.address(change))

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
