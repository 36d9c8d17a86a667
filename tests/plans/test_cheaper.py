"""Each way of making a plan cheaper, against the oracle and on tasks that call for it."""

import math
import random
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from middling_tasks import middling
from oracle import Oracle
from random_tasks import any_problem, numeric_problem, parse, seeds
from solving import grounded

from goalward.heuristics.relaxation.hff import FFHeuristic
from goalward.planners import anytime
from goalward.planners.polish import polish
from goalward.planners.portfolio import Reports, Setting
from goalward.plans import methods
from goalward.plans.beam import BeamSearch
from goalward.plans.incumbent import Incumbent
from goalward.plans.job import Job
from goalward.plans.plan import plan_of
from goalward.plans.reinsertion import Reinsertion
from goalward.plans.shortening import best_nearby, is_plan, without_needless_actions
from goalward.plans.subtasks import corridor, has_windows, window_task
from goalward.plans.windows import Cutter
from goalward.search.catalogue import EngineParts, make_engine
from goalward.search.engine import DEAD_END, Counts
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.support.budget import Budget


def first_plan(transitions, engine="dfs"):
    """Depth-first search gives a wasteful one."""
    parts = EngineParts(transitions, None, Counts(), SearchOptions())
    ending = make_engine(engine, parts).run(3_000_000)
    return ending and ending.plan


def started(problem):
    transitions = Transitions(grounded(problem), Budget())
    return transitions, first_plan(transitions)


def replayed(oracle, transitions, actions):
    return oracle.replay(plan_of(transitions, actions, False).lines)


