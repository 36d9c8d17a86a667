"""Relaxed plans for single goals, under prices that steer them towards what is plentiful."""

from collections.abc import Sequence
from typing import NamedTuple

import cython
from cython.cimports.goalward.heuristics.relaxation.best_supporters import BestSupporters, Supporter
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.search.lookahead import Lookahead
from cython.cimports.goalward.search.open_goals import OpenGoals
from cython.cimports.goalward.search.serial.backchaining import Backchaining
from cython.cimports.goalward.search.serial.draft import Draft
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists
from cython.cimports.goalward.support.native import INFINITE, i64
from cython.cimports.goalward.task.task import Task

from goalward.heuristics.pricing import Pricing
from goalward.search.serial.scarcity import scarcities

EXPLORING = 100_000_000  # the most work that a pass should spend on explorations; found by trial
PROTECTION = 32  # in steps; more than it usually saves to take the nearest thing
STEP = 16  # the price of an action, so that a surcharge can be less than a step


class Sketch(NamedTuple):
    """Actions that would reach some goals if nothing ran out, and the facts that they are for."""

    actions: list[int]
    subgoals: list[int]


def _additive(transitions: Transitions) -> BestSupporters:
    if transitions.task.numbers is None:
        return Backchaining(transitions)
    from goalward.heuristics.numeric.subgoaling import Subgoaling

    return Subgoaling(transitions, Pricing.STEPS)


