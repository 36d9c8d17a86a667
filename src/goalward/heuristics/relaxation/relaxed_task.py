"""The task with its deletes ignored, as plain operators for all relaxation heuristics.

Every operator has a precondition, if only `true_fact`, and adds a fact that something reads.
A relaxed task never changes once it is built, so searches share it.
"""

from typing import Any

import cython
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs, Pool, Row, has, row_at
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.task import Task

from goalward.heuristics.pricing import Advice, Pricing
from goalward.task.features import Features


class RelaxedTask:
    """What UnmergedTask and MergedTask have in common. They write the operators and `users`."""

    def __init__(self, task: Task, n_facts: i32, cost: Longs) -> None:
        self.n_facts, self.n_operators = n_facts, 0
        self.true_fact, self.free_action = task.n_facts, task.n_actions
        self.goal, self.cost = task.goal, cost
        self.pre, self.add, self.users = Lists(), Lists(), Lists()
        self.operator_cost, self.add_action = Longs(), Ints()

    def end_operator(self, pre: Row, action: i32) -> cython.int:
        """Make an operator of the adds pushed since the last one. It costs what the action does."""
        for fact in pre.data[: pre.size]:
            self.pre.push(fact)
        if not pre.size:
            self.pre.push(self.true_fact)
        self.pre.end_row()
        self.add.end_row()
        self.n_operators += 1
        return self.operator_cost.push(self.cost.data[action])

    def operators_by_place(self) -> Ints:
        """For each place in `add.items`, the operator whose add that is."""
        operators: Ints = Ints()
        for operator in range(self.n_operators):
            operators.resize(self.add.end(operator), operator)
        return operators


