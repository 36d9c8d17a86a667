"""A race on several cores gives what it gives on one."""

import os
import time
from itertools import accumulate

import pytest
from command_support import DOMAINS
from middling_tasks import middling
from platforms import posix_only
from random_tasks import parse
from solving import grounded

import goalward
from goalward.examples.blocks import BlocksTask
from goalward.planners import anytime, numeric, optimal, parallel_race, satisficing
from goalward.planners.parallel_race import race_on_cores
from goalward.planners.portfolio import Correspondent, Member, On, Portfolio, Setting
from goalward.planners.solver import find_plan
from goalward.search.engine import Counts, Ending
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

pytestmark = posix_only
MODES = [{}, {"optimal": True}, {"anytime": True}]


@pytest.fixture
def forks(monkeypatch):
    """The ids of the workers that were started."""
    started, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: started.append(fork()) or started[-1])
    yield started
    for pid in started:
        with pytest.raises(ChildProcessError):
            os.waitpid(pid, os.WNOHANG)


@pytest.fixture
def at_once(monkeypatch):
    """Workers from the start, and turns so short that all members play."""
    monkeypatch.setattr(parallel_race, "SECONDS_ALONE", 0)
    for module in (satisficing, numeric):
        monkeypatch.setattr(module, "TURN", 10_000)
        monkeypatch.setattr(module, "TURN_PER_MENTION", 0)
    monkeypatch.setattr(optimal, "FIRST_TURN", 2000)
    monkeypatch.setattr(anytime, "TURN", 300_000)


def whole_story(task, **options):
    budget, counts, heard = Budget(), Counts(), []
    outcome = find_plan(task, SearchOptions(**options), budget, counts, heard.append)
    total = counts.total()
    return outcome, heard, budget.work, total.expanded, total.generated, total.lower_bound


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("number", range(6))
def test_the_plans_the_counts_and_the_work_are_those_of_one_core(number, mode, at_once, forks):
    problem, oracle = middling(number)
    task = grounded(problem)
    alone = whole_story(task, **mode)
    assert not forks
    assert whole_story(task, cores=(2, 3, 8)[number % 3], **mode) == alone
    assert forks
    oracle.check(alone[0])


@pytest.mark.parametrize("mode", MODES)
def test_the_same_holds_with_numbers(mode, at_once, forks):
    task = goalward.load(DOMAINS / "warehouse" / "night-shift.pddl")._grounded()
    assert task.numbers
    assert whole_story(task, cores=2, **mode) == whole_story(task, **mode)
    assert forks


def test_where_the_system_gives_no_process_the_plan_is_the_same(at_once, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    task = grounded(middling(1)[0])
    for mode in MODES:
        assert whole_story(task, cores=2, **mode) == whole_story(task, **mode)


def test_a_run_that_ends_early_starts_no_worker(forks, monkeypatch):
    monkeypatch.setattr(parallel_race, "SECONDS_ALONE", 60)
    task = grounded(middling(1)[0])
    assert whole_story(task, cores=8) == whole_story(task)
    assert not forks


def race_of(*members, cores=2, on_news=None):
    task = grounded(parse(*BlocksTask(2, "arm").files().values()))
    setting = Setting(Transitions(task, Budget()), Counts(), SearchOptions(cores=cores))
    return race_on_cores(Portfolio(members, lambda *_: 1000), setting, on_news)


class Scripted(Correspondent):
    """Tells its turn's number and what it heard, and ends with a made-up plan."""

    def __init__(self, turns, plan=None, each_turn=lambda: None):
        self.turn, self.turns, self.plan, self.each_turn = 0, turns, plan, each_turn

    def __call__(self, setting):
        self.transitions = setting.transitions
        return self

    def hear(self, news):
        self.heard = {name: turn for name, (turn, _) in news.items()}

    def run(self, work):
        self.each_turn()
        self.turn += 1
        return Ending(self.transitions, self.plan) if self.turn == self.turns else None

    def tell(self):
        return self.turn, self.heard


def test_the_earlier_turn_wins_although_a_later_one_is_over_first(at_once, forks):
    slow = Member("slow", Scripted(2, [1], lambda: time.sleep(0.1)), On.GIVEN, 1)
    with race_of(slow, Member("quick", Scripted(2, [2]), On.GIVEN, 1)) as race:
        assert race.finish().plan == [1]


@pytest.mark.parametrize("cores", [1, 3])
def test_a_member_hears_the_last_round_of_those_that_it_reads(cores, at_once, forks):
    told = []
    members = (
        Member("writer", Scripted(2, None, lambda: time.sleep(0.03)), On.GIVEN, 1),
        Member("reader", Scripted(3, [0]), On.GIVEN, 1, reads=("writer",)),
    )
    with race_of(*members, cores=cores, on_news=told.append) as race:
        race.finish()
    assert told == [
        *[(1, {}), (1, {})],
        *[(2, {"writer": 1}), (2, {"reader": 1, "writer": 1})],
        (3, {"reader": 2, "writer": 2}),
    ]


def test_no_more_turns_are_played_at_once_than_there_are_cores(at_once, forks, tmp_path):
    def log():
        with open(tmp_path / "log", "a", buffering=1) as file:
            print(1, file=file)
            time.sleep(0.02)
            print(-1, file=file)

    members = (Member(name, Scripted(3, None, log), On.GIVEN, 1) for name in "abcde")
    with race_of(*members) as race:
        assert race.finish().plan is None
    changes = list(map(int, (tmp_path / "log").read_text().split()))
    assert len(changes) == 2 * 5 * 3
    assert max(accumulate(changes)) <= 2


def test_a_fault_in_a_worker_reaches_the_caller(at_once, forks):
    faulty = Member("faulty", Scripted(1, None, lambda: 1 / 0), On.GIVEN, 1)
    with pytest.raises(ZeroDivisionError), race_of(faulty) as race:
        race.finish()
