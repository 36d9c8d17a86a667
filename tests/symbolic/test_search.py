"""Symbolic search against the oracle, and against Fast Downward's optimal costs."""

import csv
import gc
import math
import weakref
from itertools import cycle
from unittest.mock import Mock

import pytest
from hypothesis import given
from middling_tasks import middling
from oracle import Oracle
from random_tasks import any_problem, numeric_problem, parse, seeds
from solving import grounded

from goalward.plans.plan import outcome_of
from goalward.search.engine import UNKNOWN, Counts
from goalward.simplify.pipeline import pruned
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.symbolic import bidirectional, contest, relations, search, sifting
from goalward.symbolic.search import Outlook, SymbolicSearch
from goalward.task.features import Preserves

PLENTY = 10**9
WAYS = ("forwards", "backwards", "in turn", "as it likes")


def steer(patch, way):
    """Small tasks would end before the backward search began, and with one relation a cost."""
    if way == "as it likes":
        return
    turns = {"forwards": [False], "backwards": [True], "in turn": [False, True, True]}
    is_backward_due = cycle(turns[way]).__next__
    patch.setattr(bidirectional.Bidirectional, "_is_backward_due", lambda _: is_backward_due())
    patch.setattr(relations, "FIRST_LIMIT", 20)


def solved(task, mutexes=None, turn=0):
    """The outcome, and each bound on the way to it."""
    counts, bounds = Counts(), []
    engine = SymbolicSearch(Transitions(task, Budget()), counts, mutexes)
    while not (ending := engine.run(turn)):
        bounds.append(counts.lower_bound * task.cost_unit)
    return outcome_of(ending), [*bounds, counts.lower_bound * task.cost_unit]


def check(oracle, task, mutexes=None, turn=1):
    outcome, bounds = solved(task, mutexes, turn)
    oracle.check(outcome)
    assert outcome.unsolvable or (outcome.plan.optimal and outcome.plan.cost == oracle.cost)
    assert bounds == sorted(bounds) and bounds[-1] <= oracle.cost
    assert outcome.unsolvable or task.is_rounded or bounds[-1] == oracle.cost


@given(seeds)
def test_it_proves_the_truth_from_either_end(seed):
    problem = any_problem(seed)
    oracle, task = Oracle(problem), grounded(problem)
    for way in WAYS:
        with pytest.MonkeyPatch.context() as patch:
            steer(patch, way)
            check(oracle, task)
            check(oracle, *pruned(task, Budget(), PLENTY))


@pytest.mark.parametrize("number", [0, 3])
def test_orders_compete_on_wide_states(number, monkeypatch):
    problem, oracle = middling(number)
    monkeypatch.setattr(contest, "FIRST_TRIAL", 300_000)
    monkeypatch.setattr(contest, "TRIAL_PER_ACTION", 0)
    monkeypatch.setattr(sifting, "WORTHWHILE", 2)
    monkeypatch.setattr(contest, "Contender", Mock(wraps=contest.Contender))
    steer(monkeypatch, WAYS[number % 2 + 2])
    check(oracle, *pruned(grounded(problem), Budget(), PLENTY), turn=100_000)
    assert contest.Contender.call_count > 4  # so one was a challenger


def test_competition_tasks_have_their_known_costs(shared):
    with (shared / "suites" / "exact.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    n_solved = 0
    for row in rows[::10]:
        files = (shared / "ipc" / row[key] for key in ("domain", "problem"))
        task = grounded(parse(*(file.read_text("latin-1") for file in files)))
        task, mutexes = pruned(task, Budget(), PLENTY // 20)
        engine = SymbolicSearch(Transitions(task, Budget()), Counts(), mutexes)
        if ending := engine.run(PLENTY // 10):
            assert outcome_of(ending).plan.cost == int(row["cost"]), row["problem"]
            n_solved += 1
    assert n_solved >= 5


def switches(number, goal="(forall (?s) (on ?s))"):
    return grounded(
        parse(
            "(define (domain d) (:requirements :adl) (:predicates (on ?s))"
            " (:action flip :parameters (?s) :precondition (not (on ?s)) :effect (on ?s)))",
            f"(define (problem p) (:domain d) (:objects {' '.join(f's{n}' for n in range(number))})"
            f" (:init) (:goal {goal}))",
        )
    )


def test_it_takes_far_more_states_than_could_be_listed():
    outcome, _ = solved(switches(70))
    assert (outcome.plan.cost, outcome.plan.optimal) == (70, True)


def test_it_gives_up_on_what_it_cannot_take(monkeypatch):
    numeric = next(t for n in range(99) if (t := grounded(numeric_problem(n))).numbers)
    monkeypatch.setattr(search, "MOST_BITS", 4)
    for task in (numeric, switches(5)):
        outcome, bounds = solved(task)
        assert (outcome.plan, outcome.unsolvable) == (None, False)
        assert bounds == [UNKNOWN * task.cost_unit]


def test_it_gives_up_without_a_verdict_when_memory_runs_out():
    budget = Budget()
    engine = SymbolicSearch(Transitions(switches(70), budget), Counts())
    assert engine.run(20_000_000) is None
    budget.__init__(memory_limit=1)
    ending = engine.run(0)
    assert (ending.plan, ending.exhaustive) == (None, False)


def test_it_proves_no_cost_on_a_task_that_may_have_lost_its_cheapest_plan():
    outcome, bounds = solved(switches(3).preserving(Preserves.A_PLAN))
    assert (outcome.plan.optimal, bounds) == (False, [UNKNOWN])


def test_a_paused_search_is_freed_at_once():
    engine = SymbolicSearch(Transitions(switches(70), Budget()), Counts())
    assert engine.run(25_000_000) is None and engine.outlook().bound > 0
    gc.disable()
    try:
        remains = weakref.ref(engine._contest._contenders[0].search._forward)
        del engine
        assert remains() is None
    finally:
        gc.enable()


def test_the_outlook_tells_how_far_off_a_bound_is():
    assert [Outlook(0, 10, 2).doublings_to(bound) for bound in (9, 10, 15)] == [0, 0.5, 3]
    assert Outlook(0, 10, 0).doublings_to(10) == math.inf
