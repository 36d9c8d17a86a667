"""The one scheduler. A portfolio is a table of searches that take turns until one has an answer.

Turns are measured in counted work, so the answer is the same on any machine. Each member has its
own budget, counts and scratch space, and shares with the others only tables that never change.
"""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from goalward.plans.incumbent import Incumbent
from goalward.search.engine import Counts, Ending
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.task.task import Task

ALONE = math.inf  # as a share: the member runs to its end before any other goes on
GRACE = 1 / 20  # of a turn. Every search runs a little over, and that does not shorten its next


class Search(Protocol):
    def run(self, work: int) -> Ending | None:
        """Go on for about this much work, or with 0 to the end. None if it has not ended."""


class Setting(NamedTuple):
    """What a member is made from."""

    transitions: Transitions
    counts: Counts
    options: SearchOptions
    mutexes: Any = None  # the h² mutexes of a pruned task, if they were found
    best: Incumbent | None = None  # the plan to improve on

    def symmetries(self) -> Any:
        from goalward.search.pruning.automorphisms import find_symmetries

        return None if "symmetries" in self.options.without else find_symmetries(self.transitions)


class On(Enum):
    """Which task a member searches."""

    GIVEN = auto()
    PRUNED = auto()


class Member(NamedTuple):
    """Rows with the same name and task are one search, which goes on where it stopped."""

    name: str
    make: Callable[[Setting], Search | None]  # None if it has nothing to try
    task: On
    share: float | Callable[["Race", str], float]  # turns in each round
    start: int = 0  # its first round
    end: float = math.inf  # the round after its last


class Portfolio(NamedTuple):
    members: tuple[Member, ...]
    turn: Callable[[Task, int], int]  # its work, by the task and the round
    pruning: int = 0  # the work that pruning may take
    most_kept: float = 1  # if pruning keeps more of the actions, the given task stays


class Runner:
    """A member's search, and its account."""

    def __init__(self, search: Search, setting: Setting) -> None:
        self.search, self.setting = search, setting
        self.debt = 0  # work done beyond its turns so far

    def take_turn(self, work: float) -> Ending | None:
        if work == ALONE:
            return self.search.run(0)
        budget, due = self.setting.transitions.budget, int(work) + 1 - self.debt
        before = budget.work
        ending = self.search.run(due) if due > 0 else None
        overrun = budget.work - before - due
        self.debt = overrun if overrun > GRACE * work else 0
        return ending


class Race:
    """One run of a portfolio. It is a Search itself, and so can be a member of another."""

    def __init__(self, portfolio: Portfolio, setting: Setting) -> None:
        self.round = -1
        self._portfolio = portfolio
        self._members = [m for m in portfolio.members if m.name not in setting.options.without]
        self._settings = {On.GIVEN: setting}
        self._runners: dict[tuple[str, Transitions], Runner | None] = {}  # None once it gave up
        self._turns: deque[tuple[Member, float]] = deque()

    def finish(self) -> Ending:
        ending = self.run(0)
        assert ending
        return ending

    def run(self, work: int) -> Ending | None:
        transitions = self._settings[On.GIVEN].transitions
        stop = transitions.budget.work + work if work else math.inf
        while transitions.budget.work < stop:
            if not self._turns and not self._begin_round():
                return Ending(transitions)  # all have given up
            if self._turns and (ending := self._take_turn(*self._turns.popleft())):
                return ending
        return None

    def lower_bounds(self) -> dict[str, int]:
        """What each search that is still running has proved."""
        running = ((name, runner) for (name, _), runner in self._runners.items() if runner)
        return {name: runner.setting.counts.lower_bound for name, runner in running}

    def searches(self, name: str) -> list[Any]:
        """Those of this name that have started, and are still running."""
        return [r.search for (own, _), r in self._runners.items() if r and own == name]

    def _begin_round(self) -> bool:
        """Deal out the turns. False if no member is left, now or later."""
        self.round += 1
        self._members = [member for member in self._members if self.round < member.end]
        playing = [member for member in self._members if member.start <= self.round]
        keys = {self._key(member) for member in playing}
        # Searches that are over go at once, as they can be very large.
        self._runners = {
            k: runner for k, runner in self._runners.items() if k in keys or not runner
        }
        for member in playing:
            share = member.share(self, member.name) if callable(member.share) else member.share
            turn = self._portfolio.turn(self._setting(member.task).transitions.task, self.round)
            self._turns.append((member, share * turn))
        return bool(self._members)

    def _take_turn(self, member: Member, work: float) -> Ending | None:
        """The ending, if it is a plan or a proof. A member that gives up leaves the race."""
        key = self._key(member)
        if key not in self._runners:
            self._start(member)
        if runner := self._runners.get(key):
            try:
                ending = runner.take_turn(work)
            finally:
                runner.setting.transitions.budget.pass_on()
            if ending is None or ending.plan is not None or ending.exhaustive:
                return ending
            self._runners[key] = None
        self._members.remove(member)
        return None

    def _start(self, member: Member) -> None:
        shared = self._setting(member.task)
        transitions = shared.transitions.fork(shared.transitions.budget.branch())
        own = shared._replace(transitions=transitions, counts=shared.counts.branch())
        if (search := member.make(own)) is not None:
            self._runners[self._key(member)] = Runner(search, own)

    def _key(self, member: Member) -> tuple[str, Transitions]:
        return member.name, self._setting(member.task).transitions

    def _setting(self, task: On) -> Setting:
        if task not in self._settings:
            self._settings[task] = self._pruned(self._settings[On.GIVEN])
        return self._settings[task]

    def _pruned(self, given: Setting) -> Setting:
        from goalward.simplify.pipeline import pruned  # easy tasks do not wait for this import

        task, budget = given.transitions.task, given.transitions.budget
        smaller, mutexes = pruned(
            task, budget, self._portfolio.pruning, without=given.options.without
        )
        if smaller is task:
            return given._replace(mutexes=mutexes)
        if smaller.n_actions > self._portfolio.most_kept * task.n_actions:
            return given
        return given._replace(transitions=Transitions(smaller, budget), mutexes=mutexes)
