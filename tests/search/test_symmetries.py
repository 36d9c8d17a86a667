import json
import random
from itertools import permutations

import pytest
from command_support import start, write_task
from hypothesis import given
from platforms import not_sanitized
from random_tasks import any_problem, parse, seeds
from solving import grounded

from goalward.search.engine import Counts
from goalward.search.engines.best_first import BestFirst
from goalward.search.pruning import automorphisms
from goalward.search.pruning.permutations import small_group
from goalward.search.pruning.task_graph import TaskGraph
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

ROADS = """(define (domain d) (:predicates (at ?x) (road ?x ?y) (begun) (done))
  (:action begin :parameters (?x) :precondition (not (begun)) :effect (and (begun) (at ?x)))
  (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
    :effect (and (not (at ?x)) (at ?y) (done))))"""
SWITCHES = """(define (domain d) (:predicates (on ?x) (off ?x))
  (:action flip :parameters (?x) :precondition (off ?x) :effect (and (on ?x) (not (off ?x)))))"""


def symmetries_of(task, work=10**9):
    budget = Budget()
    graph = TaskGraph(task, Transitions(task, budget).layout.variables, budget)
    return automorphisms.generators(graph, task.n_basic, budget, work)


def generators(task, work=10**9):
    return [symmetry.facts for symmetry in symmetries_of(task, work)]


def order_of_group(found, size):
    group, news = {tuple(range(size))}, [tuple(range(size))]
    while news:
        known = news.pop()
        products = {tuple(moves.get(fact, fact) for fact in known) for moves in found}
        news += products - group
        group |= products
    return len(group)


def road_task(n_places, roads):
    init = " ".join(f"(road p{a} p{b})" for a, b in roads)
    places = " ".join(f"p{n}" for n in range(n_places))
    problem = f"(define (problem p) (:domain d) (:objects {places}) (:init {init}) (:goal (done)))"
    return grounded(parse(ROADS, problem))


def switches(count):
    names = [f"s{n}" for n in range(count)]
    return SWITCHES, (
        f"(define (problem p) (:domain d) (:objects {' '.join(names)})"
        f"(:init {' '.join(f'(off {s})' for s in names)})"
        f"(:goal (and {' '.join(f'(on {s})' for s in names)})))"
    )


@given(seeds, seeds)
def test_each_generator_maps_the_task_to_itself(seed, work):
    task = grounded(any_problem(seed))

    def actions(moves):
        def image(*rows):
            # Derived facts move too, but are not listed.
            return [sorted(moves.get(f, min(f, task.n_basic)) for f in row) for row in rows]

        lists = (task.effect_condition, task.effect_add, task.effect_delete)
        return image(task.goal), sorted(
            (
                task.exact_cost(a),
                image(task.pre[a], task.add[a], task.delete[a]),
                sorted(
                    image(*(each[effect] for each in lists))
                    for effect in range(task.first_effect[a], task.first_effect[a + 1])
                ),
            )
            for a in range(task.n_actions)
        )

    for moves in generators(task) + generators(task, work % 30_000):
        assert sorted(moves) == sorted(moves.values()) != []
        assert actions(moves) == actions({})
    for moves, images in symmetries_of(task):
        for action in range(task.n_actions):
            image = images.get(action, action)
            assert {moves.get(fact, fact) for fact in task.add[action]} == set(task.add[image])


@given(seeds)
def test_the_whole_group_of_a_small_road_map_is_found(seed):
    rng = random.Random(seed)
    size, density = rng.randint(3, 6), rng.random()
    roads = {(0, 1)} | {pair for pair in permutations(range(size), 2) if rng.random() < density}
    if seed % 2:
        roads |= {(b, a) for a, b in roads}
    task = road_task(size, roads)
    expected = sum({(p[a], p[b]) for a, b in roads} == roads for p in permutations(range(size)))
    assert order_of_group(generators(task), task.n_basic) == expected


def test_rings_that_refinement_cannot_tell_apart():
    """Every place has two neighbours: one ring of six, and two of three."""
    rings = [range(6), range(6, 9), range(9, 12)]
    roads = {(ring[n - 1], ring[n]) for ring in rings for n in range(len(ring))}
    task = road_task(12, roads | {(b, a) for a, b in roads})
    assert order_of_group(generators(task), task.n_basic) == 12 * 6 * 6 * 2


def test_generators_are_sparse_and_few():
    found = generators(grounded(parse(*switches(3000))), automorphisms.WORK)
    assert [len(moves) for moves in found] == [4] * automorphisms.MOST_GENERATORS


def test_a_generator_swaps_two_objects_and_drags_no_others_along():
    domain = """(define (domain d) (:types a b c) (:predicates (free ?x) (made ?x))
      (:action make :parameters (?a - a ?b - b ?c - c)
        :precondition (and (free ?a) (free ?b) (free ?c))
        :effect (and (not (free ?a)) (not (free ?b)) (not (free ?c)) (made ?c))))"""
    problem = """(define (problem p) (:domain d) (:objects a1 a2 a3 - a b1 b2 b3 b4 - b c1 c2 - c)
      (:init (free a1) (free a2) (free a3) (free b1) (free b2) (free b3) (free b4) (free c1)
        (free c2)) (:goal (and (made c1) (made c2))))"""
    found = generators(grounded(parse(domain, problem)))
    assert sorted(map(len, found)) == [2, 2, 2, 2, 2, 4]


@pytest.mark.parametrize(("count", "members"), [(2, 1), (3, 5), (4, 23), (5, None)])
def test_a_small_group_is_listed_whole(count, members):
    swaps = [{n: n + 1, n + 1: n} for n in range(count - 1)]
    group = small_group(swaps, Budget())
    assert (group and len(group)) == members


def test_swaps_of_neighbours_leave_one_state_for_each_count_of_switches():
    task = grounded(parse(*switches(30)))
    transitions = Transitions(task, Budget())
    symmetries = automorphisms.find_symmetries(transitions)
    engine = BestFirst(transitions, None, Counts(), symmetries=symmetries)
    engine.run()
    assert len(engine.space) == 31
    assert sorted(engine.plan) == list(range(30))


def test_forks_share_the_generators_but_not_the_budget():
    first = Transitions(grounded(parse(*switches(30))), Budget())
    automorphisms.find_symmetries(first)
    spent, fork = first.budget.work, first.fork(Budget())
    symmetries = automorphisms.find_symmetries(fork)
    assert fork.budget.work == 0
    engine = BestFirst(fork, None, Counts(), 1, 0, symmetries=symmetries)
    engine.run()
    assert len(engine.space) == 31
    assert first.budget.work == spent


@not_sanitized
@pytest.mark.parametrize(("count", "limit"), [(2000, 100), (4000, 200)])
def test_many_switches_fit_in_little_memory(tmp_path, count, limit):
    files = write_task(tmp_path, *switches(count))
    output = start(*files, "--optimal", "--memory-limit", limit, "--json").communicate()[0]
    report = json.loads(output)
    assert report["peak_memory_mb"] <= 1.1 * limit
    assert (report["status"], report["cost"], report["optimal"]) == ("solved", count, True)
