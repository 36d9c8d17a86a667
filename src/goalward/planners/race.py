"""The one scheduler: it deals out a portfolio's turns, round by round.

Turns are measured in counted work, and the first in that order to end with a plan or a proof wins.
So the answer is the same on any machine, and however many turns are played at once.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from goalward.planners.portfolio import (
    ALONE,
    Correspondent,
    Member,
    On,
    Portfolio,
    Reports,
    Search,
    Setting,
)
from goalward.search.engine import Counts, Ending
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

GRACE = 1 / 20  # of a turn. Every search runs a little over, and that does not shorten its next


class Report(NamedTuple):
    """Of one turn."""

    ending: Ending | None
    lower_bound: int = 0
    news: Any = None

    @property
    def is_decisive(self) -> bool:
        return self.ending is not None and (self.ending.plan is not None or self.ending.exhaustive)


class Runner:
    """A member's search, and its account."""

    def __init__(self, search: Search, setting: Setting) -> None:
        self.search, self.setting = search, setting
        self.debt = 0  # work done beyond its turns so far

    def take_turn(self, work: float, heard: dict[str, Any]) -> Report:
        search, news = self.search, None
        try:
            if isinstance(search, Correspondent):
                search.hear(heard)
            ending = search.run(0) if work == ALONE else self._run_on_account(work)
            if isinstance(search, Correspondent):
                news = search.tell()
        finally:
            self.setting.transitions.budget.pass_on()
        return Report(ending, self.setting.counts.total().lower_bound, news)

    def _run_on_account(self, work: float) -> Ending | None:
        budget, due = self.setting.transitions.budget, int(work) + 1 - self.debt
        before = budget.work
        ending = self.search.run(due) if due > 0 else None
        overrun = budget.work - before - due
        self.debt = overrun if overrun > GRACE * work else 0
        return ending


class Seat:
    """The place of one search: a name, on a task."""

    def __init__(self, name: str, shared: Setting) -> None:
        self.name, self.shared = name, shared
        self.runner: Runner | None = None
        self.has_ended = False

    def fill(self, member: Member, budget: Budget, counts: Counts) -> None:
        transitions = self.shared.transitions.fork(budget)
        own = self.shared._replace(transitions=transitions, counts=counts)
        if (search := member.make(own)) is not None:
            self.runner = Runner(search, own)
        budget.pass_on()


class Turn(NamedTuple):
    member: Member
    seat: Seat
    round: int


class Race:
    """One run of a portfolio. It is a Search itself, and so can be a member of another.

    `on_news` hears all that members tell, in the order of their turns.
    """

    def __init__(
        self, portfolio: Portfolio, setting: Setting, on_news: Callable[[Any], None] | None = None
    ) -> None:
        self._portfolio, self._given, self._on_news = portfolio, setting, on_news
        self._budget = setting.transitions.budget
        self._members = [m for m in portfolio.members if m.name not in setting.options.without]
        self._settings = {On.GIVEN: setting}
        self._seats: dict[tuple[str, Transitions], Seat] = {}
        self._round = -1  # the last that was dealt
        self._turns: deque[Turn] = deque()
        self._reports: defaultdict[int, dict[str, Report]] = defaultdict(dict)  # by round

    def finish(self) -> Ending:
        ending = self.run(0)
        assert ending
        return ending

    def run(self, work: int) -> Ending | None:
        stop = self._budget.work + work if work else math.inf
        while self._budget.work < stop:
            while not self._turns:
                if not self._deal_round():
                    return Ending(self._given.transitions)  # all have given up
            self._free_idle_seats()
            report = self._play(self._turns[0])
            self._reports.pop(self._turns.popleft().round - 2, None)
            if report and report.news is not None and self._on_news:
                self._on_news(report.news)
            if report and report.is_decisive:
                return report.ending
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Give up whatever it holds outside this process."""

    def _deal_round(self) -> bool:
        """False if no member is left, now or later."""
        self._round += 1
        self._members = [member for member in self._members if self._round < member.end]
        starting = (member.task for member in self._members if member.start <= self._round)
        if On.PRUNED not in self._settings and On.PRUNED in starting:
            self._settings[On.PRUNED] = self._pruned(self._budget)
        for member in (member for member in self._members if member.start <= self._round):
            shared = self._settings[member.task]
            seat = self._seats.setdefault(
                (member.name, shared.transitions), Seat(member.name, shared)
            )
            self._turns.append(Turn(member, seat, self._round))
        return bool(self._members)

    def _play(self, turn: Turn) -> Report | None:
        """None if there was no search to play it."""
        if turn.seat.runner is None and not turn.seat.has_ended:
            turn.seat.fill(turn.member, self._budget.branch(), self._given.counts.branch())
        report = turn.seat.runner.take_turn(*self._orders(turn)) if turn.seat.runner else None
        self._file(turn, report)
        return report

    def _orders(self, turn: Turn) -> tuple[float, dict[str, Any]]:
        """The work of a turn, and the news that it starts with."""
        member, last = turn.member, self._reports[turn.round - 1]
        read = {name: last[name] for name in (member.name, *member.reads) if name in last}
        reports = Reports(
            {name: report.lower_bound for name, report in read.items() if not report.ending},
            {name: report.news for name, report in read.items() if report.news is not None},
        )
        share = member.share(reports, member.name) if callable(member.share) else member.share
        task = turn.seat.shared.transitions.task
        return share * self._portfolio.turn(task, turn.round), reports.news

    def _file(self, turn: Turn, report: Report | None) -> None:
        """A member that has ended, or has no search, leaves the race."""
        if report and report.ending:
            self._free(turn.seat)
        if report:
            self._reports[turn.round][turn.member.name] = report
        if not report or report.ending:
            self._members = [member for member in self._members if member is not turn.member]
            later = [t for t in self._turns if t.member is turn.member and t.round > turn.round]
            for void in later:
                self._turns.remove(void)

    def _free_idle_seats(self) -> None:
        """Searches that will get no more turns go at once, as they can be very large."""
        for seat in self._seats.values():
            if not seat.has_ended and not any(turn.seat is seat for turn in self._turns):
                tasks = (member.task for member in self._members if member.name == seat.name)
                settings = (self._settings.get(task, seat.shared) for task in tasks)
                if all(each.transitions is not seat.shared.transitions for each in settings):
                    self._free(seat)

    def _free(self, seat: Seat) -> None:
        seat.runner, seat.has_ended = None, True

    def _pruned(self, budget: Budget) -> Setting:
        from goalward.simplify.pipeline import pruned  # easy tasks do not wait for this import

        given, task = self._given, self._given.transitions.task
        smaller, mutexes = pruned(
            task, budget, self._portfolio.pruning, without=given.options.without
        )
        if smaller is task:
            return given._replace(mutexes=mutexes)
        if smaller.n_actions > self._portfolio.most_kept * task.n_actions:
            return given
        return given._replace(transitions=Transitions(smaller, budget), mutexes=mutexes)
