"""Numbers the facts: a block for the reachable atoms of each predicate, and one for negations."""

import cython
from cython.cimports.goalward.grounding.datalog.relations import IndexedRelation
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.builder import TaskBuilder

from goalward.grounding.datalog.program import Kind, Predicate, Program
from goalward.grounding.names import Block
from goalward.grounding.packed_rows import packed

# Negations are spelt out by recursive calls, so chains of definitions must not overflow the stack.
DEEPEST_DEFINITION = 40


def _deep_predicates(program: Program) -> set[int]:
    """Those defined recursively or by long chains, whose negation De Morgan cannot spell out."""
    needs = {
        number: {condition.predicate.number for rule in rules for condition in rule.conditions}
        for number, rules in program.definitions.items()
    }
    for _ in range(DEEPEST_DEFINITION):
        deeper = {number: used for number, used in needs.items() if not used.isdisjoint(needs)}
        if len(deeper) == len(needs):
            break
        needs = deeper
    return set(needs)


def _negated_predicates(program: Program) -> set[Predicate]:
    """Any condition of a definition counts, as the negation of its head may be spelt out."""
    negated = {c.predicate for rule in program.rules for c in rule.conditions if not c.positive}
    for rules in program.definitions.values():
        negated.update([c.predicate for rule in rules for c in rule.conditions])
    return negated


class FactNumbers:
    """Making one declares the facts to the builder. The label of each is its number."""

    def __init__(
        self, program: Program, relations: list[IndexedRelation], builder: TaskBuilder
    ) -> None:
        self.program = program
        self.relations = relations
        self.builder = builder
        self.blocks = []
        self.first_atom = Ints([-1] * len(relations))
        self.first_negation = Ints([-1] * len(relations))
        self._number_basic_facts()
        self._number_derived_facts()
        self.n_atoms = builder.n_facts()

    def _number_basic_facts(self) -> None:
        """In order of how often they hold, judged by the initial state, rarest first."""
        negated = _negated_predicates(self.program)
        blocks = []
        for predicate in self.program.predicates:
            if predicate.kind is Kind.FLUENT:
                share = (len(predicate.initial) + 0.5) / (len(self.relations[predicate.number]) + 1)
                blocks.append((share, predicate.number, True))
                if predicate in negated:
                    blocks.append((1 - share, predicate.number, False))
        for _, number, positive in sorted(blocks):
            self._number_block(self.program.predicates[number], positive)

    def _number_derived_facts(self) -> None:
        derived = [p for p in self.program.predicates if p.kind is Kind.DERIVED]
        deep = _deep_predicates(self.program) if derived else set()
        for predicate in derived:
            self._number_block(predicate, True)
            if predicate.number in deep:
                self._number_block(predicate, False)

    def _number_block(self, predicate: Predicate, positive: bool) -> None:
        number: i32 = predicate.number
        relation: IndexedRelation = self.relations[number]
        first = self.builder.n_facts()
        (self.first_atom if positive else self.first_negation).data[number] = first
        rows = packed(relation, predicate.arity)
        self.blocks.append(Block(first, predicate.name, predicate.arity, rows, positive))
        derived: cython.bint = predicate.kind is Kind.DERIVED
        for row in range(relation.size()):
            self.builder.new_fact(first + row, derived)
        if self.has_facts(number, True) and self.has_facts(number, False):
            stratum: i32 = self.program.problem.domain.strata.get(predicate.name, 0)
            for row in range(relation.size()):
                atom, negation = self.fact(number, row, True), self.fact(number, row, False)
                self.builder.pair(atom, negation, stratum)

    def new_compound(self) -> i32:
        """A derived fact that is no atom."""
        return self.builder.new_fact(self.builder.n_facts(), True)

    def new_constraint(self, constraint: int) -> int:
        return self.builder.new_constraint(self.builder.n_facts(), constraint)

    def new_negation(self, constraint_fact: int) -> int:
        """It is settled before the first stratum, since any derived predicate may read it."""
        negation = self.new_compound()
        self.builder.pair(constraint_fact, negation, -1)
        return negation

    def initial_state(self) -> Ints:
        facts: Ints = Ints()
        for predicate in self.program.predicates:
            if predicate.kind is Kind.FLUENT:
                number: i32 = predicate.number
                n_true: i32 = len(predicate.initial)  # they are its first rows
                for row in range(n_true):
                    facts.push(self.fact(number, row, True))
                if self.has_facts(number, False):
                    for row in range(n_true, len(self.relations[number])):
                        facts.push(self.fact(number, row, False))
        return facts