def improved(method, transitions, plan, work, heard=None):
    best = Incumbent(transitions, plan, lambda found: heard is None or heard.append(found))
    job = Job(transitions, best, Counts(), 0)
    tries = method(job)
    for _ in range(10):
        job.run(tries, work // 10)
    return best


def check_every_method(problem, oracle, work):
    transitions, plan = started(problem)
    for method, _ in anytime.METHODS.values() if plan is not None else ():
        heard = []
        improved(method, transitions, plan, work, heard)
        costs = [oracle.replay(found.lines) for found in heard]
        assert costs == [found.cost for found in heard] == sorted(costs, reverse=True)
        assert not any(found.optimal for found in heard)


def check_reinsertion(problem, oracle):
    """Its own plans, which nothing has filtered."""
    transitions, plan = started(problem)
    if plan is None:
        return
    search = Reinsertion(transitions, 0)
    for heat in (0, 3):
        search.start([], plan, transitions.task.goal, heat, varies=heat > 0)
        found = search.improve(200_000)
        assert is_plan(transitions, found)
        if transitions.cost_of(found) is not None:
            cost = replayed(oracle, transitions, found)
            if transitions.task.numbers is None and not transitions.task.is_rounded:
                assert cost <= transitions.cost_of(plan) * 1.001


@given(seeds)
def test_every_method_finds_only_better_plans(seed):
    problem = any_problem(seed)
    oracle = Oracle(problem)
    check_every_method(problem, oracle, 400_000)
    check_reinsertion(problem, oracle)
    check_windows(problem, oracle, seed)
    check_corridor(problem, oracle)
    check_beams(problem, oracle, seed)


@given(seeds)
def test_every_method_finds_only_better_plans_with_numbers(seed):
    problem = numeric_problem(seed)
    oracle = Oracle(problem)
    check_every_method(problem, oracle, 200_000)
    check_reinsertion(problem, oracle)


@pytest.mark.parametrize("number", range(3))
def test_reinsertion_and_windows_on_middling_tasks(number):
    problem, oracle = middling(number)
    check_reinsertion(problem, oracle)
    check_windows(problem, oracle, number)


def check_windows(problem, oracle, seed):
    """A window leaves a plan. Without conditional effects, any plan of its task fits in."""
    transitions, plan = started(problem)
    if not plan or not has_windows(transitions.task):
        return
    cutter = Cutter(transitions, plan, seed)
    for size in (1, 3, 8):
        for window in (cutter.consecutive(size), cutter.related(size, 1 + size % 2)):
            whole = window.before + window.inside + window.after
            assert Counter(whole) == Counter(plan) and 0 < len(window.inside) <= size
            assert replayed(oracle, transitions, whole) == transitions.cost_of(plan)
            part = window_task(transitions, window, is_narrow=size == 3)
            found = first_plan(part.transitions, "bfs")
            assert found is not None and len(found) <= len(window.inside)
            if not len(transitions.task.effect_action):
                replayed(oracle, transitions, window.before + part.lifted(found) + window.after)


def check_corridor(problem, oracle):
    """It keeps its plan, and has no false ones."""
    transitions, plan = started(problem)
    if plan is not None:
        part = corridor(transitions, [plan])
        assert is_plan(part.transitions, part.lowered(plan))
        found = part.lifted(best_nearby(part.transitions, part.lowered(plan), 10**9))
        cost = replayed(oracle, transitions, found)
        assert cost <= transitions.cost_of(plan) or transitions.task.is_rounded


def check_beams(problem, oracle, seed):
    """One keeps below its bound and claims nothing. A very wide one finds a plan."""
    transitions = Transitions(grounded(problem), Budget())
    bound, costs = DEAD_END, transitions.task.cost
    for width in (10**6, 1, 3, 100):
        beam = BeamSearch(
            FFHeuristic(transitions),
            Counts(),
            bound=bound,
            width=width,
            weight=1.5,
            is_choosy=seed % 2 == 0,
            patience=10**6,
            seed=seed,
        )
        ending = beam.run()
        assert not ending.optimal and not ending.exhaustive
        if width == 10**6:
            assert (ending.plan is None) == (oracle.cost == math.inf)
        if ending.plan is not None:
            replayed(oracle, transitions, ending.plan)
            assert sum(costs[action] for action in ending.plan) < bound
            bound = sum(costs[action] for action in ending.plan)


ROAD = """(define (domain road) (:requirements :typing :fluents) (:types place van parcel)
  (:predicates (at ?v - van ?a - place) (lies ?p - parcel ?a - place) (in ?p - parcel ?v - van)
    (next ?a ?b - place))
  (:functions (room ?v - van))
  (:action drive :parameters (?v - van ?a ?b - place)
    :precondition (and (at ?v ?a) (next ?a ?b)) :effect (and (not (at ?v ?a)) (at ?v ?b)))
  (:action load :parameters (?p - parcel ?v - van ?a - place)
    :precondition (and (at ?v ?a) (lies ?p ?a) {has_room})
    :effect (and (not (lies ?p ?a)) (in ?p ?v) {fill}))
  (:action unload :parameters (?p - parcel ?v - van ?a - place)
    :precondition (and (at ?v ?a) (in ?p ?v))
    :effect (and (not (in ?p ?v)) (lies ?p ?a) {empty})))"""


def one_at_a_time(trips, length, room=None):
    """Parcels along one road, and a plan in which the van takes each by itself."""
    limits = {
        "has_room": "(>= (room ?v) 1)",
        "fill": "(decrease (room ?v) 1)",
        "empty": "(increase (room ?v) 1)",
    }
    places, parcels = range(length), list(enumerate(trips))
    task = grounded(
        parse(
            ROAD.format(**(limits if room else dict.fromkeys(limits, ""))),
            f"""(define (problem p) (:domain road)
              (:objects v - van {" ".join(f"a{a} - place" for a in places)}
                {" ".join(f"p{p} - parcel" for p, _ in parcels)})
              (:init (at v a0) (= (room v) {room or 0})
                {" ".join(f"(next a{a - 1} a{a}) (next a{a} a{a - 1})" for a in places[1:])}
                {" ".join(f"(lies p{p} a{a})" for p, (a, _) in parcels)})
              (:goal (and {" ".join(f"(lies p{p} a{b})" for p, (_, b) in parcels)})))""",
        )
    )
    lines, here = [], 0
    for parcel, trip in parcels:
        for verb, place in zip(("load", "unload"), trip, strict=True):
            while here != place:
                there = here + (1 if place > here else -1)
                lines.append(f"(drive v a{here} a{there})")
                here = there
            lines.append(f"({verb} p{parcel} v a{here})")
    numbers = {task.action_name(action): action for action in range(task.n_actions)}
    return Transitions(task, Budget()), [numbers[line] for line in lines]


def eastward(count, length):
    rng = random.Random(0)
    return [(0, length - 1)] + [sorted(rng.sample(range(length), 2)) for _ in range(count - 1)]


def test_reinsertion_lets_all_parcels_share_one_trip():
    transitions, plan = one_at_a_time(eastward(15, 30), 30)
    assert len(without_needless_actions(transitions, plan, 10**9)) > 250
    assert improved(methods.reinsertion, transitions, plan, 30_000_000).cost == 29 + 2 * 15


def test_reinsertion_fills_a_van_whose_room_is_a_number():
    transitions, plan = one_at_a_time([(0, 9)] * 6, 10, room=3)
    assert improved(methods.reinsertion, transitions, plan, 10_000_000).cost == 3 * 9 + 2 * 6


@pytest.mark.parametrize("name", sorted(anytime.METHODS.keys() - {"step beams"}))
def test_each_method_alone_finds_the_best_plan_of_a_small_task(name):
    transitions, plan = one_at_a_time([(0, 5), (1, 4), (2, 5)], 6)
    assert improved(anytime.METHODS[name][0], transitions, plan, 30_000_000).cost == 5 + 2 * 3


def polished(transitions, plan):
    heard = []
    best = Incumbent(transitions, plan, heard.append)
    polish(Setting(transitions, Counts(), SearchOptions(), best=best), 0)
    return heard


def test_the_polish_tells_only_of_its_last_plan():
    first, last = polished(*one_at_a_time(eastward(15, 30), 30))
    assert last.cost < first.cost / 2


def test_the_polish_of_a_long_plan_takes_work_in_proportion():
    transitions, plan = one_at_a_time(eastward(150, 60), 60)
    assert len(plan) > 5000
    before = transitions.budget.work
    first, last = polished(transitions, plan)
    assert last.cost < first.cost
    assert transitions.budget.work - before < 30_000 * len(plan)


def test_a_method_stops_near_the_work_that_it_is_given():
    transitions, plan = one_at_a_time(eastward(20, 30), 30)
    for name, (method, _) in anytime.METHODS.items():
        job = Job(transitions, Incumbent(transitions, plan, lambda _: None), Counts(), 0)
        tries = method(job)
        for before in islice(iter(lambda: transitions.budget.work, None), 4):
            job.run(tries, 2_000_000)
            assert transitions.budget.work - before < 8_000_000, name


def test_the_prize_goes_to_the_members_that_have_gained():
    def shares(*merits):
        news = {str(n): anytime.News([], 1, merit) for n, merit in enumerate(merits)}
        return [anytime.by_merit(1, Reports({}, news), name) for name in news]

    assert shares(0, 0) == [1, 1]
    assert shares(0.3, 0.1, 0) == pytest.approx(
        [1 + anytime.PRIZE * part for part in (0.75, 0.25, 0)], rel=0.01
    )
