"""Stubborn sets with conditional effects, twin actions, and dives."""

import math
import random
from itertools import product

from hypothesis import given
from oracle import Oracle
from random_tasks import applied, assemble, parse, seeds, strips_text, variables_text
from solving import grounded, heuristic

from goalward.plans.plan import outcome_of
from goalward.search.engine import Counts
from goalward.search.engines.best_first import BestFirst
from goalward.search.engines.diving import Diving
from goalward.search.pruning.automorphisms import find_symmetries
from goalward.search.pruning.stubborn_sets import StubbornSets
from goalward.states.successors import Transitions
from goalward.support.budget import Budget


def switches_text(seed):
    """Few actions that each touch little, so that many commute, and some only seem to."""
    rng = random.Random(seed)
    facts = [f"(f{n})" for n in range(rng.randint(5, 8))]

    def literal(negative=0.3):
        fact = rng.choice(facts)
        return f"(not {fact})" if rng.random() < negative else fact

    rules = []
    for _ in range(rng.randint(5, 9)):
        effects = [literal(0.2) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        for _ in range(rng.choice([0, 1, 1, 2]) if effects else 1):
            effects.append(f"(when {literal(0.1)} {literal(0.45)})")
        pre = [literal(0.1) for _ in range(rng.choice([0, 0, 0, 1]))]
        rules.append(("", applied("and", pre), " ".join(effects)))
    init, goal = rng.sample(facts, rng.randint(0, 3)), rng.sample(facts, rng.randint(2, 4))
    return assemble(rng, applied(":predicates", facts), rules, "", init, applied("and", goal))


def stubborn_sets_prune(seed):
    problem = parse(*switches_text(seed))
    oracle, transitions = Oracle(problem), Transitions(grounded(problem), Budget())
    generated = []
    for stubborn in (None, StubbornSets(transitions)):
        engine = BestFirst(transitions, None, Counts(), stubborn=stubborn)
        oracle.check(outcome_of(engine.run()))
        assert engine.optimal
        generated.append(engine.counts.generated)
    has_effects = len(transitions.task.effect_action) > 0
    return has_effects and oracle.cost < math.inf and generated[1] < generated[0]


@given(seeds)
def test_stubborn_sets_keep_a_cheapest_plan_with_conditional_effects(seed):
    stubborn_sets_prune(seed)


def test_and_they_do_prune_there():
    assert sum(map(stubborn_sets_prune, range(100))) >= 15


def test_of_actions_on_like_objects_one_is_tried():
    domain = """(define (domain d) (:predicates (raw ?x) (cut ?x) (done ?x))
      (:action cut :parameters (?x) :precondition (raw ?x) :effect (and (not (raw ?x)) (cut ?x)))
      (:action fry :parameters (?x) :precondition (cut ?x)
        :effect (and (not (cut ?x)) (done ?x))))"""
    problem = """(define (problem p) (:domain d) (:objects a b c d e f g)
      (:init (raw a) (cut b) (raw c) (cut d) (raw e) (cut f) (raw g))
      (:goal (forall (?x) (done ?x))))"""
    transitions = Transitions(grounded(parse(domain, problem)), Budget())
    engine = BestFirst(transitions, None, Counts(), symmetries=find_symmetries(transitions))
    engine.run(1)
    assert (engine.counts.expanded, engine.counts.generated) == (1, 2)
    assert len(engine.run().plan) == 11


def diving(task, name, bound):
    made, counts = heuristic(task, name), Counts()
    counts.lower_bound = bound
    return Diving(made.transitions, made, counts)


@given(seeds)
def test_a_dive_gives_no_plan_above_its_bound(seed):
    problem = parse(*[strips_text, variables_text, switches_text][seed % 3](seed))
    oracle, task = Oracle(problem), grounded(problem)
    if 0 < oracle.cost < math.inf:
        cost = int(oracle.cost / task.cost_unit)
        assert diving(task, "blind", cost - 1).run(20_000) is None
        if ending := diving(task, "hmax", cost).run(100_000):
            assert ending.optimal
            oracle.check(outcome_of(ending))


def test_dives_find_a_tour_of_a_grid():
    domain = """(define (domain d) (:predicates (at ?p) (next ?p ?q) (seen ?p))
      (:action go :parameters (?p ?q) :precondition (and (at ?p) (next ?p ?q))
        :effect (and (not (at ?p)) (at ?q) (seen ?q))))"""
    cells = {(x, y): f"c{x}-{y}" for x, y in product(range(10), repeat=2)}
    roads = [
        f"(next {cells[p]} {cells[q]})" for p, q in product(cells, cells) if math.dist(p, q) == 1
    ]
    problem = f"""(define (problem p) (:domain d) (:objects {" ".join(cells.values())})
      (:init (at c4-5) (seen c4-5) {" ".join(roads)}) (:goal (forall (?p) (seen ?p))))"""
    assert len(diving(grounded(parse(domain, problem)), "goalcount", 99).run(10**8).plan) == 99
