"""A race on several cores. Each search moves to a forked process, and later turns start early.

A turn's outcome waits, uncounted, until all turns before it are over. So the plan, the counts and
the work are those of the same race on one core.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from goalward.planners.portfolio import On, Portfolio, Setting
from goalward.planners.race import Race, Report, Runner, Seat, Turn
from goalward.search.engine import Counts
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.support.system import IS_POSIX

if TYPE_CHECKING:
    from goalward.support.system.workers import Crew, Worker

SECONDS_ALONE = 0.2  # a run that is over by then starts no worker
# The rounds that are dealt early may be this many times as long as the present one. A member that
# ran further ahead would only fill the memory.
FURTHEST_AHEAD = 6


class Played(NamedTuple):
    """A turn that is over, in a form that can be sent."""

    report: Report | None  # the `transitions` of its ending are a task, or None for the seat's
    work: int  # of the member, since it was made
    figures: tuple[Any, ...] | None


class _Decided(Exception):
    """The race has a winner, so what this process was preparing is of no use."""


def race_on_cores(
    portfolio: Portfolio, setting: Setting, on_news: Callable[[Any], None] | None = None
) -> Race:
    """For a `with` statement, whose end is that of its workers."""
    # Windows cannot fork. A limit on the work must strike at the same point in every run.
    if setting.options.cores > 1 and IS_POSIX and not setting.transitions.budget.has_work_limit():
        return ParallelRace(portfolio, setting, on_news)
    return Race(portfolio, setting, on_news)


class ParallelRace(Race):
    """This process prunes the task and makes the members, so that they share their tables."""

    def __init__(
        self, portfolio: Portfolio, setting: Setting, on_news: Callable[[Any], None] | None = None
    ) -> None:
        super().__init__(portfolio, setting, on_news)
        self._aside = self._budget.aside()  # for all work, which is charged when its turn comes
        self._crew: Crew | None = None
        self._workers: dict[Seat, Worker] = {}
        self._playing: dict[Worker | None, Turn | None] = {}  # None is this process, or its pruning
        self._played: dict[Turn, Played] = {}
        self._tidings: dict[Seat, tuple[Any, ...]] = {}  # the latest figures from its worker
        self._counts: dict[Seat, Counts] = {}
        self._charged: dict[Seat, int] = {}
        self._pruning_work: dict[int, int] = {}  # by the round that first needs the pruned task

    def __exit__(self, *_: object) -> None:
        if self._crew:
            self._crew.close()

    def _play(self, turn: Turn) -> Report | None:
        self._aside.on_progress = self._meanwhile
        try:
            while turn not in self._played:
                with suppress(_Decided):
                    self._advance()
        except BaseException:  # a limit has struck, so all that was found counts
            for seat in self._seats.values():
                self._show(seat, self._latest(seat))
            raise
        finally:
            self._aside.on_progress = self._budget.root().poll
        return self._settle(turn, self._played.pop(turn))

    def _settle(self, turn: Turn, played: Played) -> Report | None:
        """Count a turn, now that all before it are counted."""
        seat, report = turn.seat, played.report
        self._show(seat, played.figures)
        work = played.work - self._charged.pop(seat, 0) + self._pruning_work.pop(turn.round, 0)
        if report and not report.ending:
            self._charged[seat] = played.work
        self._budget.charge(work)
        self._budget.pass_on()
        if not report or not report.ending:
            return report
        task: Any = report.ending.transitions
        transitions = Transitions(task, self._aside) if task else seat.shared.transitions
        return report._replace(ending=report.ending._replace(transitions=transitions))

    def _advance(self) -> None:
        """Use a free core or, failing that, wait a moment for the workers."""
        if self._crew is None and monotonic() - self._budget.root().started >= SECONDS_ALONE:
            from goalward.support.system.workers import Crew

            self._crew = Crew(self._budget, len(self._portfolio.members))
        if self._crew is None:
            self._begin(self._turns[0])
        elif self._has_free_core and self._should_prune:
            self._work_towards_pruning()
        elif self._has_free_core and (turn := self._most_urgent(self._ready_turns())):
            self._begin(turn)
        elif self._has_free_core and self._may_deal_ahead:
            self._deal_round()
        else:
            self._collect(wait=True)

    def _work_towards_pruning(self) -> None:
        """No worker can be started during it, so those that will fill its time come first."""
        if turn := next((t for t in self._ready_turns() if t.seat not in self._workers), None):
            self._engage(turn)
        else:
            self._deal_round()

    def _meanwhile(self) -> None:
        """Keeps the workers going while this process is busy with something else."""
        self._budget.root().poll()
        if self._turns:
            self._show(self._turns[0].seat, self._latest(self._turns[0].seat))
        if self._crew is None:
            return
        self._collect(wait=False)
        if all(turn in self._played for turn in self._open_turns()) and self._has_winner:
            raise _Decided
        while self._has_free_core and (
            turn := self._most_urgent(t for t in self._ready_turns() if t.seat in self._workers)
        ):
            self._begin(turn)

    @property
    def _has_free_core(self) -> bool:
        return len(self._playing) < self._given.options.cores

    @property
    def _has_winner(self) -> bool:
        """Whether a turn has an answer, which wins unless an earlier one gets one too."""
        return any(each.report and each.report.is_decisive for each in self._played.values())

    @property
    def _should_prune(self) -> bool:
        """Once one turn is under way, as all later rounds wait for the pruning."""
        is_due = On.PRUNED not in self._settings and any(m.task is On.PRUNED for m in self._members)
        return is_due and bool(self._playing) and self._may_deal_ahead

    @property
    def _may_deal_ahead(self) -> bool:
        work = partial(self._portfolio.turn, self._given.transitions.task)
        now = self._turns[0].round
        ahead = sum(map(work, range(now + 1, self._round + 2)))
        return bool(self._members) and ahead <= FURTHEST_AHEAD * work(now) and not self._has_winner

    def _open_turns(self) -> Iterator[Turn]:
        """Those up to the first with an answer."""
        for turn in self._turns:
            yield turn
            if (played := self._played.get(turn)) and played.report and played.report.is_decisive:
                return

    def _ready_turns(self) -> Iterator[Turn]:
        """Those that wait neither for their own member, nor for the last round of one it reads."""
        behind: dict[str, float] = {}  # by name: its first round that is not over
        for turn in (turn for turn in self._open_turns() if turn not in self._played):
            name, reads = turn.member.name, turn.member.reads
            if name not in behind:
                behind[name] = turn.round
                is_informed = all(behind.get(other, math.inf) >= turn.round for other in reads)
                if is_informed and turn not in self._playing.values():
                    yield turn

    def _most_urgent(self, turns: Iterator[Turn]) -> Turn | None:
        """The longest of the earliest round, so that the short ones fill the gaps beside it."""
        return min(turns, key=lambda turn: (turn.round, -self._orders(turn)[0]), default=None)

    def _begin(self, turn: Turn) -> None:
        if turn.seat not in self._workers:
            self._engage(turn)
        if self._crew and turn not in self._played:
            self._playing[self._workers[turn.seat]] = turn
            self._crew.ask(self._workers[turn.seat], self._orders(turn))

    def _engage(self, turn: Turn) -> None:
        """Give the turn's search a worker. Without a search or a worker, the turn ends here."""
        seat, work = turn.seat, 0
        self._playing[None] = turn
        try:
            if seat.runner is None and not seat.has_ended:
                seat.fill(turn.member, budget := self._aside.branch(), Counts())
                work = budget.work
            if seat.runner is None:
                self._finish(turn, Played(None, work, None))
            elif not self._move_to_worker(seat, seat.runner):
                self._finish(turn, _take_turn(seat.runner, self._orders(turn)))
        finally:
            del self._playing[None]

    def _move_to_worker(self, seat: Seat, runner: Runner) -> bool:
        """False while the run is young, or if the system gives no process."""
        if self._crew is None:
            return False
        self._aside.on_progress = self._budget.root().poll  # as the worker is to inherit it
        try:
            answer, tidings = partial(_take_turn, runner), partial(_figures, runner)
            self._workers[seat], seat.runner = self._crew.hire(answer, tidings), None
        except OSError:
            return False
        finally:
            self._aside.on_progress = self._meanwhile
        return True

    def _collect(self, wait: bool) -> None:
        assert self._crew
        for worker, (value, is_answer) in self._crew.messages(wait):
            turn = self._playing.pop(worker) if is_answer else self._playing[worker]
            assert turn
            self._tidings[turn.seat] = value.figures if is_answer else value
            if is_answer:
                self._finish(turn, value)
            elif turn is self._turns[0]:
                self._show(turn.seat, value)

    def _finish(self, turn: Turn, played: Played) -> None:
        self._played[turn] = played
        self._file(turn, played.report)

    def _latest(self, seat: Seat) -> tuple[Any, ...] | None:
        return _figures(seat.runner) if seat.runner else self._tidings.get(seat)

    def _show(self, seat: Seat, figures: tuple[Any, ...] | None) -> None:
        """Put them in the run's counts."""
        if figures is not None:
            if seat not in self._counts:
                self._counts[seat] = self._given.counts.branch()
            self._counts[seat].restore(figures, seat.shared.transitions.layout)

    def _free(self, seat: Seat) -> None:
        super()._free(seat)
        if self._crew and seat in self._workers:
            self._crew.dismiss(self._workers.pop(seat))

    def _pruned(self, budget: Budget) -> Setting:
        self._playing[None], own = None, self._aside.branch()
        try:
            return super()._pruned(own)
        finally:
            del self._playing[None]
            self._pruning_work[self._round] = own.work


def _figures(runner: Runner) -> tuple[Any, ...]:
    return runner.setting.counts.figures(runner.setting.transitions.layout)


def _take_turn(runner: Runner, orders: tuple[float, dict[str, Any]]) -> Played:
    report, own = runner.take_turn(*orders), runner.setting.transitions
    if report.ending:  # a race within a race may end on a task that it has pruned
        task: Any = report.ending.transitions.task
        ending = report.ending._replace(transitions=None if task is own.task else task)
        report = report._replace(ending=ending)
    return Played(report, own.budget.work, _figures(runner))
