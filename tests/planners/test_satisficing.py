import math
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from oracle import Oracle
from random_tasks import any_problem, parse, seeds
from solving import grounded, search

from goalward.heuristics.catalogue import heuristic_class
from goalward.heuristics.landmarks.landmark_count import LandmarkCount
from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.heuristics.relaxation.hff import FFHeuristic
from goalward.planners import satisficing
from goalward.planners.solver import find_plan
from goalward.plans.plan import outcome_of, plan_of
from goalward.plans.shortening import best_nearby, without_needless_actions
from goalward.search.engine import Counts
from goalward.search.engines.agenda import GoalAgenda
from goalward.search.engines.lazy import LazySearch
from goalward.search.engines.width import WidthSearch
from goalward.search.evaluators import ByLandmarks, ByNovelty, ByRarity, ByType
from goalward.search.lookahead import Lookahead
from goalward.search.options import SearchOptions
from goalward.search.pruning.automorphisms import find_symmetries
from goalward.search.subgoal_lookahead import SubgoalLookahead
from goalward.states.successors import Transitions
from goalward.support.budget import Budget


def complete_engines(transitions):
    additive = AdditiveFF(transitions, Pricing.STEPS)
    symmetries = find_symmetries(transitions)

    def landmarks(weight=0):
        return ByLandmarks(LandmarkCount(transitions, Pricing.STEPS), weight)

    def leaping(heuristic, *evaluators, **options):
        lookahead = Lookahead(transitions)
        return LazySearch(heuristic, Counts(), evaluators, lookahead=lookahead, **options)

    yield WidthSearch(additive, Counts())
    yield WidthSearch(additive, Counts(), by_rarity=True, is_swift=True)
    yield LazySearch(additive, Counts(), [ByType(0)], shuffle_seed=0)
    yield LazySearch(additive, Counts(), [landmarks(2)], weight=2)
    yield leaping(additive, landmarks(), symmetries=symmetries, skips_tunnels=True)
    yield LazySearch(additive, Counts(), [ByRarity()], lookahead=SubgoalLookahead(transitions, 0))
    batched = FFHeuristic(transitions)
    yield LazySearch(batched, Counts(), [ByType(0)], in_batches=True, symmetries=symmetries)
    yield LazySearch(batched, Counts(), [ByRarity()], in_batches=True, skips_tunnels=True)
    for name in ("hadd", "hff", "hplus", "goalcount"):
        yield leaping(heuristic_class(name)(transitions), landmarks(), ByNovelty())


@given(seeds)
def test_each_complete_engine_gives_the_right_verdict_and_shortening_keeps_plans_valid(seed):
    problem = any_problem(seed)
    oracle, task = Oracle(problem), grounded(problem)
    transitions = Transitions(task, Budget())
    for engine in complete_engines(transitions):
        outcome = outcome_of(engine.run())
        oracle.check(outcome)
        if outcome.plan:
            shorter = without_needless_actions(transitions, engine.plan, 10**9)
            assert oracle.replay(plan_of(transitions, shorter, False).lines) <= outcome.plan.cost
            best = best_nearby(transitions, engine.plan, 10**9)
            assert oracle.replay(plan_of(transitions, best, False).lines) == oracle.cost or (
                task.is_rounded
            )


@given(seeds)
def test_the_agenda_may_give_up_but_claims_nothing_false(seed):
    problem = any_problem(seed)
    transitions = Transitions(grounded(problem), Budget())
    agenda = GoalAgenda(transitions, Counts())
    outcome = outcome_of(agenda.run())
    assert not outcome.unsolvable
    if outcome.plan:
        Oracle(problem).check(outcome)


def test_only_the_end_of_a_tunnel_is_evaluated():
    places = [f"p{n}" for n in range(50)]
    problem = parse(
        """(define (domain d) (:predicates (at ?a) (next ?a ?b))
        (:action go :parameters (?a ?b) :precondition (and (at ?a) (next ?a ?b))
          :effect (and (at ?b) (not (at ?a)))))""",
        f"""(define (problem p) (:domain d) (:objects {" ".join(places)})
        (:init (at p0) {" ".join(f"(next {a} {b})" for a, b in pairwise(places))})
        (:goal (at p49)))""",
    )
    additive = AdditiveFF(Transitions(grounded(problem), Budget()), Pricing.STEPS)
    for make in partial(LazySearch, skips_tunnels=True), partial(WidthSearch, is_swift=True):
        counts = Counts()
        assert len(make(additive, counts).run().plan) == 49
        assert counts.evaluated <= 2


@given(seeds)
def test_the_whole_team_with_very_short_turns(seed):
    problem = any_problem(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(satisficing, "TURN", 1)
        patch.setattr(satisficing, "TURN_PER_MENTION", 0)
        outcome, _ = search(grounded(problem), seed=seed)
    Oracle(problem).check(outcome)


@given(seeds)
def test_anytime_improves_to_a_proved_optimum(seed):
    problem = any_problem(seed)
    oracle, heard = Oracle(problem), []
    outcome = find_plan(
        grounded(problem), SearchOptions(anytime=True), Budget(), Counts(), heard.append
    )
    oracle.check(outcome)
    assert oracle.cost == math.inf or outcome.plan.optimal
    costs = [oracle.replay(plan.lines) for plan in heard]
    assert costs == sorted(costs, reverse=True)
