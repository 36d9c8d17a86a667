"""A classical task over finite-domain variables, as Fast Downward's format needs it.

A *value* is numbered across all variables, so a sorted condition is in the order of its variables.
The format does not say what happens when two effects set one variable, so here none do.
"""

from collections.abc import Sequence

import cython
from cython.cimports.goalward.report.export.sas_task import ANY_VALUE, BASIC, NO_FACT
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Row
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.assignments import AssignmentRow, Assignments
from cython.cimports.goalward.task.task import PLAIN, Task
from cython.cimports.goalward.task.variables import Variables

from goalward.report.export.causal_order import causal_order
from goalward.report.export.layers import axiom_layers

Condition = tuple[int, ...]  # of values, sorted

# An effect that others overrule is split into the cases in which they do not fire. Beyond this
# many, which is a judgement, a derived variable tells instead, though fewer planners can read that.
MOST_CASES = 256


class SasTask:
    """sas_task.pxd describes its fields."""

    def __init__(self, task: Task, budget: Budget) -> None:
        assert task.numbers is None
        self.task, self.budget = task, budget
        self.facts, self.layer, self.initial, self.required = Lists(), Ints(), Ints(), Ints()
        self.variable_of, self.value_of, self.scratch = Ints(), Ints([0] * task.n_facts), Ints()
        self.action, self.pre = Ints(), Lists()
        self.effects, self.effect_condition = Lists(), Lists()
        self.rule_variable, self.rule_body = Ints(), Lists()
        variables: Variables = Variables(task)
        self._declare_basic(variables)
        self._declare_derived()
        self._add_rules()
        self._add_groups()
        assignments: Assignments = Assignments(variables)
        pre: Ints = Ints()
        for action in range(task.n_actions):
            budget.spend(100)
            self.add_operator(action, assignments, pre)
        self._add_goal()

    # Variables.

    def declare(self, facts: Sequence[int], layer: i32) -> i32:
        """Gives the number of its first value. It starts with its last."""
        first: i32 = self.variable_of.size
        for fact in facts:
            if fact != NO_FACT:
                self.value_of.data[fact] = self.variable_of.size
            self.variable_of.push(self.facts.size)
            self.facts.push(fact)
        self.facts.end_row()
        self.layer.push(layer)
        self.initial.push(self.variable_of.size - 1)
        self.required.push(ANY_VALUE)
        self.budget.spend(100 + 20 * len(facts))
        return first

    def _declare_basic(self, variables: Variables) -> None:
        """An atom comes before its negation, and "none of those" last, as readers expect."""
        task = self.task
        renumbered = {}
        for variable in causal_order(variables, self.budget):
            own = [NO_FACT] * variables.has_none[variable] + variables.facts[variable]
            facts = sorted(own, key=self._place_among_values)
            first = self.declare(facts, BASIC)
            values = {fact: value for value, fact in enumerate(facts, first)}
            renumbered[variable] = [values[fact] for fact in own]
            self.initial.data[self.initial.size - 1] = values.get(NO_FACT, first)
        self.renumbered = Lists([renumbered[variable] for variable in range(variables.size)])
        for fact in task.init.data[: task.init.size]:
            value = self.value_of.data[fact]
            self.initial.data[self.variable_of.data[value]] = value

    def _place_among_values(self, fact: int) -> int:
        return 1 if fact == NO_FACT else 2 * self.task.negation[fact]

    def _declare_derived(self) -> None:
        """A derived negation is its complement's second value, which holds by default."""
        task = self.task
        layers: Ints = axiom_layers(task, self.budget)
        self.top_layer = max(layers, default=0) + 1
        for fact in range(task.n_basic, task.n_facts):
            opposite = task.complement.data[fact]
            if not task.negation.data[fact]:
                self.declare([fact, opposite if opposite >= 0 else NO_FACT], layers.data[fact])
            elif opposite < 0:
                self.declare([NO_FACT, fact], 0)

    def conjoin(self, facts: Row, values: Ints) -> cython.bint:
        """Fill `values`. False if two are of one variable, so that they cannot all hold."""
        values.clear()
        for fact in facts.data[: facts.size]:
            values.push(self.value_of.data[fact])
        values.sort_unique()
        variable_of = self.variable_of.data
        for place in range(1, values.size):
            if variable_of[values.data[place - 1]] == variable_of[values.data[place]]:
                return False
        return True

    def _add_rules(self) -> None:
        task = self.task
        for axiom in range(task.axiom_head.size):
            self.budget.spend(50)
            if self.conjoin(task.axiom_body.of(axiom), self.scratch):
                head = self.value_of.data[task.axiom_head.data[axiom]]
                self.rule_variable.push(self.variable_of.data[head])
                self.rule_body.append(self.scratch)

    def _add_groups(self) -> None:
        """Those that say more than one variable does."""
        values, variable_of = self.scratch, self.variable_of.data
        self.groups = Lists()
        for group in range(self.task.groups.size):
            self.conjoin(self.task.groups.of(group), values)
            if variable_of[values.data[0]] != variable_of[values.data[values.size - 1]]:
                self.groups.append(values)

    def _add_goal(self) -> None:
        """One that is empty or contradicts itself is not allowed, so a constant stands for it."""
        self.goal = Ints()
        can_hold = self.conjoin(self.task.goal.all(), self.goal)
        if not (can_hold and self.goal.size):
            constant = self.declare([NO_FACT, NO_FACT], BASIC)
            self.goal = Ints([constant + 1 if can_hold else constant])

    # Operators.

    def add_operator(self, action: i32, assignments: Assignments, pre: Ints) -> cython.int:
        """One that never applies or changes nothing is left out, as the format demands."""
        if not self.conjoin(self.task.pre.of(action), pre):
            return 0
        for value in pre.data[: pre.size]:
            self.required.data[self.variable_of.data[value]] = value
        n_earlier = self.effect_condition.size
        if self.task.has_effects(action):
            self.add_conditional_effects(assignments.of(action))
        else:
            self.add_plain_effects(assignments.of(action))
        for value in pre.data[: pre.size]:
            self.required.data[self.variable_of.data[value]] = ANY_VALUE
        if self.effect_condition.size > n_earlier:
            self.action.push(action)
            self.pre.append(pre)
            self.effects.end_row()
        return 0

    def add_plain_effects(self, assignments: AssignmentRow) -> cython.int:
        values = self.scratch
        values.clear()
        for each in assignments.data[: assignments.size]:
            values.push(self.renumbered.of(each.variable).data[each.value])
        values.sort_unique()
        for value in values.data[: values.size]:
            self.add_effect(value, ())
        return 0

    def add_conditional_effects(self, assignments: AssignmentRow) -> cython.int:
        """Of two that collide the later wins, so the earlier must fire only without it."""
        by_variable: dict[int, list[tuple[int, Condition]]] = {}
        for each in assignments.data[: assignments.size]:
            self.budget.spend(500)
            value = self.renumbered.of(each.variable).data[each.value]
            condition = () if each.effect == PLAIN else self._condition_of(each.effect)
            if condition is not None:
                by_variable.setdefault(self.variable_of.data[value], []).append((value, condition))
        effects = set()
        for variable, rivals in by_variable.items():
            if self.facts.length(variable) == 2 and len({value for value, _ in rivals}) == 1:
                rivals = self._without_own_test(variable, rivals)
            for place, (value, condition) in enumerate(rivals):
                later = rivals[place + 1 :] if self._may_be_overruled(value) else ()
                winners = [when for other, when in later if other != value]
                effects.update([(value, case) for case in self._unless(condition, winners)])
        for value, condition in sorted(effects):
            self.add_effect(value, condition)
        return 0

    def add_effect(self, value: i32, condition: Condition) -> cython.int:
        if value != self.required.data[self.variable_of.data[value]]:
            self.effects.push(value)
            for each in condition:
                self.effect_condition.push(each)
            self.effect_condition.end_row()
        return 0

    def _condition_of(self, effect: i32) -> Condition | None:
        """What it needs beyond the precondition. None if it cannot hold."""
        if not self.conjoin(self.task.effect_condition.of(effect), self.scratch):
            return None
        condition = []
        for value in self.scratch.data[: self.scratch.size]:
            required = self.required.data[self.variable_of.data[value]]
            if required == ANY_VALUE:
                condition.append(value)
            elif required != value:
                return None
        return tuple(condition)

    def _without_own_test(
        self, variable: i32, effects: list[tuple[int, Condition]]
    ) -> list[tuple[int, Condition]]:
        """Setting a binary variable need not ask first. Many planners take no conditions at all."""
        value = effects[0][0]
        other = 2 * self.facts.start(variable) + 1 - value
        conditions = [tuple([each for each in when if each != other]) for _, when in effects]
        return [(value, when) for when in (conditions if all(conditions) else [()])]

    # Colliding effects.

    def _may_be_overruled(self, value: i32) -> bool:
        """Two facts of a mutex group are never added together, so only a delete can be."""
        is_binary = self.facts.length(self.variable_of.data[value]) == 2
        return is_binary or self.facts.items.data[value] == NO_FACT

    def _unless(self, condition: Condition, winners: list[Condition]) -> list[Condition]:
        """The cases in which the condition holds, and none of the winners does."""
        cases = [condition]
        for winner in sorted(winners, key=len):
            self.budget.spend(200 * len(cases))
            cases = sorted({new for case in cases for new in self._without(case, winner)})
            if len(cases) > MOST_CASES:
                return [(*condition, self._none_of(winners))]
        return cases

    def _without(self, case: Condition, winner: Condition) -> list[Condition]:
        if self.exclude(case, winner):
            return [case]
        cases = []
        value: i32
        for value in set(winner).difference(case):
            variable = self.variable_of.data[value]
            for other in range(self.facts.start(variable), self.facts.end(variable)):
                if other != value:
                    cases.append(tuple(sorted((*case, other))))
        return cases

    def exclude(self, values: Condition, others: Condition) -> cython.bint:
        """Whether the two conditions are known never to hold together."""
        variable_of, fact_of = self.variable_of.data, self.facts.items.data
        value: i32
        other: i32
        for value in values:
            for other in others:
                if value != other and variable_of[value] == variable_of[other]:
                    return True
                are_facts = fact_of[value] != NO_FACT and fact_of[other] != NO_FACT
                if are_facts and self.task.are_mutex(fact_of[value], fact_of[other]):
                    return True
        return False

    def _none_of(self, conditions: list[Condition]) -> int:
        """The default value of a new derived variable, which each condition sets."""
        for condition in conditions:
            self.rule_variable.push(self.facts.size)
            self.rule_body.append(Ints(condition))
        return self.declare([NO_FACT, NO_FACT], self.top_layer) + 1
