"""Goal serialisation, for tasks with many agents and with things that run out.

A *pass* reaches the goals one by one from s0, each by an errand. If it fails, the goals that it
left stranded go earlier in the next, as in squeaky wheel optimisation.

An errand sees only a part of the task. So a plan is a plan, but a failure proves nothing.
"""

import math
from collections import Counter
from collections.abc import Mapping

from goalward.search.engine import Counts, Ending
from goalward.search.open_goals import OpenGoals
from goalward.search.serial.draft import Draft
from goalward.search.serial.errands import CONFINED, Attempt, Errands, Pausing
from goalward.search.serial.gathering import gather
from goalward.search.serial.guide import Guide
from goalward.states.successors import Transitions

# All found by trial.
MOST_PASSES = 30
SEARCH_WORKS = (20_000_000, 20_000_000, 40_000_000, 80_000_000)  # by pass: for one scope
THRIFTS = (1, 16, 64, 256)  # by pass: how many steps the scarcest fact is worth
ERRANDS_PER_FAILURE = 10
# It is promising for a first credit of work. Its best pass earns more: a multiple of the work that
# took it so far, but only so much for each errand. Both limits also grow with the task.
CREDIT, CREDIT_PER_MENTION = 40_000_000, 10
RETURN, MOST_PER_ERRAND = 4, 8_000_000


class SerialSearch:
    """One pass after another, until one has a plan."""

    def __init__(self, transitions: Transitions, counts: Counts) -> None:
        self._transitions, self._counts = transitions, counts
        self._started, self._size = transitions.budget.work, transitions.task.size
        self._most_errands = self._earned = 0  # of the best pass
        self._passes = self._make_passes()

    @property
    def credit_used(self) -> float:
        """Its work as a multiple of its credit. Up to 1, it is promising."""
        credit = CREDIT + CREDIT_PER_MENTION * self._size + self._earned
        return (self._transitions.budget.work - self._started) / credit

    def run(self, work: int) -> Ending | None:
        """It also pauses when it ceases to be promising, as its turn is then too long."""
        budget = self._transitions.budget
        stop, most_used = budget.work + work, 1 if self.credit_used <= 1 else math.inf
        try:
            while not work or (budget.work < stop and self.credit_used <= most_used):
                next(self._passes)
        except StopIteration as end:
            return Ending(self._transitions, end.value)
        return None

    def _make_passes(self) -> Pausing[list[int] | None]:
        failures: Counter[int] = Counter()  # by goal
        for number in range(MOST_PASSES):
            begun = self._transitions.budget.work
            attempt = Pass(self._transitions, self._counts, self._order(failures, number), number)
            for _ in attempt.run():
                self._note_progress(attempt.n_errands, self._transitions.budget.work - begun)
                yield
            if not attempt.stranded:
                plan = list(attempt.finished().steps)
                return None if self._transitions.cost_of(plan) is None else plan  # if it rounded
            failures.update(attempt.stranded)
            del attempt  # its tables are large
        return None

    def _note_progress(self, n_errands: int, work: int) -> None:
        if n_errands > self._most_errands:
            earned = min(RETURN * work, n_errands * (MOST_PER_ERRAND + self._size))
            self._most_errands, self._earned = n_errands, max(self._earned, earned)

    def _order(self, failures: Counter[int], number: int) -> dict[int, int]:
        """Each goal's urgency, chiefly by how often it was stranded.

        Most passes keep from the start what holds there. In every other, ties go to the goal
        with fewer achievers.
        """
        task, start = self._transitions.task, Draft(self._transitions)
        keys = {
            goal: (
                number % 3 != 2 and start.holds(goal),
                failures[goal],
                -len(task.adders()[goal]) if number % 2 else 0,
            )
            for goal in task.goal
        }
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
        return {goal: ranks[key] for goal, key in keys.items()}


def _in_pass(values: tuple[int, ...], number: int) -> int:
    """The last value holds for all later passes."""
    return values[min(number, len(values) - 1)]


