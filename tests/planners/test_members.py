"""Each member of a portfolio, each engine and each pruning pass alone, on mid-sized tasks."""

import math
from itertools import product

import pytest
from middling_tasks import middling
from solving import grounded, search

from goalward.heuristics.catalogue import HEURISTICS
from goalward.planners import anytime, optimal, satisficing
from goalward.planners.portfolio import On, Portfolio, Setting
from goalward.planners.race import Race
from goalward.plans.incumbent import Incumbent
from goalward.plans.plan import outcome_of
from goalward.search.catalogue import ENGINES
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

NUMBERS = range(10)
PRUNING = {"h2", "dominance", "symmetries", "stubborn"}
PLENTY = 10**9


@pytest.fixture(params=NUMBERS)
def case(request):
    problem, oracle = middling(request.param)
    return grounded(problem), oracle


def setting_of(task, **options):
    return Setting(Transitions(task, Budget()), Counts(), SearchOptions(**options))


def alone(member, turn=200_000):
    return Portfolio((member._replace(share=1, start=0, end=math.inf),), lambda *_: turn, PLENTY)


def test_the_tasks_are_wide_varied_and_not_all_solvable():
    tasks = [grounded(middling(number)[0]) for number in NUMBERS]
    assert all(Transitions(task, Budget()).layout.key_words > 1 for task in tasks)
    assert all(len(middling(number)[1].arcs) >= 1000 for number in NUMBERS)
    assert len({task.features for task in tasks}) >= 3
    assert {task.is_rounded for task in tasks} == {False, True}
    assert sum(middling(number)[1].cost == math.inf for number in NUMBERS) == 2


def test_each_member_of_the_default(case):
    task, oracle = case
    for member in satisficing.DEFAULT.members:
        outcome = outcome_of(Race(alone(member), setting_of(task)).finish())
        if outcome.plan or outcome.unsolvable or member.name not in ("agenda", "serial"):
            oracle.check(outcome)
        assert not (outcome.plan and outcome.plan.optimal)


def test_each_member_of_the_optimal_planner_with_each_pruning_pass(case):
    task, oracle = case
    members = {member.name: member for member in optimal.OPTIMAL.members}
    builder = members.pop("builder")
    for member in members.values():
        portfolio = alone(member)
        if member.name == "tables":
            portfolio = portfolio._replace(members=(builder._replace(start=0), *portfolio.members))
        passes = (
            [set(), PRUNING, *({name} for name in PRUNING)] if member.task is On.PRUNED else [set()]
        )
        for used in passes:
            setting = setting_of(task, without=frozenset(PRUNING - used))
            outcome = outcome_of(Race(portfolio, setting).finish())
            oracle.check(outcome)
            assert outcome.unsolvable or outcome.plan.optimal
            assert setting.counts.total().lower_bound * task.cost_unit <= oracle.cost


def test_each_member_of_the_anytime_planner_finds_only_better_plans(case):
    task, oracle = case
    setting = setting_of(task)
    first = Race(alone(satisficing.DEFAULT.members[2]), setting).finish().plan
    assert (first is None) == (oracle.cost == math.inf)
    for member in anytime.IMPROVEMENT.members if first else ():
        heard = []
        best = Incumbent(setting.transitions, first, heard.append)
        race = anytime.improvement(setting._replace(best=best), alone(member))
        for _ in range(4):
            if ending := race.run(1):
                if ending.plan is not None or ending.exhaustive or member.name == "optimal":
                    oracle.check(outcome_of(ending))
                break
        costs = [oracle.replay(plan.lines) for plan in heard]
        assert costs == [plan.cost for plan in heard] == sorted(costs, reverse=True)


@pytest.mark.parametrize("mode", [{}, {"optimal": True}, {"anytime": True}])
def test_whole_portfolios_with_turns_so_short_that_all_members_play(case, mode, monkeypatch):
    task, oracle = case
    monkeypatch.setattr(satisficing, "TURN", 100)
    monkeypatch.setattr(satisficing, "TURN_PER_MENTION", 0)
    monkeypatch.setattr(optimal, "FIRST_TURN", 1000)
    monkeypatch.setattr(anytime, "TURN", 20_000)
    outcome, counts = search(task, **mode)
    oracle.check(outcome)
    assert not mode or outcome.unsolvable or outcome.plan.optimal
    assert counts.lower_bound * task.cost_unit <= oracle.cost


def test_any_engine_takes_any_heuristic(case):
    task, oracle = case
    for engine, name in product(ENGINES, HEURISTICS):
        # Deepening searches once for each value of f, and h+ is dear: the small tasks cover these.
        is_deep = oracle.cost == math.inf or len(set(task.cost)) > 1
        if (engine in ("iddfs", "idastar") and is_deep) or (name == "hplus" and engine != "astar"):
            continue
        outcome, counts = search(task, search=engine, heuristic=name)
        oracle.check(outcome)
        assert counts.lower_bound * task.cost_unit <= oracle.cost
