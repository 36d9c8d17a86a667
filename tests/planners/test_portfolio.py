"""The scheduler, with members that only spend work."""

import gc

import pytest
from random_tasks import parse
from solving import grounded, search

from goalward.examples.blocks import BlocksTask
from goalward.planners.portfolio import ALONE, Member, On, Portfolio, Setting
from goalward.planners.race import Race
from goalward.plans.plan import Outcome, outcome_of
from goalward.search.engine import Counts, Ending, Engine
from goalward.search.engines.breadth_first import BreadthFirst
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.support.budget import Budget, WorkLimitError
from goalward.task.features import Preserves


@pytest.fixture
def task():
    return grounded(parse(*BlocksTask(7, "arm", "random", 1).files().values()))


def race_of(task, *members, budget=None, without=()):
    options = SearchOptions(without=frozenset(without))
    setting = Setting(Transitions(task, budget or Budget()), Counts(), options)
    return Race(Portfolio(members, lambda *_: 1000), setting), setting


def bfs(setting):
    return BreadthFirst(setting.transitions, None, setting.counts)


class Scripted:
    """Logs its turns, and gives up after some."""

    def __init__(self, name, log, turns):
        self.name, self.log, self.turns = name, log, turns

    def __call__(self, setting):
        self.transitions = setting.transitions
        return self

    def run(self, work):
        self.log.append((self.name, work // 1000))
        self.turns -= 1
        return None if self.turns else Ending(self.transitions)


def test_members_play_in_their_rounds_by_their_shares(task):
    log = []
    race, _ = race_of(
        task,
        Member("first", Scripted("first", log, 1), On.GIVEN, ALONE),
        Member("early", Scripted("early", log, 9), On.GIVEN, 3, end=2),
        Member("idle", lambda setting: None, On.GIVEN, 1),
        Member(
            "late",
            Scripted("late", log, 2),
            On.GIVEN,
            lambda last, _: 3 + len(last.bounds),
            start=3,
        ),
        Member("off", Scripted("off", log, 1), On.GIVEN, 1),
        without={"off"},
    )
    assert outcome_of(race.finish()) == Outcome(None)
    assert log == [("first", 0), ("early", 3), ("early", 3), ("late", 3), ("late", 4)]


def test_members_have_counts_and_budgets_of_their_own_that_add_up(task):
    settings = []

    def watched(setting):
        settings.append(setting)
        return bfs(setting)

    race, whole = race_of(
        task, Member("a", watched, On.GIVEN, 1), Member("b", watched, On.GIVEN, 4)
    )
    before = whole.transitions.budget.work
    assert race.finish().plan
    slow, fast = (each.transitions.budget.work for each in settings)
    assert 3.9 < fast / slow < 4.1
    assert whole.transitions.budget.work == before + slow + fast
    assert whole.counts.total().expanded == sum(each.counts.expanded for each in settings) > 0


def test_a_row_with_the_same_name_and_task_goes_on_with_the_same_search(task):
    whole = race_of(task, Member("a", bfs, On.GIVEN, 1))
    parts = race_of(task, Member("a", bfs, On.GIVEN, 1, end=9), Member("a", bfs, On.GIVEN, 2, 9))
    assert whole[0].finish().plan == parts[0].finish().plan
    assert whole[1].counts.total().expanded == parts[1].counts.total().expanded


def test_a_limit_of_the_run_stops_a_member(task):
    race, _ = race_of(task, Member("a", bfs, On.GIVEN, ALONE), budget=Budget().branch(500_000))
    with pytest.raises(WorkLimitError):
        race.finish()


@pytest.mark.parametrize("preserves", list(Preserves))
def test_verdicts_are_only_as_strong_as_what_the_task_preserves(task, preserves):
    outcome, counts = search(task.preserving(preserves), optimal=True)
    assert (
        outcome.plan.optimal == (counts.lower_bound > 0) == (preserves >= Preserves.A_CHEAPEST_PLAN)
    )
    domain, problem = BlocksTask(2, "move").files().values()
    stuck = grounded(
        parse(domain, f"{problem.partition('(:goal')[0]} (:goal (and (on a b) (on b a))))")
    )
    assert search(stuck.preserving(preserves))[0] == Outcome(None, preserves >= Preserves.A_PLAN)


@pytest.mark.parametrize("mode", [{}, {"optimal": True}, {"anytime": True}])
def test_a_search_leaves_nothing_for_the_cycle_collector(task, mode):
    """Its memory is not Python's, so the collector would not know to hurry."""
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, Race | Engine | Transitions) for each in gc.get_objects())
        search(task, **mode)
        after = sum(isinstance(each, Race | Engine | Transitions) for each in gc.get_objects())
    finally:
        gc.enable()
    assert after == before