class Pass:
    """Reaches the open goals one by one, and keeps each.

    An errand may have to restore kept goals, as by driving home. Those steps are put off, since
    the agent's next errand can often do without them.
    """

    def __init__(
        self, transitions: Transitions, counts: Counts, urgency: Mapping[int, int], number: int
    ) -> None:
        self._transitions = transitions
        self._guide = Guide(transitions, counts, _in_pass(THRIFTS, number))
        self._errands = Errands(transitions, counts, self._guide, _in_pass(SEARCH_WORKS, number))
        self._open = OpenGoals(transitions, urgency)
        self._draft = Draft(transitions)
        self._put_off: list[int] = []
        self._kept: list[int] = []
        self.stranded: list[int] = []
        self._n_failures = 0

    @property
    def n_errands(self) -> int:
        return self._errands.n_done

    def finished(self) -> Draft:
        """The kept goals always hold after this."""
        return self._draft.then(self._put_off) if self._put_off else self._draft

    def run(self) -> Pausing[None]:
        """If it leaves no goal stranded, it has finished a plan."""
        self.stranded = self._cut_off(self._draft)
        while self._open.goals and not self.stranded:
            yield
            goal = self._guide.take_nearest(self._open)
            if not self.finished().holds(goal):
                self.stranded = yield from self._reach(goal)
                if self.stranded == [goal] and self._may_put_back():
                    self.stranded = []
                    self._open.put_back(goal)
                    continue
                self._errands.n_done += not self.stranded
            self._kept.append(goal)
            self._open.note_reached(goal)

    def _may_put_back(self) -> bool:
        """A pass that has come far is not given up for one failure."""
        self._n_failures += 1
        return bool(self._open.goals) and self._n_failures <= self.n_errands // ERRANDS_PER_FAILURE

    def _cut_off(self, draft: Draft) -> list[int]:
        return self._guide.cut_off(draft, self._open)

    def _reach(self, goal: int) -> Pausing[list[int]]:
        """Returns the goals that are stranded: this one, or those that it cannot but cut off."""
        before = self.finished()
        if not (self._put_off and (yield from self._carry_on(goal))):
            longer = yield from self._errands.reach(before, [goal], self._kept)
            if longer is None:
                return [goal]
            self._adopt(before, longer, goal, [])
        self._guide.protect(self._draft, goal)
        if cut_off := self._cut_off(self._draft):
            longer = yield from self._spare(before, goal, cut_off[0])
            longer = longer or (yield from self._gather(goal))
            if longer is None:
                return cut_off
            self._draft, self._put_off = longer, []
        return []

    def _carry_on(self, goal: int) -> Pausing[bool]:
        """Try to reach the goal from where the last errands left their agents."""
        draft = self._draft
        if (sketch := self._guide.sketch(draft, [goal])) is None:
            return False
        scope = self._errands.scope_of(draft, sketch, [goal])
        own = [step for step in self._put_off if scope.is_changed_by(step)]
        others = [step for step in self._put_off if not scope.is_changed_by(step)]
        left_to_others = set(draft.then(own).unmet(self._kept))
        kept = [each for each in self._kept if each not in left_to_others]
        sketch = sketch._replace(actions=sketch.actions + own)
        longer = yield from self._errands.search(draft, sketch, [goal], kept, CONFINED)
        if longer is None or longer.then(others).unmet([goal, *self._kept]):
            return False
        self._adopt(draft, longer, goal, others)
        return True

    def _adopt(self, before: Draft, longer: Draft, goal: int, still_put_off: list[int]) -> None:
        """Put off the steps after the goal, unless the errand has also changed earlier ones."""
        is_appended = longer.extends(before)
        self._draft = before.until([goal], longer.after(before)) if is_appended else longer
        self._put_off = longer.after(self._draft) + still_put_off

    def _gather(self, goal: int) -> Attempt:
        """The goals that were cut off may only need what could have been had on the way."""
        richer = yield from gather(self._transitions, self._guide, self._errands, self.finished())
        if richer is None or richer.unmet([goal, *self._kept]) or self._cut_off(richer):
            return None
        return richer

    def _spare(self, before: Draft, goal: int, victim: int) -> Attempt:
        """Another way to the goal, after which the victim can really be reached."""
        aims = [goal, victim]
        sketch = self._guide.sketch(before, aims, with_care=True)
        both = sketch and (yield from self._errands.insist(before, sketch, aims, self._kept))
        if not both:
            return None
        # The steps that are only for the victim have shown that there is a way, and can go.
        longer = Draft(self._transitions).until([goal, *self._kept], list(both.steps))
        return None if self._cut_off(longer) else longer
