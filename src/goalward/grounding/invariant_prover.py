"""Proves a candidate invariant on the ground actions, group by group.

A group holds if the initial state has at most one of its facts, and whatever adds one of them
adds no other and takes away the one that held.
"""

from typing import NamedTuple

import cython
from cython.cimports.goalward.grounding.datalog.relations import IndexedRelation, blank_key
from cython.cimports.goalward.grounding.packed_rows import PackedRows
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Row, has, has_all
from cython.cimports.goalward.support.native import i32, i32p, i64
from cython.cimports.goalward.task.task import PLAIN, EffectView, Task
from cython.cimports.libc.string import memcmp

from goalward.grounding.names import Block

# For each predicate in a candidate, the argument positions that say which group a fact is in.
# A predicate goes by the number of its block of atoms. The negations of the predicates follow them.
Candidate = tuple[tuple[int, tuple[int, ...]], ...]
Group = bytes  # its facts, in the machine's own form, which takes a tenth of a tuple's room
NumberedAtom = tuple[int, list[int]]  # a predicate and its objects

NONE = cython.declare(i32, -1)
SEVERAL = cython.declare(i32, -2)


class Imbalance(NamedTuple):
    """An effect adds an atom of the candidate, and takes away none of its group."""

    added: NumberedAtom
    consumed: list[NumberedAtom]  # what the effect requires and is sure to delete


@cython.cfunc
@cython.exceptval(check=False)
def surely_deletes(task: Task, action: i32, effect: EffectView, fact: i32) -> cython.bint:
    """Whether the action deletes the fact whenever this effect happens."""
    if has(task.delete.of(action), fact):
        return True
    if effect.number != PLAIN:
        for other in range(task.effects_start(action), task.effects_end(action)):
            if has(task.effect_delete.of(other), fact) and has_all(
                effect.condition, task.effect_condition.of(other)
            ):
                return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def contradict(task: Task, condition: Row, other: Row) -> cython.bint:
    for fact in condition.data[: condition.size]:
        if has(other, task.complement.data[fact]):
            return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def are_alike(values: Row, others: Row) -> cython.bint:
    return values.size == others.size and not memcmp(
        values.data, others.data, values.size * cython.sizeof(i32)
    )