@cython.final
@cython.cclass
class Guide:
    """An exploration prices all facts, and so costs as much as the task is large.

    If one for each goal would take too long, the guide is *hasty*: it leaves some out, and chains
    backwards from single goals instead.
    """

    task: Task
    counts: Counts
    additive: BestSupporters
    lookahead: Lookahead
    axioms_for: Lists  # by fact
    explored: Draft  # what all open goals have their supporters for, or None
    exploration_work: i64
    shortcuts: i64  # how many explorations it may still leave out
    is_hasty: cython.bint

    def __init__(self, transitions: Transitions, counts: Counts, thrift: int) -> None:
        """`thrift` multiplies the prices of scarce facts."""
        task = self.task = transitions.task
        self.counts, self.axioms_for = counts, task.axioms_by_head()
        self.additive, self.lookahead = _additive(transitions), Lookahead(transitions)
        extra: i64
        for action in range(task.n_actions):
            self.additive.surcharge(action, (STEP - 1) * self.additive.relaxed.cost.data[action])
        for fact, scarcity in transitions.shared(scarcities).items():
            consumers = task.deleters().of(fact)
            extra = round(thrift * scarcity * STEP)
            for action in consumers.data[: consumers.size]:
                self.additive.surcharge(action, extra)
        transitions.budget.spend(2 * task.size)

    def discourage(self, actions: Ints, steps: int) -> None:
        """Make each of the actions dearer by this many steps."""
        extra: i64 = steps * STEP
        self.additive.budget.spend(10 * actions.size)
        for action in actions.data[: actions.size]:
            self.additive.surcharge(action, extra)

    def basis(self, goals: list[int], draft: Draft, subgoals: Sequence[int] = ()) -> list[int]:
        """The goals, with each derived one replaced by the facts that it is derived from.

        Those must hold after the draft, or be among the subgoals.
        """
        found, seen, pending = [], set(), goals[::-1]
        while pending:
            if (fact := pending.pop()) not in seen:
                seen.add(fact)
                bodies = [self.task.axiom_body[axiom] for axiom in self.axioms_for[fact]]
                self.additive.budget.spend(300 + 300 * len(bodies))
                true = [body for body in bodies if set(draft.unmet(body)).issubset(subgoals)]
                if true:
                    pending += true[0]
                else:
                    found.append(fact)
        return found

    def protect(self, draft: Draft, goal: int) -> None:
        """Make it dear to delete what the goal rests on."""
        for fact in self.basis([goal], draft):
            self.discourage(Ints(self.task.deleters()[fact]), PROTECTION)

    def cut_off(self, draft: Draft, open_goals: OpenGoals) -> list[int]:
        """Price the goals after the draft, and return those that are out of reach from there.

        While it is hasty, it keeps the old prices if it finds a way to the next goal.
        """
        budget = self.additive.budget
        if not open_goals.goals.size:
            return []
        budget.spend(2 * open_goals.goals.size)
        self.shortcuts -= 1
        nearest = open_goals.goals.data[open_goals.place_of_nearest(self.additive.cost)]
        if self.shortcuts >= 0 and self.chains_back(draft, [nearest]):
            return []
        goals = list(open_goals.goals)
        before = budget.work
        lost = self.out_of_reach(draft, goals)
        self.explored, self.exploration_work = draft, budget.work - before
        may_hurry = not lost and self.task.numbers is None
        n_goals = self.task.goal.size
        self.shortcuts = self.exploration_work * n_goals // EXPLORING if may_hurry else 0
        self.is_hasty = self.shortcuts > 0
        return lost

    def out_of_reach(self, draft: Draft, facts: list[int]) -> list[int]:
        """Those that cannot be reached from the draft, even if deletes are ignored."""
        if not facts or self.explore(draft, facts):
            return []
        return [fact for fact in facts if self.additive.cost[fact] == INFINITE]

    def take_nearest(self, goals: OpenGoals) -> int:
        self.additive.budget.spend(2 * goals.goals.size)
        return goals.take_nearest(self.additive.cost)

    def sketch(self, draft: Draft, goals: list[int], with_care: bool = False) -> Sketch | None:
        """A relaxed plan from the draft to the goals. With care, it is from h_add's supporters."""
        if not self.find_supporters(draft, goals, with_care):
            return None
        while self.drop_needless_supporter(goals):
            pass
        self.aim(goals)
        self.additive.extract(draft.state)
        subgoals = [fact for fact in self.additive.subgoals if fact < self.task.n_facts]
        return Sketch(list(self.additive.plan), subgoals)

    def follow(self, draft: Draft, sketch: Sketch) -> Draft:
        """The draft, and as much of the sketch as really works."""
        steps = self.lookahead.follow(draft.state, Ints(sketch.actions), Ints(sketch.subgoals))
        self.counts.generated += steps.size
        return draft.then(steps)

    @cython.cfunc
    def find_supporters(self, draft: Draft, goals: list[int], with_care: bool) -> cython.bint:
        if with_care:
            return self.explore(draft, goals)
        if draft is self.explored or (self.is_hasty and self.chains_back(draft, goals)):
            return True
        return self.explore(draft, goals)

    @cython.cfunc
    def drop_needless_supporter(self, goals: list[int]) -> cython.bint:
        """Drop one that is there for a single fact, which another of them adds anyway.

        It would bring into the scope objects that have nothing to do with the goals.
        """
        supporter, relaxed = self.additive.supporter, self.additive.relaxed
        supported: dict[int, list[int]] = {}  # by operator
        for fact in self.subgoals_of(goals):
            supported.setdefault(supporter[fact].operator, []).append(fact)
        for operator in supported:
            for place in range(relaxed.add.start(operator), relaxed.add.end(operator)):
                fact = relaxed.add.items.data[place]
                rival = supporter[fact].operator
                if (
                    rival == operator
                    or supported.get(rival) != [fact]
                    or not self.task.is_basic(fact)
                ):
                    continue
                if fact not in self.subgoals_of(relaxed.pre[operator]):
                    supporter[fact] = Supporter(operator, place)
                    return True
        return False

    @cython.cfunc
    def subgoals_of(self, facts: list[int]) -> list[int]:
        self.aim(list(dict.fromkeys(facts)))
        self.additive.list_subgoals()
        self.additive.budget.spend(200 * self.additive.subgoals.size)
        return list(self.additive.subgoals)

    @cython.cfunc
    def explore(self, draft: Draft, goals: list[int]) -> cython.bint:
        self.explored = None
        self.counts.evaluated += 1
        self.aim(goals)
        return self.additive.explore(draft.state) != INFINITE

    @cython.cfunc
    def chains_back(self, draft: Draft, goals: list[int]) -> cython.bint:
        self.explored = None
        self.aim(goals)
        additive = cython.cast(Backchaining, self.additive)
        return additive.chain_back(draft.state, self.exploration_work)

    @cython.cfunc
    def aim(self, goals: list[int]) -> cython.int:
        targets: Ints = Ints(goals)
        self.additive.budget.spend(1000 + 20 * targets.size)
        return self.additive.aim(targets.all())