class UnmergedTask(RelaxedTask):
    """Each operator belongs to one action.

    An action gives one operator, and one more for each conditional effect; they share its cost.
    Axioms are operators of `free_action`. A derived negation is taken to be free, which can only
    make the goal look nearer. So can this: updates add each constraint that they may bring nearer.
    With `uses_enablers`, they do so only under their enablers, which become artificial facts.
    """

    def __init__(
        self,
        task: Task,
        pricing: Pricing = Pricing.COSTS,
        goal_operator: bool = False,
        achievers: Any = None,
        uses_enablers: bool = False,
    ) -> None:
        assert (achievers is None) == (task.numbers is None)
        self.goal_fact = task.n_facts + 1
        n_facts = self.goal_fact + 1 + (achievers.n_enablers if uses_enablers else 0)
        RelaxedTask.__init__(self, task, n_facts, action_costs(task, pricing))
        self.achievers, self.uses_enablers = achievers, uses_enablers
        self.gains: dict[int, Any] = {}
        self.action, self.first_operator = Ints(), Ints()
        self.pool = Pool()
        self.is_read = self.pool.flags(self.n_facts + task.n_actions)  # an action may add a fact
        for fact in range(self.goal_fact, self.n_facts):
            self.is_read[fact] = True
        self.mark_read(task.goal.all())
        self.mark_read(task.pre.items.all())
        self.mark_read(task.effect_condition.items.all())
        self.mark_read(task.axiom_body.items.all())

        if goal_operator or not self.share_actions(task):
            self.write_operators(task, goal_operator)
        self.users = self.pre.inverted(self.n_facts)

    def share_actions(self, task: Task) -> bool:
        """Use the task's own lists, if its actions are the operators just as they are."""
        if task.features is not Features.STRIPS:
            return False
        for action in range(task.n_actions):
            if not task.pre.length(action) or not task.add.length(action):
                return False
        for fact in task.add.items.data[: task.add.items.size]:
            if not self.is_read[fact]:
                return False
        self.n_operators, self.pre, self.add = task.n_actions, task.pre, task.add
        self.action = self.first_operator  # each with a spare place, as `operator_cost` has
        self.operator_cost = self.cost
        for action in range(task.n_actions):
            self.action.push(action)
            self.add_action.resize(task.add.end(action), action)
        self.action.push(task.n_actions)
        return True

    def write_operators(self, task: Task, goal_operator: bool) -> None:
        scratch: Ints = Ints()
        for action in range(task.n_actions):
            self.first_operator.push(self.n_operators)
            self.write_action(task, action, scratch)
        self.first_operator.push(self.n_operators)
        self.write_axioms(task)
        if goal_operator:
            self.write(self.free_action, task.goal.all(), row_at(cython.address(self.goal_fact), 1))

    def mark_read(self, facts: Row) -> cython.int:
        for fact in facts.data[: facts.size]:
            self.is_read[fact] = True
        return 0

    def write_action(self, task: Task, action: i32, pre: Ints) -> cython.int:
        """Write the action's operators. `pre` is scratch space."""
        common = task.pre.of(action)
        self.write(action, common, task.add.of(action))
        first, end = task.effects_start(action), task.effects_end(action)
        is_alone: cython.bint = False
        if self.achievers is not None:
            n_updating = (task.updates.length(action) > 0) + sum(
                [task.effect_updates.length(effect) > 0 for effect in range(first, end)]
            )
            is_alone = n_updating == 1
            self.write_updates(action, common, task.updates.of(action), is_alone)
        applicable: i32 = self.n_facts
        if common.size > 1 and end - first > 2:
            # One new fact stands for the precondition, so that many effects need not repeat it.
            self.n_facts += 1
            self.is_read[applicable] = True
            common = row_at(cython.address(applicable), 1)
            self.write(self.free_action, task.pre.of(action), common)
        for effect in range(first, end):
            pre.assign(common)
            pre.push_all(task.effect_condition.of(effect))
            self.write(action, pre.all(), task.effect_add.of(effect))
            if self.achievers is not None:
                self.write_updates(action, pre.all(), task.effect_updates.of(effect), is_alone)
        return 0

    def write_updates(
        self, action: i32, pre: Row, updates: Row, is_alone: cython.bint
    ) -> cython.int:
        """One operator for each enabler that the updates need, and one for what needs none."""
        key = tuple([update for update in updates.data[: updates.size]]), bool(is_alone)
        by_enabler: dict[int, list[Any]] = {}
        for achievement in self.achievers.of.get(key, ()):
            fact: i32 = achievement.fact
            is_known = self.uses_enablers or fact < self.true_fact
            is_circular = has(pre, fact) or achievement.enabler == fact
            if is_known and self.is_read[fact] and not is_circular:
                enabler = achievement.enabler if self.uses_enablers else -1
                by_enabler.setdefault(enabler, []).append(achievement)
        for enabler, achievements in by_enabler.items():
            if self.uses_enablers:
                first = self.add_action.size
                self.gains.update({first + n: each.gain for n, each in enumerate(achievements)})
            needs: Ints = Ints([enabler] if enabler >= 0 else [])
            needs.push_all(pre)
            adds: Ints = Ints([each.fact for each in achievements])
            self.write(action, needs.all(), adds.all())
        return 0

    def write_axioms(self, task: Task) -> cython.int:
        for axiom in range(task.axiom_head.size):
            head = row_at(task.axiom_head.data + axiom, 1)
            self.write(self.free_action, task.axiom_body.of(axiom), head)
        negations: Ints = Ints()
        for fact in range(task.n_basic, task.n_facts):
            if task.negation.data[fact]:
                negations.push(fact)
        return self.write(self.free_action, row_at(cython.NULL, 0), negations.all())

    def write(self, action: i32, pre: Row, adds: Row) -> cython.int:
        """Write an operator, unless it adds nothing of use."""
        before = self.add_action.size
        for fact in adds.data[: adds.size]:
            if self.is_read[fact] and not has(pre, fact):
                self.add.push(fact)
                self.add_action.push(action)
        if self.add_action.size > before:
            self.action.push(action)
            self.end_operator(pre, action)
        return 0


@cython.cfunc
def action_costs(task: Task, pricing: Pricing) -> Longs:
    costs: Longs = Longs()
    if pricing is Pricing.STEPS and not isinstance(task.scale, Advice):
        costs.resize(task.n_actions, 1)
    else:
        extra: i32 = 1 if pricing is Pricing.COSTS_PLUS_ONE else 0
        for cost in task.cost.data[: task.n_actions]:
            costs.push(cost + extra)
    costs.push(0)  # the free action's
    return costs


def unmerged_task(
    transitions: Transitions, pricing: Pricing = Pricing.COSTS, goal_operator: bool = False
) -> UnmergedTask:
    """The one that all searches of these transitions share."""
    return transitions.shared(_unmerged, pricing, goal_operator)


def _unmerged(transitions: Transitions, pricing: Pricing, goal_operator: bool) -> UnmergedTask:
    return UnmergedTask(transitions.task, pricing, goal_operator, achievers_of(transitions))


def achievers_of(transitions: Transitions) -> Any:
    """None for a task without numbers."""
    if transitions.task.numbers is None:
        return None
    from goalward.heuristics.numeric.achievers import Achievers

    return transitions.shared(Achievers)