@cython.final
@cython.cclass
class InvariantProver:
    task: Task
    budget: Budget
    pool: Pool

    # By predicate.
    rows: list[PackedRows]
    first_label: Ints
    facts_of: Lists
    runs_adding: Lists

    # A run is of consecutive actions that add the same predicates.
    run_start: Ints  # by run, and one more

    # By fact.
    predicate_of: i32p  # NONE for a derived fact
    group_of: i32p  # under the candidate at hand, or NONE

    n_objects: i32
    predicates_at_hand: Ints
    is_broken: Ints  # by group
    n_sound: i32  # how many groups are not

    def __init__(self, task: Task, atoms: list[Block], budget: Budget) -> None:
        self.task = task
        self.budget = budget
        self.pool = Pool()
        self.n_objects = len(task.names.objects)
        self.rows = 2 * [block.rows for block in atoms]
        self.first_label = Ints(2 * [block.first for block in atoms])
        self.predicate_of = self.pool.ints(task.n_facts, NONE)
        self.group_of = self.pool.ints(task.n_facts, NONE)
        self.predicates_at_hand = Ints()
        self.is_broken = Ints()
        self.locate_facts(atoms)
        self.runs_adding = self.added_predicates().inverted(2 * len(atoms))

    def predicates(self) -> list[int]:
        """Those that have basic facts, without the negations."""
        return [number for number in range(self.facts_of.size // 2) if self.facts_of.length(number)]

    def check(self, candidate: Candidate) -> list[Group] | Imbalance | None:
        """The groups that hold, or what stands in the way. None if no refinement can help."""
        self.assign_groups(candidate)
        self.check_initial_state()
        for predicate, _ in candidate:
            runs = self.runs_adding.of(predicate)
            number: i32 = predicate
            for run in runs.data[: runs.size]:
                for action in range(self.run_start.data[run], self.run_start.data[run + 1]):
                    if not self.n_sound:
                        return None
                    imbalance = self.check_action(action, number)
                    if imbalance is not None:
                        return imbalance
        return self.sound_groups() if self.n_sound else None

    @cython.cfunc
    def locate_facts(self, atoms: list[Block]) -> cython.int:
        """The facts are in the order of their labels, and so of their blocks."""
        task = self.task
        self.facts_of = Lists()
        for is_negation in range(2):
            fact: i32 = 0
            for block in atoms:
                first: i32 = block.first
                end: i32 = first + len(block.rows)
                while task.is_basic(fact) and task.fact_label.data[fact] < end:
                    assert task.fact_label.data[fact] >= first
                    if task.negation.data[fact] == is_negation:
                        self.predicate_of[fact] = self.facts_of.size
                        self.facts_of.push(fact)
                    fact += 1
                self.facts_of.end_row()
        return 0

    @cython.cfunc
    def added_predicates(self) -> Lists:
        """By run. It finds the runs."""
        self.run_start = Ints()
        added: Lists = Lists()
        predicates: Ints = Ints()
        for action in range(self.task.n_actions):
            predicates.clear()
            for index in range(self.task.n_effects(action)):
                adds = self.task.effect(action, index).add
                for fact in adds.data[: adds.size]:
                    if self.predicate_of[fact] != NONE:
                        predicates.push(self.predicate_of[fact])
            predicates.sort_unique()
            if not action or not are_alike(predicates.all(), added.of(added.size - 1)):
                added.append(predicates)
                self.run_start.push(action)
        self.run_start.push(self.task.n_actions)
        return added

    def assign_groups(self, candidate: Candidate) -> None:
        """Sort the candidate's facts into groups, all sound so far."""
        for earlier in self.predicates_at_hand.data[: self.predicates_at_hand.size]:
            facts = self.facts_of.of(earlier)
            for fact in facts.data[: facts.size]:
                self.group_of[fact] = NONE
        self.predicates_at_hand.clear()
        key = blank_key(len(candidate[0][1]))
        keys: IndexedRelation = IndexedRelation(
            len(candidate[0][1]), (), self.budget, self.n_objects
        )
        n_members: i64 = 0
        for predicate, positions in candidate:
            rows: PackedRows = self.rows[predicate]
            columns: Ints = Ints(positions)
            facts = self.facts_of.of(predicate)
            for fact in facts.data[: facts.size]:
                row = self.row_of(fact)
                for place in range(columns.size):
                    key.data[place] = rows.at(row, columns.data[place])
                self.group_of[fact] = keys.insert(key.data)
            self.predicates_at_hand.push(predicate)
            n_members += facts.size
        self.budget.spend(1000 + 100 * len(candidate) + 8 * n_members + self.task.init.size)
        self.is_broken.clear()
        self.is_broken.resize(keys.size(), False)
        self.n_sound = keys.size()

    @cython.cfunc
    def check_initial_state(self) -> cython.int:
        is_taken: Ints = Ints()
        is_taken.resize(self.is_broken.size, False)
        for fact in self.task.init.data[: self.task.init.size]:
            group = self.group_of[fact]
            if group != NONE and not self.is_broken.data[group]:
                if is_taken.data[group]:
                    self.give_up(group)
                is_taken.data[group] = True
        return 0

    @cython.cfunc
    def check_action(self, action: i32, predicate: i32) -> Imbalance | None:
        """Give up the groups that its adds of the predicate overfill. Give the first Imbalance."""
        task = self.task
        n_conditional = task.n_effects(action) - 1
        for index in range(task.n_effects(action)):
            self.budget.spend(4)
            effect = task.effect(action, index)
            for fact in effect.add.data[: effect.add.size]:
                group = self.group_of[fact]
                if self.predicate_of[fact] != predicate or self.is_broken.data[group]:
                    continue
                self.budget.spend(10 + 2 * n_conditional)
                held = self.required_member(action, effect.condition, group)
                if held == SEVERAL:
                    continue  # the effect never happens while the group is sound
                if self.may_add_another(action, effect, fact, held):
                    self.give_up(group)
                    if not self.n_sound:
                        return None
                elif held != fact and not surely_deletes(task, action, effect, held):
                    return Imbalance(self.atom(fact), self.consumed(action, effect))
        return None

    @cython.cfunc
    @cython.exceptval(check=False)
    def give_up(self, group: i32) -> cython.void:
        assert not self.is_broken.data[group]
        self.is_broken.data[group] = True
        self.n_sound -= 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def member_among(self, facts: Row, group: i32, known: i32) -> i32:
        """The group's one fact among these and `known`, or NONE or SEVERAL."""
        for fact in facts.data[: facts.size]:
            if self.group_of[fact] == group and fact != known:
                known = fact if known == NONE else SEVERAL
        return known

    @cython.cfunc
    @cython.exceptval(check=False)
    def required_member(self, action: i32, condition: Row, group: i32) -> i32:
        """The group's one fact in the precondition and the condition, or NONE or SEVERAL."""
        member = self.member_among(self.task.pre.of(action), group, NONE)
        return self.member_among(condition, group, member)

    @cython.cfunc
    @cython.exceptval(check=False)
    def may_add_another(self, action: i32, effect: EffectView, fact: i32, held: i32) -> cython.bint:
        """Whether a second fact of the group may be added along with this one."""
        task = self.task
        group = self.group_of[fact]
        if self.member_among(task.add.of(action), group, fact) != fact:
            return True
        for other in range(task.effects_start(action), task.effects_end(action)):
            if self.member_among(task.effect_add.of(other), group, fact) == fact:
                continue
            if effect.number == PLAIN:
                return True
            condition = task.effect_condition.of(other)
            rival = self.required_member(action, condition, group)
            need_two_members = rival == SEVERAL or (
                rival != NONE and held != NONE and rival != held
            )
            if not need_two_members and not contradict(task, effect.condition, condition):
                return True
        return False

    @cython.cfunc
    def atom(self, fact: i32) -> NumberedAtom:
        predicate = self.predicate_of[fact]
        return predicate, self.rows[predicate][self.row_of(fact)]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def row_of(self, fact: i32) -> i32:
        return self.task.fact_label.data[fact] - self.first_label.data[self.predicate_of[fact]]

    @cython.cfunc
    def consumed(self, action: i32, effect: EffectView) -> list[NumberedAtom]:
        required: Ints = Ints()
        required.push_all(self.task.pre.of(action))
        if effect.number != PLAIN:
            required.push_all(effect.condition)
        consumed = [
            fact
            for fact in required.data[: required.size]
            if self.predicate_of[fact] != NONE and surely_deletes(self.task, action, effect, fact)
        ]
        # Negations are the last resort, as they would multiply the candidates.
        atoms = [fact for fact in consumed if not self.task.negation.data[fact]]
        return [self.atom(fact) for fact in atoms or consumed]

    @cython.cfunc
    def sound_groups(self) -> list[Group]:
        """Those with several facts. A negation, such as "not in use", only serves the proof."""
        members: Ints = Ints()
        group_of_member: Ints = Ints()
        for predicate in self.predicates_at_hand.data[: self.predicates_at_hand.size]:
            facts = self.facts_of.of(predicate)
            for fact in facts.data[: facts.size]:
                if not (self.is_broken.data[self.group_of[fact]] or self.task.negation.data[fact]):
                    members.push(fact)
                    group_of_member.push(self.group_of[fact])
        groups: Lists = group_of_member.grouped(self.is_broken.size)
        items = groups.items.data
        for place in range(members.size):
            items[place] = members.data[items[place]]
        found = []
        for group in range(groups.size):
            facts = groups.of(group)
            if facts.size > 1:
                found.append(
                    cython.cast(cython.p_char, facts.data)[: facts.size * cython.sizeof(i32)]
                )
        return found
