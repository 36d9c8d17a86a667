"""Shrinks a relaxed task for the heuristics that price facts one by one (h_max, h_add, h_FF).

Operators with the same precondition and cost become one, and an add is dropped if an operator
of the same cost makes it from a subset of the precondition. No fact's price changes.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import RelaxedTask, UnmergedTask
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, has_all
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import bit, i32, i32p, i64, scramble, u64

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.relaxed_task import unmerged_task

# These three bound the search for subsets to about a dozen short scans for each family. Other
# values would only merge more or less.
ALL_SUBSETS_UP_TO = cython.declare(i32, 4)  # preconditions
LONGEST_SEARCHED = cython.declare(i32, 12)  # up to here, the subsets that lack one fact
LARGEST_RATIO = cython.declare(i32, 32)  # of a scanned family's size to the scanning one's

# With more families than this, merging takes seconds and doubles the memory, to save little.
MOST_FAMILIES = 500_000

WORK_PER_OPERATOR = cython.declare(i64, 20)
WORK_PER_FAMILY = cython.declare(i64, 60)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def fact_code(fact: i32) -> u64:
    """A set's hash code is the sum of these, so leaving a fact out is one subtraction."""
    return scramble(2 * fact + 1)


@cython.final
@cython.cclass
class OperatorFamilies:
    """A family is the operators that have the same precondition and cost."""

    relaxed: UnmergedTask
    pool: Pool
    codes: KeyTable  # numbers the families' hash codes
    family_with_code: Ints  # by that number
    leader: Ints  # by family: its first operator
    members: Lists  # by family. None if there are too many families
    covered_for: i32p  # by fact: the last family that was found not to need to add it (again)

    def __init__(self, relaxed: UnmergedTask, budget: Budget) -> None:
        self.relaxed = relaxed
        self.pool = Pool()
        self.codes = KeyTable(1, 0, budget)
        self.leader, self.family_with_code = Ints(), Ints()
        family_of: Ints = Ints()
        most: i64 = MOST_FAMILIES
        for operator in range(relaxed.n_operators):
            budget.spend(WORK_PER_OPERATOR)
            family_of.push(self.join_family(operator))
            if self.leader.size > most:
                return
        self.covered_for = self.pool.ints(relaxed.n_facts, -1)
        self.members = family_of.grouped(self.leader.size)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def join_family(self, operator: i32) -> i32:
        """The operator's family, which it founds if there is none yet."""
        code = self.code(operator)
        number = self.codes.insert(cython.address(code))
        if number == self.family_with_code.size:
            self.family_with_code.push(self.leader.size)
        else:
            family = self.family_with_code.data[number]
            leader = self.leader.data[family]
            if self.subsumes(leader, operator) and self.subsumes(operator, leader):
                return family  # otherwise the codes collided
        self.leader.push(operator)
        return self.leader.size - 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def code(self, operator: i32) -> u64:
        code: u64 = scramble(2 * self.relaxed.operator_cost.data[operator])  # facts' seeds are odd
        pre = self.relaxed.pre.of(operator)
        for fact in pre.data[: pre.size]:
            code += fact_code(fact)
        return code

    @cython.cfunc
    @cython.exceptval(check=False)
    def subsumes(self, operator: i32, other: i32) -> cython.bint:
        """Whether it costs the same as the other, and applies wherever that does."""
        cost = self.relaxed.operator_cost.data
        return cost[operator] == cost[other] and has_all(
            self.relaxed.pre.of(other), self.relaxed.pre.of(operator)
        )

    @cython.cfunc
    def cover_by_subsets(self, family: i32) -> cython.int:
        """Mark what families with a subset of this one's precondition add."""
        leader = self.leader.data[family]
        pre = self.relaxed.pre.of(leader)
        whole = self.code(leader)
        if pre.size <= ALL_SUBSETS_UP_TO:
            every_place: i64 = bit(pre.size) - 1
            for left_out in range(1, every_place):
                code = whole
                for place in range(pre.size):
                    if left_out & bit(place):
                        code -= fact_code(pre.data[place])
                self.cover_by(code, family)
        elif pre.size <= LONGEST_SEARCHED:
            for fact in pre.data[: pre.size]:
                self.cover_by(whole - fact_code(fact), family)
        return 0

    @cython.cfunc
    def cover_by(self, code: u64, family: i32) -> cython.int:
        """Mark what the family with this code adds, if there is one and it subsumes `family`."""
        number = self.codes.find(cython.address(code))
        if number < 0:
            return 0
        weaker = self.family_with_code.data[number]
        members = self.members.of(weaker)
        # Scanning a large family for each of many small ones would be quadratic.
        if members.size > LARGEST_RATIO * self.members.length(family):
            return 0
        if weaker != family and self.subsumes(self.leader.data[weaker], self.leader.data[family]):
            for operator in members.data[: members.size]:
                adds = self.relaxed.add.of(operator)
                for fact in adds.data[: adds.size]:
                    self.covered_for[fact] = family
        return 0

    @cython.cfunc
    def write(self, family: i32, merged: RelaxedTask) -> cython.int:
        """Write the family as one operator, unless others cover all that it adds."""
        relaxed = self.relaxed
        self.cover_by_subsets(family)
        before = merged.add_action.size
        members = self.members.of(family)
        for operator in members.data[: members.size]:
            adds = relaxed.add.of(operator)
            for fact in adds.data[: adds.size]:
                if self.covered_for[fact] != family:
                    self.covered_for[fact] = family
                    merged.add.push(fact)
                    merged.add_action.push(relaxed.action.data[operator])
        if merged.add_action.size > before:
            leader = self.leader.data[family]
            merged.end_operator(relaxed.pre.of(leader), relaxed.action.data[leader])
        return 0


@cython.final
@cython.cclass
class MergedTask(RelaxedTask):
    """An operator may stand for many actions. `add_action` tells which makes each add."""

    def __init__(self, transitions: Transitions, families: OperatorFamilies) -> None:
        unmerged = families.relaxed
        RelaxedTask.__init__(self, transitions.task, unmerged.n_facts, unmerged.cost)
        for family in range(families.members.size):
            transitions.budget.spend(WORK_PER_FAMILY)
            families.write(family, self)
        self.users = self.pre.inverted(self.n_facts)


def merged_task(transitions: Transitions, pricing: Pricing) -> RelaxedTask:
    """The one that all searches of these transitions share. A huge one may be left unmerged."""
    return transitions.shared(_merged, pricing)


def _merged(transitions: Transitions, pricing: Pricing) -> RelaxedTask:
    unmerged = unmerged_task(transitions, pricing)
    families: OperatorFamilies = OperatorFamilies(unmerged, transitions.budget)
    return unmerged if families.members is None else MergedTask(transitions, families)
